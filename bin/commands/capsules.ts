import { Command } from 'commander';
import { openBench } from '../../domain/bench/bench.ts';
import { type Bug, findManifests, loadProject } from '../../domain/bench/project.ts';
import { capsulesOf } from '../../domain/bench/projects.ts';
import { counted } from '../../domain/bench/words.ts';
import { markdownTable } from '../../domain/report/markup.ts';
import { countKinds } from '../../domain/report/wording.ts';
import { joinedList } from '../flags.ts';
import { print, printJson } from '../views/print.ts';

export function capsulesCommand(): Command {
  return new Command('capsules')
    .description("list every project's capsules (the bugs that can run); only reads")
    .option('--project <ids>', 'only these projects', joinedList)
    .option('--json', 'print one JSON object')
    .action(async (flags: { project?: string; json?: boolean }) => {
      const bench = openBench('.', { readOnly: true });
      const paths = findManifests(bench, flags.project);
      const projects = await Promise.all(paths.map((path) => loadProject(bench, path)));
      const bugs = projects.flatMap(capsulesOf);
      const capsules = bugs.map(capsuleOf);
      const ids = projects.map(({ id }) => id);
      if (flags.json)
        return printJson({ ok: true, count: capsules.length, projects: ids, capsules });
      const capsuleCount = counted(capsules.length, 'capsule');
      const heading = `# ${capsuleCount} in ${counted(projects.length, 'project')}`;
      print(`${heading}\n\n${capsuleTable(bugs)}`);
    });
}

function capsuleTable(bugs: Bug[]): string {
  const hasFeatures = countKinds(bugs).feature > 0;
  const rows = bugs
    .map(capsuleOf)
    .map(({ ref, kind, fix_sha, title }) =>
      [ref, ...(hasFeatures ? [kind] : []), String(fix_sha).slice(0, 10), title].map(String),
    );
  return markdownTable(['Capsule', ...(hasFeatures ? ['Kind', 'Commit'] : ['Fix']), 'Title'], rows);
}

function capsuleOf(bug: Bug): Record<string, string | boolean | null> {
  return {
    ref: `repo-history/${bug.name}`,
    project: bug.project.id,
    bug: bug.id,
    kind: bug.kind,
    title: bug.title || bug.id,
    language: bug.project.language ?? null,
    local_only: bug.project.localOnly,
    fix_sha: bug.fixSha,
    baseline_sha: bug.baselineSha ?? null,
    link: bug.link ?? null,
  };
}
