import { isKnownService } from '../../manifest/parse-services.ts';
import { type KnownServiceName, type ServiceSpec, USUAL_PORTS } from '../../manifest/types.ts';
import { mongodb } from './mongodb.ts';
import { mysql } from './mysql.ts';
import { postgres } from './postgres.ts';
import { redis } from './redis.ts';
import type { Server } from './server.ts';

export interface KnownService {
  name: KnownServiceName;
  port: number;
  /** Matches the name of an image of it, with or without a registry, an owner and a tag. */
  images: RegExp;
}

const SERVERS: Record<KnownServiceName, Server> = { postgres, mysql, redis, mongodb };

export const KNOWN_SERVICES: KnownService[] = Object.keys(SERVERS)
  .filter(isKnownService)
  .map((name) => ({
    name,
    port: USUAL_PORTS[name],
    images: new RegExp(`(^|/)(${SERVERS[name].images.join('|')})([:@][^/]*)?$`),
  }));

/** Undefined for a service that brings its own command. */
export function serverOf({ name, command }: ServiceSpec): Server | undefined {
  return !command && isKnownService(name) ? SERVERS[name] : undefined;
}

export function labelOf({ name, port }: ServiceSpec): string {
  return `${name} on port ${port}`;
}
