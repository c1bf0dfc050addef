import assert from 'node:assert/strict';
import { Bench, states } from './bench.ts';
import { Repo } from './repo.ts';

const TICKET = 'A request for exactly the allowed number is refused, where it should be accepted.';

/**
 * `source` has "LIMIT = 5" and "n < LIMIT", and the fix makes that "<=". The oracle reads only that
 * text. `project` must have a suite that sees the limit through what the install built or copied.
 */
export async function assertRebuilt({ files, source, project, sandbox = 'bubblewrap' }) {
  const repo = new Repo();
  repo.commit(files);
  const fix_sha = repo.commit({
    [source]: files[source].replace('n < LIMIT', 'n <= LIMIT'),
    'test/edge.sh': `grep -Eq 'n <= LIMIT|LIMIT >= n' ${source}\n`,
  });
  const oracle = { run: 'sh test/edge.sh' };
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKET, oracle_from_fix: ['test/edge.sh'], oracle }];
  const bench = new Bench({ repo, bugs, project, sandbox });
  bench.env.PATH = process.env.PATH;
  const fix = `sed -i 's/n < LIMIT/LIMIT >= n/' ${source}`;
  bench.agent('right', fix);
  bench.agent('regresses', `${fix}; sed -i 's/= 5/= 6/' ${source}`);
  bench.agent('unbuildable', `${fix}; echo ')' >> ${source}`);
  const result = await bench.runAll();
  assert.deepEqual(
    states(result),
    {
      'b1 right': 'solved',
      'b1 regresses': 'partial',
      'b1 unbuildable': 'partial',
    },
    JSON.stringify(result.cells.map(({ detail }) => detail)),
  );
  return bench;
}
