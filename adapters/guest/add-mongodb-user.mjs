// Adds the first user of a MongoDB server, which comes with no client. It sends one OP_MSG:
// https://www.mongodb.com/docs/manual/reference/mongodb-wire-protocol/
import { once } from 'node:events';
import { connect } from 'node:net';

const [port, user, password] = process.argv.slice(2);
const OP_MSG = 2013;
const TYPES = { text: 2, list: 4 };
const END = Buffer.of(0);

function int32(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32LE(number);
  return bytes;
}

/** These bytes after their length, which counts itself. */
function withLength(parts) {
  const bytes = Buffer.concat(parts);
  return Buffer.concat([int32(bytes.length + 4), bytes]);
}

/** BSON, for texts and lists of them. */
function encode(fields) {
  const elements = Object.entries(fields).flatMap(([name, value]) => {
    const key = Buffer.from(`${name}\0`);
    if (Array.isArray(value)) return [Buffer.of(TYPES.list), key, encode(value)];
    const text = Buffer.from(`${value}\0`);
    return [Buffer.of(TYPES.text), key, int32(text.length), text];
  });
  return withLength([...elements, END]);
}

const command = encode({ createUser: user, pwd: password, roles: ['root'], $db: 'admin' });
const [requestId, responseTo, flags] = [1, 0, 0];
const server = connect(Number(port), '127.0.0.1');
server.write(withLength([...[requestId, responseTo, OP_MSG, flags].map(int32), END, command]));
const [reply] = await once(server, 'data');
server.destroy();
const refusal = reply.toString('latin1').match(/errmsg\0.{4}([^\0]*)/s);
if (refusal) {
  console.error(refusal[1]);
  process.exitCode = 1;
}
