// How a cell is named, wherever the page shows one.

import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts, readReview } from '../../../evidence/patch-notes.ts';
import { wordFor } from '../../tables/matrix.ts';
import { cellAnchor } from './addresses.ts';
import { type Html, html, type Part } from './template.ts';

const SYMBOLS: Record<string, string> = { solved: '✓ ', partial: '◐ ', failed: '✗ ' };

export function verdictText(evidence: Evidence): string {
  const word = wordFor(evidence);
  const flagged = readFacts(evidence)?.flags.length ? ' ⚑' : '';
  const review = readReview(evidence);
  return `${SYMBOLS[word] ?? ''}${word}${flagged}${review ? `, ${review.decision}` : ''}`;
}

export function cellLink(evidence: Evidence, text: Part, attributes?: Part): Html {
  const address = cellAnchor(evidence.cell);
  return html`<a class="cell ${wordFor(evidence)}" href="#${address}"${attributes}>${text}</a>`;
}

export function unscoredReason({ detail, changed }: Evidence): string {
  return changed.length > 0 ? `${detail} (changed: ${changed.join(', ')})` : detail;
}
