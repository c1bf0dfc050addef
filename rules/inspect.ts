import { digestOf } from '../cache/digest.ts';
import type { Bug } from '../domain/bench/project.ts';
import type { Inspection, ResolvedBug } from '../domain/bench/resolved-bug.ts';
import { baselineName } from '../domain/environment/mirror.ts';
import { resolveBug } from '../domain/judge/resolve-bug.ts';
import { defineRule } from '../pipeline/rule.ts';
import { clone } from './clone.ts';

/** Asks git once, so that an unchanged run starts no process. */
export const inspect = defineRule({
  name: 'inspect',
  version: 10,
  quiet: true,
  id: (bug: Bug) => bug.name,
  gates: (bug) => ({ cloned: clone(bug.project) }),
  inputs: (bug) => {
    const { runner, runnerArgs, install, cwd, tests, protect } = bug.settings;
    const { packagesBefore, neededOnly, build } = bug.settings;
    return {
      project: bug.project.id,
      fix: bug.fixSha,
      baseline: baselineName(bug),
      fix_source: bug.fixSource.join(' '),
      oracle: digestOf([bug.oracle.fromFix, bug.oracle.file?.target, bug.oracleText]),
      settings: digestOf({
        runner,
        runnerArgs,
        protect,
        install,
        packagesBefore,
        neededOnly,
        build,
        cwd,
        tests,
        leaveOut: bug.project.leaveOut,
      }),
    };
  },
  run: (bug, { cloned }) => resolveBug(bug, cloned),
  outputs: (bug) => ({ mirror: bug.mirror.identityFile }),
  passes: (inspection: Inspection): inspection is ResolvedBug => inspection.found,
  isFinal: (inspection: Inspection) => inspection.found,
});
