import { type KnownServiceName, USUAL_PORTS } from '../../manifest/types.ts';

export interface KnownService {
  name: KnownServiceName;
  port: number;
  /** Matches the name of an image of it, with or without a registry, an owner and a tag. */
  images: RegExp;
}

export const KNOWN_SERVICES: KnownService[] = [
  known('postgres', 'postgres|postgresql|postgis|pgvector|timescaledb'),
  known('mysql', 'mysql|mysql-server|mariadb|percona|percona-server'),
  known('redis', 'redis|redis-stack|redis-stack-server|valkey'),
  known('mongodb', 'mongo|mongodb|mongodb-community-server'),
];

function known(name: KnownServiceName, images: string): KnownService {
  return { name, port: USUAL_PORTS[name], images: new RegExp(`(^|/)(${images})([:@][^/]*)?$`) };
}
