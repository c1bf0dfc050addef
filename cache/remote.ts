import { createHmac, timingSafeEqual } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { sha256 } from './digest.ts';

/** Servers cap a body, often at 100 MB. */
const PART_BYTES = 32 * 2 ** 20;
const SIGNATURE_BYTES = 32;
const ANSWER_MS = 10_000;
const TRANSFER_MS = 300_000;

export interface RemoteSettings {
  api: string;
  token: string;
  team: string;
  signingKey: string;
}

/**
 * Undefined unless TURBO_API is set: the shared cache holds oracles, so it is never on by default.
 */
export function remoteSettings(env = process.env): RemoteSettings | undefined {
  const { TURBO_API: api, TURBO_TOKEN: token, TURBO_TEAM: team = 'bakeoff' } = env;
  if (!api || !token || env.BAKEOFF_SHARED_CACHE === '0') return undefined;
  return {
    api: api.replace(/\/$/, ''),
    token,
    team,
    signingKey: env.TURBO_REMOTE_CACHE_SIGNATURE_KEY || token,
  };
}

/**
 * A signed store over the Turborepo Remote Cache API. Whatever is wrong with the server or an
 * entry, it throws.
 */
export class RemoteCache {
  constructor(private readonly settings: RemoteSettings) {}

  async getJson<Value>(name: string): Promise<Value | undefined> {
    const body = await this.get(sha256(`bakeoff ${name}`));
    return body && (JSON.parse(body.toString()) as Value);
  }

  putJson(name: string, value: object): Promise<void> {
    return this.put(sha256(`bakeoff ${name}`), Buffer.from(JSON.stringify(value)));
  }

  /** Stores a file of any size, and returns the addresses of its parts. */
  async putFile(path: string): Promise<string[]> {
    const parts: string[] = [];
    for await (const part of createReadStream(path, { highWaterMark: PART_BYTES })) {
      const address = sha256(part as Buffer);
      await this.put(address, part as Buffer);
      parts.push(address);
    }
    return parts;
  }

  /** False if the server has dropped a part. */
  async getFile(parts: string[], path: string): Promise<boolean> {
    await writeFile(path, '');
    for (const address of parts) {
      const part = await this.get(address);
      if (!part) return false;
      await appendFile(path, part);
    }
    return true;
  }

  /**
   * The signature travels in the body, since a server may drop the header. It covers the address
   * too.
   */
  private async get(address: string): Promise<Buffer | undefined> {
    const response = await this.request(address, { method: 'GET' }, ANSWER_MS);
    if (!response) return undefined;
    const body = Buffer.from(await response.arrayBuffer());
    const [signature, content] = [
      body.subarray(0, SIGNATURE_BYTES),
      body.subarray(SIGNATURE_BYTES),
    ];
    if (
      signature.length === SIGNATURE_BYTES &&
      timingSafeEqual(signature, this.sign(address, content))
    )
      return content;
    throw new Error('an entry has the wrong signature');
  }

  private async put(address: string, content: Buffer): Promise<void> {
    const body = Buffer.concat([this.sign(address, content), content]);
    const headers = {
      'content-type': 'application/octet-stream',
      'x-artifact-tag': this.sign(address, body).toString('base64'),
    };
    const response = await this.request(
      address,
      { method: 'PUT', body, headers },
      ANSWER_MS + content.length / 100,
    );
    if (!response) throw new Error('the server answered 404');
    await response.body?.cancel();
  }

  /** Turbo's own scheme: each field preceded by its length. */
  private sign(address: string, content: Buffer): Buffer {
    const hmac = createHmac('sha256', this.settings.signingKey);
    for (const field of ['artifact-signature:v2', address, this.settings.team, content]) {
      const length = Buffer.alloc(8);
      length.writeBigUInt64LE(BigInt(Buffer.byteLength(field)));
      hmac.update(length).update(field);
    }
    return hmac.digest();
  }

  private async request(
    address: string,
    init: RequestInit,
    answerMs: number,
  ): Promise<Response | undefined> {
    const { api, team, token } = this.settings;
    const query = new URLSearchParams(team.startsWith('team_') ? { teamId: team } : { slug: team });
    const url = `${api}/v8/artifacts/${address}?${query}`;
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new Error('the server is too slow')), answerMs);
    const signal = AbortSignal.any([silence.signal, AbortSignal.timeout(TRANSFER_MS)]);
    const headers = { ...init.headers, authorization: `Bearer ${token}` };
    const response = await fetch(url, { ...init, headers, signal }).finally(() =>
      clearTimeout(timer),
    );
    if (response.ok) return response;
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    throw new Error(`the server answered ${response.status}`);
  }
}
