import { posix } from 'node:path';
import type { Script } from '../../ci/job.ts';
import { shellWords } from '../../text/shell.ts';
import { type Call, programOf, scriptOf } from '../calls.ts';
import type { Dependencies } from '../dependencies.ts';
import { isRailsApp } from './rails.ts';

/** The comment names the programs that it calls, so that each has a stand-in. */
const OBSERVE_RAKE = ': minitest rspec ruby; "$BAKEOFF_RUBY" "$BAKEOFF_GUEST/observe_rake.rb"';
const RAKEFILE = /^[Rr]akefile(\.rb)?$/;

export function testScripts({ paths }: Dependencies): Script[] {
  const commands = [['rake'], ['rake', 'test'], ['rake', 'spec']];
  const hasRakefile = paths.some((path) => RAKEFILE.test(path));
  return hasRakefile ? commands.map((argv) => scriptOf({ argv, cwd: '.', env: {} })) : [];
}

/** A Rakefile is a program, so it is run. That of a Rails app needs its gems, and its tasks are known. */
export async function followCall({ argv, cwd, env }: Call, tree: Dependencies): Promise<Script[]> {
  const [program, ...words] = argv;
  if (programOf(program) !== 'rake') return [];
  if (!isRailsApp({ ...tree, cwd }))
    return [{ text: `${OBSERVE_RAKE} ${shellWords(words)}`, cwd, env }];
  const hasSpecs = tree.paths.includes(posix.join(cwd, 'spec/rails_helper.rb'));
  const tasks = words.length > 0 ? words : [hasSpecs ? 'spec' : 'test'];
  if (tasks.includes('spec')) return hasSpecs ? [{ text: 'rspec', cwd, env }] : [];
  return [scriptOf({ argv: ['rails', ...tasks], cwd, env })];
}
