// A mocha reporter that writes one JSON line for each test, to a file that tests' own output cannot reach.
const { appendFileSync } = require('node:fs');
const { relative } = require('node:path');
const describeFailure = require('./describe-failure.cjs');

const root = process.cwd();
const write = (line) => appendFileSync(process.env.BAKEOFF_REPORT, `${JSON.stringify(line)}\n`);

function titlesOf(item) {
  return item?.title ? [...titlesOf(item.parent), item.title] : [];
}

function record(test, status, failure) {
  write({
    id: `${relative(root, test.file ?? root)}::${titlesOf(test).join(' > ')}`,
    status,
    failure,
  });
}

module.exports = function Reporter(runner) {
  // With --growl, an old mocha reads this at the end, and never exits if it is missing.
  this.stats = runner.stats ?? {};
  runner.on('pass', (test) => record(test, 'passed'));
  runner.on('pending', (test) => record(test, 'skipped'));
  runner.on('fail', (test, error) => {
    console.error(`✗ ${titlesOf(test).join(' > ')}\n${error?.stack ?? error}`);
    // A failed hook leaves the tests after it unreported.
    if (test.type === 'test') record(test, 'failed', describeFailure(error));
    else write({ broken: true, unloaded: test.file && relative(root, test.file) });
  });
  runner.on('end', () => write({ done: true }));
};
