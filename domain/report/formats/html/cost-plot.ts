import { scaleLinear } from 'd3-scale';
import { formatUsd } from '../../../evidence/cost.ts';
import { percent } from '../../numbers.ts';
import { type Html, html } from './template.ts';

interface Position {
  rate: number;
  cost: number;
}

export interface Point extends Position {
  /** A dot shows this, since a name may be wider than the plot. */
  mark: string;
  name: string;
  isOnFrontier: boolean;
  /** A ladder's. */
  ceiling?: Position;
}

interface Place {
  x: number;
  y: number;
}

/** The drawing, and the edges of its axes inside it. */
const SIZE = { width: 400, height: 250, left: 52, right: 380, top: 16, bottom: 220 };
const MOVED_NOTE = html`<p class="note">A dashed line leads to a dot's true place.</p>`;
const RADIUS = 10;
const yOf = scaleLinear([0, 1], [SIZE.bottom, SIZE.top]);

export function costPlot(points: Point[], caption: string): Html {
  const highestCost =
    Math.max(...points.map(({ cost, ceiling }) => Math.max(cost, ceiling?.cost ?? 0))) || 1;
  const xOf = scaleLinear([0, highestCost * 1.1], [SIZE.left, SIZE.right]);
  const placeOf = ({ cost, rate }: Position): Place => ({ x: xOf(cost), y: yOf(rate) });
  const frontier = points
    .filter(({ isOnFrontier }) => isOnFrontier)
    .toSorted((left, right) => left.cost - right.cost);
  const taken: Place[] = [];
  const dots = points.map((point) => {
    const place = freePlaceNear(placeOf(point), taken);
    taken.push(place);
    const isMoved = coordinates(place) !== coordinates(placeOf(point));
    return { leader: isMoved && line('leader', [placeOf(point), place]), dot: dot(point, place) };
  });
  return html`<svg role="img" aria-label="${caption}" viewBox="0 0 ${SIZE.width} ${SIZE.height}">
${yOf.ticks(5).map(rateTick)}${xOf.ticks(4).map((cost) => costTick(cost, xOf(cost)))}
${line('frontier', frontier.map(placeOf))}${points.map((point) => ceilingMark(point, placeOf))}${dots.map((one) => one.leader)}${dots.map((one) => one.dot)}</svg>
${dots.some(({ leader }) => leader) && MOVED_NOTE}`;
}

/** A dot that would hide another moves aside, and a line leads to its true place. */
function freePlaceNear({ x, y }: Place, taken: Place[]): Place {
  const step = 3.5 * RADIUS;
  const isFree = (place: Place): boolean =>
    taken.every((other) => Math.hypot(other.x - place.x, other.y - place.y) > 2 * RADIUS);
  const isInside = (place: Place): boolean =>
    place.x >= SIZE.left && place.x <= SIZE.right && place.y >= SIZE.top && place.y <= SIZE.bottom;
  for (let distance = 0; distance < SIZE.width; distance += step) {
    const around = [
      { x: x + distance, y },
      { x: x - distance, y },
      { x, y: y + distance },
      { x, y: y - distance },
    ];
    const place = around.find((one) => isInside(one) && isFree(one));
    if (place) return place;
  }
  return { x, y };
}

function ceilingMark(point: Point, placeOf: (position: Position) => Place): Html | false {
  const { name, ceiling } = point;
  if (!ceiling) return false;
  const title = `The ceiling of ${name}: ${percent(ceiling.rate)} at ${formatUsd(ceiling.cost)}`;
  const { x, y } = placeOf(ceiling);
  const bar = [-1.5, 1.5].map((side) => ({ x: x + side * RADIUS, y }));
  return html`<g><title>${title}</title><g stroke-dasharray="1 3">${line('ceiling', [placeOf(point), { x, y }])}</g>${line('ceiling', bar)}</g>`;
}

function coordinates({ x, y }: Place): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}

function line(kind: string, places: Place[]): Html {
  return html`<polyline class="${kind}" points="${places.map(coordinates).join(' ')}"/>`;
}

function rateTick(rate: number): Html {
  return html`<g transform="translate(${coordinates({ x: SIZE.left, y: yOf(rate) })})">
<line x2="${SIZE.right - SIZE.left}"/><text x="-14" text-anchor="end">${percent(rate)}</text></g>`;
}

function costTick(cost: number, x: number): Html {
  return html`<g transform="translate(${coordinates({ x, y: SIZE.bottom })})">
<line y2="6"/><text y="20">${formatUsd(cost)}</text></g>`;
}

function dot({ mark, name, rate, cost, isOnFrontier }: Point, place: Place): Html {
  const title = `${name}: ${percent(rate)} at ${formatUsd(cost)}${isOnFrontier ? ', on the frontier' : ''}`;
  return html`<g class="dot${isOnFrontier && ' best'}" transform="translate(${coordinates(place)})">
<title>${title}</title><circle r="${RADIUS}"/><text>${mark}</text></g>`;
}
