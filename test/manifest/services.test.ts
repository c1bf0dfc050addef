import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseManifest } from '../../manifest/parse-manifest.ts';

function parse(services, bugs = '') {
  const list = services.map((service) => `    - ${service}\n`).join('');
  const text = `project:\n  id: shop\n  runner: pytest\n  services:\n${list}${bugs}`;
  return parseManifest(text, 'manifest.yaml', ['pytest']);
}

const servicesOf = (...services) => parse(services).project.settings.services;

test('a bare name is the service with its defaults spelt out', () => {
  assert.deepEqual(servicesOf('redis'), servicesOf('{ name: redis, port: 6379, host: localhost }'));
});

test('a version keeps its trailing zero', () => {
  assert.equal(servicesOf('{ name: mysql, version: 10.10 }')[0].version, '10.10');
});

test("a bug inherits the project's services, or replaces them", () => {
  const bug = (id, more) => `  - { id: ${id}, fix_sha: abcdef1, oracle_from_fix: t.py, ${more} }\n`;
  const written = [bug('a', ''), bug('b', 'services: [postgres]'), bug('c', 'services: []')];
  const { bugs } = parse(['redis'], `bugs:\n${written.join('')}`);
  const ports = bugs.map(({ settings }) => settings.services?.map(({ port }) => port));
  assert.deepEqual(ports, [[6379], [5432], undefined]);
});

for (const [service, message] of [
  ['postgress', /unknown service "postgress".*"postgres".*needs a command/],
  ['redis', /port 6379 is taken by the service at manifest.yaml:5\. Give/],
  ['{ name: search, command: ./search }', /search has no port\. Add/],
  ['{ name: search, command: ./search, port: 9200, version: 2 }', /has no version/],
  ['{ name: mysql, port: "3307:3306" }', /must be a port, from 1024 to 65535/],
  ['{ name: mysql, version: latest }', /must be a version, such as 15/],
  ['{ name: mysql, host: 10.0.0.7 }', /must be a host name/],
  ['{ port: 5432 }', /has no "name"/],
  ['[redis]', /must be a name, such as redis, or keys/],
]) {
  test(`the service ${service} is refused, with its line`, () => {
    assert.throws(() => parse(['redis', service]), /manifest\.yaml:6/);
    assert.throws(() => parse(['redis', service]), message);
  });
}
