import { isControl } from '../../bench/candidates.ts';
import { type CandidateRow, filesText, modelText, type Period } from '../set-up.ts';
import type { Summary } from '../summary.ts';
import { labelOfUse, useText } from '../use.ts';
import type { Words } from '../wording.ts';
import type { Table } from './table.ts';

export function setUpTables({ candidates, projects, period }: Summary, words: Words): Table[] {
  return [
    {
      title: 'Candidates',
      note: period ? periodSentence(period) : undefined,
      columns: ['Candidate', 'Agent', 'Model', 'Effort', 'CLI version', 'Instruction files'],
      rows: candidates.filter((one) => !isControl(one)).map(rowOf),
    },
    {
      title: 'MCP servers and skills',
      columns: ['Candidate', 'Given', 'Use'],
      rows: candidates.flatMap(({ key, tool_use: rows = [] }) =>
        rows.map((row) => [key, labelOfUse(row), useText(row)]),
      ),
    },
    {
      title: 'Repositories',
      columns: ['Project', 'Repository', `${words.Task}s`],
      rows: projects.map(({ id, repository, bugs }) => [id, repository, String(bugs)]),
    },
  ];
}

function periodSentence({ first, last }: Period): string {
  const when = first === last ? `on ${first}` : `from ${first} to ${last}`;
  return `The attempts were made ${when}.`;
}

function rowOf(one: CandidateRow): string[] {
  return [
    one.key,
    one.agent,
    modelText(one),
    one.effort ?? 'default',
    one.cli_versions.join(', ') || 'unknown',
    filesText(one),
  ];
}
