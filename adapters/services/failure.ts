import type { ServiceSpec } from '../../manifest/types.ts';
import { firstErrorLine, lastLines } from '../text/excerpt.ts';
import { labelOf } from './known.ts';

/** Servers begin a line with the time. */
const SERVER_ERROR = /(\bFATAL:|\[ERROR\]).{0,300}/;

/** The first line holds the likeliest cause, since lists show no more than that. */
export function describeFailure(service: ServiceSpec, what: string, log: string): string {
  const cause = log.match(SERVER_ERROR)?.[0] ?? firstErrorLine(log) ?? lastLines(log, 1);
  const remedy = service.command
    ? 'Check its command and port in the manifest.'
    : 'Check its env in the manifest, or give it another version.';
  const summary = `The service ${labelOf(service)} ${what}${cause ? `: ${cause}` : '.'}`;
  const tail = lastLines(log, 8);
  return [summary, ...(tail === cause ? [] : [tail]), remedy].join('\n');
}
