import { firstWhere } from './firstWhere';

/** A run of time in which something kept happening, and its position on the scale. */
interface Stretch {
  readonly from: number;
  to: number;
  position: number;
}

/** A silence of all lanes that is longer than this is folded. */
const IDLE_MS = 120_000;
/** The most that folds take, as a share of the busy time. */
const FOLD_SHARE = { each: 0.1, all: 0.3 };
const LEAST_BUSY_MS = 1000;

/** Maps times to positions: one for each busy millisecond, and only a few for a long silence. */
export class TimeScale {
  readonly stretches: readonly Readonly<Stretch>[];
  readonly length: number;

  /** `times` are in order. */
  constructor(times: readonly number[]) {
    const stretches: Stretch[] = [];
    for (const time of times) {
      const last = stretches.at(-1);
      if (last && time - last.to <= IDLE_MS) last.to = time;
      else stretches.push({ from: time, to: time, position: 0 });
    }
    const busy = stretches.reduce((sum, { from, to }) => sum + to - from, 0);
    const share = Math.min(FOLD_SHARE.each, FOLD_SHARE.all / Math.max(stretches.length - 1, 1));
    const longestFold = Math.max(busy, LEAST_BUSY_MS) * share;
    for (const [at, stretch] of stretches.entries()) {
      const before = stretches[at - 1];
      if (before) stretch.position = endOf(before) + Math.min(stretch.from - before.to, longestFold);
    }
    const last = stretches.at(-1);
    this.stretches = stretches;
    this.length = last ? endOf(last) : 0;
  }

  positionOf(time: number): number {
    const [stretch, next] = this.around(({ from }) => from > time);
    if (!stretch) return 0;
    if (!next || time <= stretch.to) return stretch.position + (time - stretch.from);
    return next.position - ((next.position - endOf(stretch)) * (next.from - time)) / (next.from - stretch.to);
  }

  timeAt(position: number): number {
    const [stretch, next] = this.around((each) => each.position > position);
    if (!stretch) return 0;
    const time = stretch.from + (position - stretch.position);
    if (!next || time <= stretch.to) return time;
    return next.from - ((next.from - stretch.to) * (next.position - position)) / (next.position - endOf(stretch));
  }

  private around(isLater: (stretch: Stretch) => boolean): readonly Stretch[] {
    const at = Math.max(firstWhere(this.stretches, isLater) - 1, 0);
    return this.stretches.slice(at, at + 2);
  }
}

export function endOf({ from, to, position }: Stretch): number {
  return position + (to - from);
}
