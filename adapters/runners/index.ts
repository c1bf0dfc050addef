import { ava } from './ava.ts';
import { cargo } from './cargo.ts';
import { ctest } from './ctest.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { jest } from './jest.ts';
import { maven } from './maven.ts';
import { mocha } from './mocha.ts';
import { nodeTest } from './node-test.ts';
import { pytest } from './pytest.ts';
import { minitest, rails, rspec } from './ruby.ts';
import type { Runner } from './runner.ts';
import { tape } from './tape.ts';
import { django, unittest } from './unittest.ts';
import { vitest } from './vitest.ts';

export const RUNNERS: Runner[] = [
  vitest,
  jest,
  ava,
  mocha,
  tape,
  nodeTest,
  pytest,
  django,
  unittest,
  go,
  cargo,
  maven,
  gradle,
  rspec,
  minitest,
  rails,
  ctest,
];

export function runnerNamed(name: string | undefined): Runner | undefined {
  return RUNNERS.find((runner) => runner.name === name);
}
