import { suggest } from './nearest.ts';
import type { Path, Source } from './source.ts';
import { type KnownServiceName, type ServiceSpec, USUAL_PORTS } from './types.ts';

export type WrittenService = string | (Partial<ServiceSpec> & { name: string });

const LOOPBACK = ['localhost', '127.0.0.1'];

export function isKnownService(name: string): name is KnownServiceName {
  return Object.hasOwn(USUAL_PORTS, name);
}

export function readServices(
  source: Source,
  at: Path,
  written: WrittenService[],
): ServiceSpec[] | undefined {
  const services = written.map((service, index) => readService(source, [...at, index], service));
  services.forEach(({ port }, index) => {
    const first = services.findIndex((other) => other.port === port);
    if (port === 0 || first === index) return;
    const taken = `port ${port} is taken by the service at ${source.where([...at, first])}.`;
    source.refuse([...at, index, 'port'], `${taken} Give one of them another port.`);
  });
  return services.length > 0 ? services : undefined;
}

function readService(source: Source, at: Path, written: WrittenService): ServiceSpec {
  const keys: Exclude<WrittenService, string> =
    typeof written === 'string' ? { name: written } : written;
  const { name, version, host, env = {} } = keys;
  const command = keys.command?.trim() || undefined;
  const port = keys.port ?? (isKnownService(name) ? USUAL_PORTS[name] : 0);
  if (!command && !isKnownService(name)) {
    const suggestion = suggest(name, Object.keys(USUAL_PORTS));
    const otherwise = 'Any other service needs a command and a port.';
    source.refuse([...at, 'name'], `unknown service "${name}". ${suggestion} ${otherwise}`);
  } else if (port === 0) {
    source.refuse(at, `the service ${name} has no port. Add the port that its command listens on.`);
  }
  if (command && version) {
    source.refuse(
      [...at, 'version'],
      'a service with a command has no version. Remove one of them.',
    );
  }
  const isOwnName = host !== undefined && !LOOPBACK.includes(host);
  return { name, port, version, host: isOwnName ? host : undefined, env, command };
}
