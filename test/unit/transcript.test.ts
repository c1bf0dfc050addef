import { test } from 'node:test';
import fc from 'fast-check';
import { Entry } from '../../cache/ledger.ts';
import { transcriptEnds, transcriptText } from '../../domain/evidence/transcript.ts';
import { excerpt } from '../../domain/report/formats/html/excerpt.ts';
import { scratch, write } from '../rig/repo.ts';

const anEvent = fc.oneof(
  fc.record({ type: fc.constant('output'), text: fc.string({ unit: 'grapheme', maxLength: 90 }) }),
  fc.record({ type: fc.constant('tool'), name: fc.constant('Read'), text: fc.json() }),
  fc.constant({ type: 'usage', usage: { cost_usd: 1 } }),
);

test("a transcript's ends give the same excerpt as all of it", () => {
  const entry = new Entry(scratch());
  const isAlike = (events, maxBytes) => {
    const lines = events.map((event) => `${JSON.stringify(event)}\n`);
    write(entry.folder, { 'transcript.jsonl': lines.join('') });
    const shown = (text) => excerpt(text, { maxBytes, command: 'show' }).text;
    return shown(transcriptEnds(entry, maxBytes / 2)) === shown(transcriptText(entry));
  };
  const transcripts = fc.array(anEvent, { maxLength: 60, size: 'max' });
  const property = fc.property(transcripts, fc.integer({ min: 1, max: 900 }), isAlike);
  fc.assert(property, { seed: 1, numRuns: 200 });
});
