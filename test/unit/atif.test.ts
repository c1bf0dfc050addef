import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stepsOf } from '../../workflows/export/atif.ts';

test('calls made together share a step with their outputs', () => {
  const call = (name) => ({ type: 'tool', name, text: '' });
  const output = (text) => ({ type: 'output', text });
  const [, ...steps] = stepsOf('Fix it.', [
    call('a'),
    call('b'),
    output('A'),
    output('B'),
    call('c'),
    output('C'),
  ]);
  const namesIn = ({ tool_calls }) => tool_calls.map((one) => one.function_name).join('');
  const outputsIn = ({ observation }) => observation.results.map(({ content }) => content).join('');
  assert.deepEqual(
    [steps.map(namesIn), steps.map(outputsIn)],
    [
      ['ab', 'c'],
      ['AB', 'C'],
    ],
  );
});
