import {
  findNodeAtLocation,
  getNodeValue,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { InputError } from './input-error.ts';
import { nearest } from './nearest.ts';
import type { Path, Source } from './source.ts';
import type { McpServer, McpServers } from './types.ts';

type Fields = Record<string, unknown>;
type Refuser = Pick<Source, 'refuse'>;

/** The second is VS Code's. */
const OUTER_KEYS = ['mcpServers', 'servers'];
const SERVER_KEYS = ['type', 'command', 'args', 'env', 'url', 'headers'];
const REMOTE_TYPES = ['http', 'streamable-http', 'streamableHttp', 'sse'];
/** It becomes a part of its tools' names, in which providers allow nothing else. */
const SERVER_NAME = /^[\w-]+$/;

/** Reads a JSON file of servers, which may have comments. Undefined if it has no server. */
export function parseMcpFile(text: string, name: string): McpServers | undefined {
  const where = (offset = 0): string => `${name}:${text.slice(0, offset).split('\n').length}`;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) {
    const code = error ? printParseErrorCode(error.error) : 'Empty';
    const cause = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    const remedy = 'Check the quotes, commas and brackets there.';
    throw new InputError(`${where(error?.offset)}: not valid JSON (${cause}). ${remedy}`);
  }
  const problems: string[] = [];
  const refuse = (path: Path, message: string): void => {
    problems.push(`${where(findNodeAtLocation(tree, path)?.offset)}: ${message}`);
  };
  const servers = readServers({ refuse }, [], getNodeValue(tree));
  if (problems.length > 0) throw new InputError(...problems);
  return servers;
}

/** Reads the map of servers, with or without its outer key. Undefined if it has no server. */
export function readServers(source: Refuser, at: Path, written: unknown): McpServers | undefined {
  if (!isFields(written)) {
    source.refuse(at, 'this is not a set of MCP servers. Give each by its name.');
    return undefined;
  }
  const outer = OUTER_KEYS.find((key) => key in written && !isServer(written[key]));
  if (outer) return readServers(source, [...at, outer], written[outer]);
  const servers = Object.entries(written)
    .filter(([, server]) => !(isFields(server) && server.disabled === true))
    .map(([name, server]) => [name, readServer(source, [...at, name], server)]);
  return servers.length > 0 ? Object.fromEntries(servers) : undefined;
}

function readServer(source: Refuser, at: Path, written: unknown): McpServer | undefined {
  const name = String(at.at(-1));
  if (!SERVER_NAME.test(name))
    source.refuse(at, `"${name}" cannot name an MCP server. Use letters, digits, "_" and "-".`);
  const fields = isFields(written) ? written : {};
  refuseSlips(source, at, fields);
  // Gemini CLI's settings have httpUrl.
  const { command, httpUrl, url = httpUrl } = fields;
  if (isText(command) && url === undefined) return readProgram(source, at, command, fields);
  if (isText(url) && command === undefined) return readAddress(source, at, url, fields);
  const remedy = 'Give it either a "command" or a "url", as text. Arguments go in "args".';
  source.refuse(at, `the MCP server ${name} cannot be started. ${remedy}`);
  return undefined;
}

/** Each client has keys of its own, such as autoApprove, and those are left out. */
function refuseSlips(source: Refuser, at: Path, fields: Fields): void {
  for (const key of Object.keys(fields).filter((one) => !SERVER_KEYS.includes(one))) {
    const guess = nearest(key, SERVER_KEYS);
    if (key === 'cwd') {
      const remedy = 'Remove "cwd", and name its script by a path from this file.';
      source.refuse([...at, key], `an MCP server runs in the workspace. ${remedy}`);
    } else if (guess) source.refuse([...at, key], `unknown key "${key}". Did you mean "${guess}"?`);
  }
}

function readProgram(source: Refuser, at: Path, command: string, fields: Fields): McpServer {
  const { type = 'stdio', args = [] } = fields;
  if (type !== 'stdio')
    source.refuse([...at, 'type'], 'a server with a "command" has the type stdio. Remove "type".');
  const isList = Array.isArray(args) && args.every(isScalar);
  if (!isList) source.refuse([...at, 'args'], '"args" must be a list. Write it like ["a", "b"].');
  return {
    command,
    args: isList ? args.map(String) : [],
    env: readTexts(source, [...at, 'env'], fields.env),
  };
}

function readAddress(source: Refuser, at: Path, url: string, fields: Fields): McpServer {
  const { type = 'http' } = fields;
  if (!REMOTE_TYPES.includes(String(type)))
    source.refuse([...at, 'type'], 'a server with a "url" has the type http or sse. Use one.');
  const isAddress = url.includes('${') || (/^https?:\/\//.test(url) && URL.canParse(url));
  if (!isAddress) source.refuse(at, '"url" is not an http:// or https:// address. Correct it.');
  return {
    type: type === 'sse' ? 'sse' : 'http',
    url,
    headers: readTexts(source, [...at, 'headers'], fields.headers),
  };
}

function readTexts(source: Refuser, at: Path, written: unknown = {}): Record<string, string> {
  if (isFields(written) && Object.values(written).every(isScalar))
    return Object.fromEntries(Object.entries(written).map(([key, value]) => [key, String(value)]));
  source.refuse(at, `"${at.at(-1)}" must be a set of texts. Write it like {"NAME": "value"}.`);
  return {};
}

function isServer(value: unknown): boolean {
  return isFields(value) && (isText(value.command) || isText(value.url));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

function isScalar(value: unknown): boolean {
  return typeof value !== 'object';
}
