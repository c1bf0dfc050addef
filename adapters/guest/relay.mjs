// Runs a command inside a sandbox that has only loopback, and gives it a proxy that leads to bakeoff's gateway.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const { socket, local } = JSON.parse(process.argv[2]);
const PATIENCE_MS = 60_000;
const TEMPORARY_FAILURE = 75;
const OWN_SERVER = /^(\w+) (?:http:\/\/)?(localhost|127\.0\.0\.1):(\d+)/;

function join(client, server, first) {
  for (const end of [client, server])
    end.on('error', () => [client, server].map((one) => one.destroy()));
  if (first) server.write(first);
  client.pipe(server).pipe(client);
}

/** A connection is tied to one server, so the client must not use it again for another. */
function forOneRequest(request) {
  const text = request.toString('latin1');
  const [head] = text.split('\r\n\r\n', 1);
  if (/^CONNECT |\r\nupgrade:/i.test(head)) return request;
  const closing = head
    .replace(/\r\n(proxy-)?connection:.*/gi, '')
    .replace('\r\n', '\r\nConnection: close\r\n');
  return Buffer.from(closing + text.slice(head.length), 'latin1');
}

/** A request for a server that the agent started itself stays inside. Any other goes to the gateway. */
async function serveProxy(client) {
  const [received] = await once(client, 'data');
  client.pause();
  const first = forOneRequest(received);
  const [start, method, host, port] = first.toString('latin1').match(OWN_SERVER) ?? [];
  const own = start && connect(Number(port), host);
  if (!own || !(await once(own, 'connect').catch(() => false)))
    return join(client, connect(socket), first);
  if (method !== 'CONNECT') {
    return join(
      client,
      own,
      Buffer.concat([Buffer.from(`${method} `), first.subarray(start.length)]),
    );
  }
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  join(client, own);
}

/** Clients often bypass a proxy for loopback, so an allowed local server is also found on its own port. */
async function serveLocal(client, { host, port }) {
  const gateway = connect(socket);
  gateway.write(
    `CONNECT ${host.includes(':') ? `[${host}]` : host}:${port} HTTP/1.1\r\nHost: gateway\r\n\r\n`,
  );
  const [reply] = await once(gateway, 'data');
  if (!reply.toString().startsWith('HTTP/1.1 200')) throw new Error('refused');
  join(client, gateway);
}

async function listen(host, port, serve) {
  const server = createServer((client) =>
    serve(client.on('error', () => {})).catch(() => client.destroy()),
  );
  await once(server.listen(port, host), 'listening');
  return server.address().port;
}

/** In a container, the socket appears a moment after the start. */
async function waitForGateway() {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += 50) {
    if (existsSync(socket)) return;
    await sleep(50);
  }
  console.error("bakeoff's gateway did not reach the sandbox");
  process.exit(TEMPORARY_FAILURE);
}

await waitForGateway();
for (const target of local) {
  await listen(target.host, target.port, (client) => serveLocal(client, target)).catch(() => {});
}
const proxy = `http://127.0.0.1:${await listen('127.0.0.1', 0, serveProxy)}`;
const env = {
  ...process.env,
  HTTP_PROXY: proxy,
  HTTPS_PROXY: proxy,
  http_proxy: proxy,
  https_proxy: proxy,
};
spawn('/bin/sh', ['-c', process.argv[3]], { env, stdio: 'inherit' }).on('exit', (code) =>
  process.exit(code ?? 137),
);
