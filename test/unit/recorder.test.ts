import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { agentNamed } from '../../adapters/agents/index.ts';
import { Recorder } from '../../domain/attempt/transcript.ts';
import { follow, textOf } from '../rig/agents.ts';
import { scratch } from '../rig/repo.ts';

const PIECES = ['first-half-', 'second-half'];
const KEY = PIECES.join('');

/** What is stored of these lines, which arrive one at a time. */
function store(agent, lines, stream = 'stdout') {
  const folder = scratch();
  const entry = { pathOf: (name) => join(folder, name) };
  const reader = agentNamed(agent).reader({ home: folder, io: folder });
  const recorder = new Recorder(entry, reader, (text) => text.replaceAll(KEY, '[masked]'));
  for (const line of lines) recorder.add(Buffer.from(`${textOf([line])}\n`), stream);
  recorder.close();
  const read = (name) => readFileSync(entry.pathOf(name), 'utf8');
  return { stream: read('stream.log'), transcript: read('transcript.jsonl') };
}

test('a key that Claude streams in pieces is not stored, and the usage still is', () => {
  const event = (content) => ({ type: 'stream_event', event: content });
  const { stream } = store('claude-code', [
    event({ type: 'message_start', message: { usage: { input_tokens: 100 } } }),
    event({ type: 'content_block_delta', delta: { type: 'text_delta', text: PIECES[0] } }),
    event({ type: 'content_block_delta', delta: { partial_json: PIECES[1] } }),
    { type: 'assistant', message: { content: [{ type: 'text', text: KEY }] } },
    event({ type: 'message_delta', usage: { output_tokens: 50 } }),
  ]);
  assert.doesNotMatch(stream, /half/);
  assert.match(stream, /\[masked\]/);
  const { usage } = follow('claude-code', [stream]);
  assert.deepEqual([usage.input_tokens, usage.output_tokens], [100, 50]);
});

test('a key that Gemini streams in pieces is joined and masked', () => {
  const said = PIECES.map((content) => ({
    type: 'message',
    role: 'assistant',
    content,
    delta: true,
  }));
  const { stream, transcript } = store('gemini', [...said, { type: 'tool_result' }, ...said]);
  assert.doesNotMatch(stream + transcript, /half/);
  assert.match(transcript, /masked.*\n.*"output".*\n.*masked/);
});

test('a key that Codex logs in pieces is not stored, and the model that replied is', () => {
  const logged = (event) =>
    `12:00 TRACE codex_api::sse::responses: SSE event: ${JSON.stringify(event)}`;
  const usage = { input_tokens: 100, output_tokens: 50 };
  const response = { id: 'a', model: 'served', usage, instructions: PIECES[0] };
  const events = [...PIECES.map((delta) => ({ delta })), { response }];
  const { stream, transcript } = store('codex', events.map(logged), 'stderr');
  assert.doesNotMatch(stream + transcript, /half/);
  assert.equal(follow('codex', [stream]).reader.calls()[0].model, 'served');
});
