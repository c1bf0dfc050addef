// Listens on a Unix socket inside a container, and carries each connection to bakeoff as one HTTP/2
// stream over stdin and stdout.
import { rmSync } from 'node:fs';
import { connect } from 'node:http2';
import { createServer } from 'node:net';
import { Duplex, pipeline } from 'node:stream';

const socket = process.argv[2];
const session = connect('http://gateway', {
  createConnection: () => Duplex.from({ readable: process.stdin, writable: process.stdout }),
});
session.on('close', () => process.exit());

function forward(client) {
  const stream = session.request({ ':method': 'CONNECT', ':authority': 'gateway:80' });
  pipeline(client, stream, client, () => {});
}

rmSync(socket, { force: true });
createServer({ allowHalfOpen: true }, forward).listen(socket);
