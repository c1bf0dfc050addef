import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { chatGptToken } from '../rig/logins.ts';
import { scratch, write } from '../rig/repo.ts';
import { modelHandler } from './model-server.ts';

const NAMES = [
  '*.anthropic.com',
  '*.claude.com',
  'chatgpt.com',
  '*.openai.com',
  '*.googleapis.com',
  '*.eu-west-1.amazonaws.com',
  'api.githubcopilot.com',
  'gateway.example',
];

const TOKEN_LIFE_S = 8 * 3600;

const ROUTING = {
  workspace_backend_origin: 'https://chatgpt.com',
  account_routing_override: 'NO_CONSTRAINT',
};
const CHATGPT_ACCOUNTS = { accounts: [{ id: 'account', ...ROUTING }] };

const COPILOT_MODEL = {
  id: 'claude-sonnet-4.6',
  name: 'Sonnet',
  model_picker_enabled: true,
  policy: { state: 'enabled' },
  capabilities: {
    type: 'chat',
    family: 'claude',
    supports: { tool_calls: true, streaming: true },
    limits: { max_context_window_tokens: 200_000, max_prompt_tokens: 128_000 },
  },
};

/** A throwaway authority, and a certificate of it for the providers' names. */
function makeCertificate() {
  const cwd = scratch();
  const openssl = (words) => execFileSync('openssl', words.split(' '), { cwd, stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  write(cwd, { names: `subjectAltName=${NAMES.map((name) => `DNS:${name}`).join(',')}` });
  openssl(`req -x509 ${newKey} -subj /CN=authority -keyout ca.key -out ca.pem`);
  openssl(`req ${newKey} -subj /CN=provider -keyout key -out request`);
  openssl('x509 -req -in request -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names -out cert');
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  return { authority: join(cwd, 'ca.pem'), key, cert };
}

/** Codex compresses what it sends to chatgpt.com, in a format that Node 20 lacks. */
async function readBody(request) {
  const input = await buffer(request);
  const isCompressed = request.headers['content-encoding'] === 'zstd';
  return String(isCompressed ? execFileSync('zstd', ['-dc'], { input }) : input);
}

/** A message of AWS's binary event stream: its lengths, string headers, payload and checksums. */
function awsMessage(event) {
  const numbers = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const withChecksum = (bytes) => Buffer.concat([bytes, numbers(crc32(bytes))]);
  const header = (name, value) =>
    String.fromCharCode(name.length) + name + String.fromCharCode(7, 0, value.length) + value;
  const headers = header(':message-type', 'event') + header(':event-type', 'chunk');
  const payload = JSON.stringify({ bytes: Buffer.from(event).toString('base64') });
  const prelude = withChecksum(numbers(16 + headers.length + payload.length, headers.length));
  return withChecksum(Buffer.concat([prelude, Buffer.from(headers + payload)]));
}

/** Takes server-sent events, and sends them as Bedrock does. */
function asBedrock(response) {
  const end = (events) => {
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    response.end(Buffer.concat(events.match(/(?<=^data: ).*/gm).map(awsMessage)));
  };
  return { writeHead: () => ({ end }) };
}

function sendJson(response, status, content) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(content));
}

/** Each refresh token works once, as Anthropic's and OpenAI's do. Google's works for ever. */
function renew(tokens, body, response) {
  if (body.includes('google-refresh-token'))
    return sendJson(response, 200, { access_token: 'google-access-token', expires_in: 3600 });
  if (!body.includes(`refresh-token-${tokens.renewals}`)) {
    tokens.reuses += 1;
    return sendJson(response, 400, { error: 'invalid_grant' });
  }
  tokens.renewals += 1;
  const expires = Date.now() + TOKEN_LIFE_S * 1000;
  sendJson(response, 200, {
    id_token: chatGptToken('identity', expires),
    access_token: chatGptToken(`access-token-${tokens.renewals}`, expires),
    refresh_token: `refresh-token-${tokens.renewals}`,
    expires_in: TOKEN_LIFE_S,
    token_type: 'Bearer',
    scope: 'user:inference',
  });
}

/**
 * Stands in for the providers under their real names, with TLS. It is a proxy on loopback that
 * answers every request itself. `env` leads bakeoff to it.
 */
export async function fakeProviders(script) {
  const { authority, key, cert } = makeCertificate();
  const [seen, requests, tokens] = [[], [], { renewals: 0, reuses: 0 }];
  const answer = modelHandler(() => script, requests);
  const server = createServer({ key, cert }, async (request, response) => {
    const body = await readBody(request);
    seen.push({ url: request.url, headers: request.headers });
    if (request.url.endsWith('/token')) return renew(tokens, body, response);
    if (request.url.endsWith('/accounts/check')) return sendJson(response, 200, CHATGPT_ACCOUNTS);
    if (request.url === '/models') return sendJson(response, 200, { data: [COPILOT_MODEL] });
    // The clouds serve Anthropic's API under paths of their own.
    if (request.url.endsWith(':streamRawPredict')) request.url += '/messages';
    if (!request.url.endsWith('-response-stream')) return answer(request, response, body);
    request.url += '/messages';
    answer(request, asBedrock(response), body);
  });
  const proxy = createProxy((_request, response) => response.writeHead(404).end());
  proxy.on('connect', (_request, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    // Copilot opens a tunnel only to try it. A real server closes such a one at once.
    socket.allowHalfOpen = false;
    server.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const env = {
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
    NODE_EXTRA_CA_CERTS: authority,
    SSL_CERT_FILE: authority,
  };
  return { env, seen, requests, tokens };
}
