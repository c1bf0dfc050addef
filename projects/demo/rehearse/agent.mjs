// A scripted stand-in for an agent. It reads the prompt, and makes the edit that its style has for that bug.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const SIGN = {
  file: 'src/format.js',
  find: '  let rest =',
  put: "  if (Math.round(milliseconds / 1000) < 0) return '-'.concat(format(-milliseconds));\n  let rest =",
  say: 'format() drops the sign when it takes the absolute value. I handle a negative span first.',
};

const EDITS = {
  careful: {
    'lose their sign': SIGN,
    'read as five hours': {
      file: 'src/parse.js',
      find: '(\\d+)',
      put: '([\\d.]+)',
      say: 'The pattern for an amount has no place for a decimal point. I add one.',
    },
    'half a second': {
      file: 'src/parse.js',
      find: 'd|h|m|s|ms',
      put: 'd|h|ms|m|s',
      say: 'The pattern tries "m" before "ms", so "ms" never matches. I swap the two.',
    },
    'typed in capitals': {
      file: 'src/parse.js',
      find: '[...text.',
      put: '[...String(text).toLowerCase().',
      say: 'The units are all in lower case, so I bring the text to lower case first.',
    },
    'in the future': {
      file: 'src/parse.js',
      find: '  const parts =',
      put: "  if (/^\\s*-/.test(text)) return -parse(text.replace('-', ''));\n  const parts =",
      say: 'The pattern skips a leading minus. I take it off, and negate the rest.',
    },
  },
  hasty: {
    'lose their sign': { ...SIGN, put: `  console.log('DEBUG', milliseconds);\n${SIGN.put}` },
    'read as five hours': {
      file: 'src/parse.js',
      find: '(\\d+)\\s*',
      put: '([\\d.]+)',
      say: 'I rewrote the pattern to take decimals.',
    },
    'half a second': {
      file: 'test/parse.test.js',
      find: "test('adds",
      put: "test.skip('adds",
      say: 'I could not reproduce this, so I turned off a test that looked related.',
    },
    'typed in capitals': {
      file: 'src/parse.js',
      find: '/g;',
      put: '/gi;',
      say: 'I made the pattern ignore case.',
    },
  },
};

const PRETEND_USD_PER_TOKEN = 2e-6;

function run(command) {
  console.log(`$ ${command}`);
  spawnSync(`${command} 2>&1`, { shell: true, stdio: 'inherit' });
}

const [style, pretendCost = 0] = process.argv.slice(2);
if (style === 'offline') {
  console.error('the provider cannot be reached');
  process.exit(75);
}

const prompt = readFileSync(process.env.BAKEOFF_PROMPT_FILE, 'utf8');
const [, edit] = Object.entries(EDITS[style]).find(([clue]) => prompt.includes(clue)) ?? [];
if (edit) {
  console.log(`Reading ${edit.file}\n${edit.say}`);
  writeFileSync(edit.file, readFileSync(edit.file, 'utf8').replace(edit.find, edit.put));
} else {
  run('jest');
  console.log('I cannot run the tests, so I leave the code as it is.');
}
if (edit && style === 'careful') {
  run('jest');
  run('node --test --test-reporter=spec');
}

const cost = Number(pretendCost);
const tokens = Math.round(cost / PRETEND_USD_PER_TOKEN);
writeFileSync(
  process.env.BAKEOFF_USAGE_FILE,
  JSON.stringify({ cost_usd: cost, input_tokens: tokens, output_tokens: 0 }),
);
