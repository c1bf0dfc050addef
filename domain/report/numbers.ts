import { formatUsd } from '../evidence/cost.ts';

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** A difference of two rates, such as "+12". */
export function signedPoints(difference: number): string {
  const points = Math.round(difference * 100);
  return `${signOf(points)}${Math.abs(points)}`;
}

export function signedUsd(usd: number): string {
  return signOf(usd) + formatUsd(Math.abs(usd));
}

function signOf(value: number): string {
  if (value === 0) return '';
  return value > 0 ? '+' : '-';
}

export function pValueText(p: number | null): string {
  if (p === null) return 'none';
  return p < 0.001 ? 'under 0.001' : p.toFixed(3);
}
