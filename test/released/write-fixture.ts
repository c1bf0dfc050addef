// Has a release write a bench with a cell in every state, and keeps it in benches/.
// Run it once for each release: tsx test/released/write-fixture.ts COMMIT CHECKOUT/dist/bakeoff.js
import { appendFileSync, cpSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { calcRepo, FIX, nodeTest, reportUsage, states } from '../rig/bench.ts';
import { start, until } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';
import { askAll, keyPaths, notesIn } from './commands.ts';
import { copyReleasedBench, fixturePath, STORED_NAMES } from './fixture.ts';

const [release, program] = process.argv.slice(2);
const options = { command: [process.execPath, program] };
const folder = join(scratch(), 'bench');

const costs = (usd) =>
  `echo '{"cost_usd":${usd},"input_tokens":900,"output_tokens":90}' > "$BAKEOFF_USAGE_FILE"`;

const CANDIDATES = {
  right: { command: `${FIX}; ${costs(0.25)}`, model: 'small', effort: 'low' },
  brings: { command: FIX, mount: ['tools'], files: { 'AGENTS.md': 'rules.md' } },
  breaks: { command: `${FIX}; sed -i s/calc/other/ lib.js; rm test/name.test.js` },
  wrong: { command: `echo '// nothing' >> lib.js; ${costs(0.5)}` },
  slow: { command: `${FIX}; sleep 60`, timeout: '2s' },
  costly: { command: `${costs(2)}; sleep 60` },
  offline: { command: 'echo "no login"; exit 75' },
  changed: { command: FIX, model: 'before' },
  edited: { command: FIX },
  stopped: { command: `${FIX}; echo started; sleep 60` },
  accepted: { command: `${FIX}; echo started; sleep 60` },
  killed: { command: 'echo started; sleep 60' },
  unscored: { command: FIX },
  noted: { command: FIX },
  untried: { command: FIX },
  writer: { command: 'printf "Sums are wrong\\n\\nTwo and three give minus one." > TICKET.md' },
  noisy: { command: `${FIX}; echo "console.log('here');" >> lib.js` },
  tested: { command: `${FIX}; cp OWN.js test/own.test.js`, files: { 'OWN.js': 'own-test.txt' } },
  priced: {
    command: `${FIX}; ${reportUsage({ input_tokens: 9000, output_tokens: 900 })}`,
    model: 'large',
    price: { input: 3, output: 15 },
    files: { 'AGENTS.md': null },
  },
  latin: { command: `${FIX}; printf '// caf\\351\\n' >> lib.js` },
  installs: { command: `${FIX}; mkdir -p node_modules/extra; touch node_modules/extra/index.js` },
  early: { command: `${FIX}; ${costs(0.75)}` },
  late: { command: `${FIX}; ${costs(0.75)}` },
  person: { agent: 'manual' },
};

function writeCandidates() {
  const candidates = Object.entries(CANDIDATES).map(([key, settings]) => {
    return { key, max_cost_usd: 1, ...settings };
  });
  const decision = { worth_usd: 80, baseline: 'right', bugs_per_month: 20, count: 'clean' };
  write(folder, { 'candidates.yaml': stringify({ candidates, decision }, { lineWidth: 0 }) });
}

function begin(words) {
  return start(folder, words.split(' '), options);
}

async function cli(words) {
  const { stdout, text } = await begin(words).done;
  console.log(`$ ${words}\n${text}`);
  return stdout;
}

function attemptFile(candidate, name) {
  return join(folder, `.artifacts/attempts/calc/b1/${candidate}/t1/1`, name);
}

async function driveAndEnd(candidate, signal) {
  const { child, done } = begin(`run --bug b1 --candidate ${candidate} --yes --max-cost 1`);
  await until(() => existsSync(attemptFile(candidate, 'stream.log')));
  await new Promise((resolve) => setTimeout(resolve, 1500));
  child.kill(signal);
  await done;
}

/** The history is kept as text, and a rebuild gives it commit ids of its own. */
async function writeProject() {
  const { repo, bugs } = calcRepo();
  const history = repo.git('format-patch', '--root', '--stdout', '--zero-commit', '--no-signature');
  const project = { id: 'calc', repo: 'history.mbox', runner: 'node-test', repeats: 1 };
  const manifest = () => ({ 'projects/calc/manifest.yaml': stringify({ project, bugs }) });
  write(folder, { 'projects/calc/history.mbox': `${history}\n`, ...manifest() });
  await cli('clone');
  const mirror = join(folder, '.artifacts/cache/mirrors/calc.git');
  const [, ...fixes] = repo.git(`--git-dir=${mirror}`, 'rev-list', '--reverse', 'main').split('\n');
  for (const [index, bug] of bugs.entries()) bug.fix_sha = fixes[index];
  bugs[1].needs_review = true;
  write(folder, manifest());
}

/** The flagged patch is listed first. It is accepted, and then rejected after all. */
async function writeReviews() {
  const [flagged, plain] = JSON.parse(await cli('review --patches --json')).patches;
  await cli(`review --patches --accept ${plain.id}`);
  await cli(`review --patches --accept ${flagged.id}`);
  await cli(`review --patches --reject ${flagged.id} --reason Noisy`);
}

async function writeAttempts() {
  const approved = '--bug b1 --yes --max-cost 50 --candidate';
  await cli(
    `run ${approved} brings,breaks,wrong,slow,costly,offline,changed,edited,reference,noop`,
  );
  await cli(`run --trials 2 ${approved} right`);
  await cli(`run ${approved} noisy,tested,priced,latin,installs`);
  await cli('run --until-decided --bug b1 --yes --max-cost 1 --candidate early,late');
  await cli('arm --strength --bug b1');
  await writeReviews();
  await cli('pending --bug b1 --candidate noted --reason unconfigured');
  await cli('prepare --bug b1 --candidate person --to by-hand');
  appendFileSync(join(folder, 'by-hand/lib.js'), 'exports.add = (one, two) => one + two;\n');
  await cli('score --bug b1 --candidate person --tree by-hand');
  rmSync(join(folder, 'by-hand'), { recursive: true });
  await driveAndEnd('stopped', 'SIGTERM');
  await driveAndEnd('accepted', 'SIGTERM');
  await cli('score --bug b1 --candidate accepted --accept-interrupted');
  await cli(`drive ${approved} unscored`);
  await driveAndEnd('killed', 'SIGKILL');
  appendFileSync(attemptFile('edited', 'patch.diff'), '\n');
  CANDIDATES.changed.model = 'after';
  writeCandidates();
}

/** Only what a team would commit. */
function keepBench() {
  const kept = fixturePath(release, 'bench');
  rmSync(kept, { recursive: true, force: true });
  const generated = readdirSync(join(folder, '.artifacts')).filter((name) => name !== 'attempts');
  const filter = (path) => !generated.some((name) => path.endsWith(`.artifacts/${name}`));
  cpSync(folder, kept, { recursive: true, filter });
  for (const [name, stored] of Object.entries(STORED_NAMES)) {
    renameSync(join(kept, name), join(kept, stored));
  }
}

async function keepAnswers() {
  const answers = await askAll(copyReleasedBench(release), options);
  const { json } = answers.run;
  const questions = Object.entries(answers).map(([question, { code, json }]) => {
    return [question, { code, keys: keyPaths(json).sort().join(' ') }];
  });
  const expected = {
    states: states(json),
    costs: Object.fromEntries(
      json.cells.map((one) => [`${one.bug} ${one.candidate}`, one.cost_usd]),
    ),
    offered: json.plan.cells.map(({ bug, candidate }) => `${bug} ${candidate}`),
    notes: notesIn(answers),
    answers: Object.fromEntries(questions),
  };
  write(fixturePath(release, ''), { 'expected.json': `${JSON.stringify(expected, null, 2)}\n` });
}

write(folder, {
  'rules.md': 'Be brief.\r\nRun the tests.\r\n',
  'own-test.txt': nodeTest(['adds one and one', 'lib.add(1, 1) === 2']),
  'tools/notes.txt': 'mounted\r\n',
  'tools/bin/hello': '#!/bin/sh\necho hello\n',
  'tools/.git/FETCH_HEAD': 'fetched\n',
});
writeCandidates();
await writeProject();
await writeAttempts();
keepBench();
await keepAnswers();
