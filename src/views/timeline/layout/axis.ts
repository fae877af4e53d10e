import type { Projection } from './span';
import { endOf, type TimeScale } from './timeScale';

export interface Tick {
  readonly x: number;
  readonly time: number;
}

export interface Fold {
  readonly left: number;
  readonly right: number;
  readonly idleMs: number;
}

/** None is over a quarter of an hour without being whole hours, so each falls on a round time in every zone. */
const STEPS_MS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 3600, 10_800, 21_600, 86_400].map((s) => s * 1000);
export const TICK_GAP = 130;

/** The start of each busy stretch and round times within it, with room for a label after each. */
export function ticksOf(scale: TimeScale, projection: Projection): Tick[] {
  const step = STEPS_MS.find((ms) => ms * projection.pixelsPerPosition >= TICK_GAP) ?? 86_400_000;
  const first = scale.timeAt(projection.span.start);
  const last = scale.timeAt(projection.positionAt(projection.width));
  const ticks: Tick[] = [];
  const offer = (time: number): void => {
    const x = projection.xOf(scale.positionOf(time));
    if (x - (ticks.at(-1)?.x ?? -TICK_GAP) >= TICK_GAP - 1) ticks.push({ x, time });
  };
  for (const [at, { from, to }] of scale.stretches.entries()) {
    if (to < first || from > last) continue;
    if (from >= first) offer(from);
    const zone = new Date(from).getTimezoneOffset() * 60_000;
    const round = Math.ceil((Math.max(from, first) - zone) / step) * step + zone;
    // A round time yields to the start of the next stretch, which may be on another day.
    const next = scale.stretches[at + 1]?.position ?? Number.POSITIVE_INFINITY;
    const end = Math.min(to, last, from + (next - scale.positionOf(from)) - TICK_GAP / projection.pixelsPerPosition);
    for (let time = round; time <= end; time += step) offer(time);
  }
  return ticks.length > 0 || scale.stretches.length === 0
    ? ticks
    : [{ x: projection.xOf(projection.span.start), time: first }];
}

export function foldsOf({ stretches }: TimeScale, projection: Projection): Fold[] {
  return stretches.flatMap(({ from, position }, at) => {
    const before = stretches[at - 1];
    if (!before) return [];
    const [left, right] = [projection.xOf(endOf(before)), projection.xOf(position)];
    return right > 0 && left < projection.width ? { left, right, idleMs: from - before.to } : [];
  });
}

export function durationText(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 90) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} d`;
}
