import { Command } from 'commander';
import { openBench } from '../../domain/bench/bench.ts';
import { type Bug, findManifests, loadProject } from '../../domain/bench/project.ts';
import { capsulesOf } from '../../domain/bench/projects.ts';
import { counted } from '../../domain/bench/words.ts';
import { markdownTable } from '../../domain/report/markup.ts';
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
      const capsules = projects.flatMap(capsulesOf).map(capsuleOf);
      const ids = projects.map(({ id }) => id);
      if (flags.json)
        return printJson({ ok: true, count: capsules.length, projects: ids, capsules });
      const rows = capsules.map(({ ref, fix_sha, title }) => [
        String(ref),
        String(fix_sha).slice(0, 10),
        String(title),
      ]);
      const capsuleCount = counted(capsules.length, 'capsule');
      const heading = `# ${capsuleCount} in ${counted(projects.length, 'project')}`;
      print(`${heading}\n\n${markdownTable(['Capsule', 'Fix', 'Title'], rows)}`);
    });
}

function capsuleOf(bug: Bug): Record<string, string | boolean | null> {
  return {
    ref: `repo-history/${bug.name}`,
    project: bug.project.id,
    bug: bug.id,
    title: bug.title || bug.id,
    language: bug.project.language ?? null,
    local_only: bug.project.localOnly,
    fix_sha: bug.fixSha,
    baseline_sha: bug.baselineSha ?? null,
    link: bug.link ?? null,
  };
}
