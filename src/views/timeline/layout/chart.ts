import type { Lane, Mark, MarkKind } from '../protocol';
import { firstWhere } from './firstWhere';
import type { Projection } from './span';
import { TimeScale } from './timeScale';

/** A mark in one lane. An arrow has a spot at each end, so that it can be reached from either lane. */
export interface Spot {
  readonly mark: Mark;
  readonly row: number;
  readonly position: number;
  /** The row at the arrow's other end. */
  readonly otherRow?: number;
  readonly isArrival: boolean;
}

export interface Row {
  readonly lane: Lane;
  /** In order of time. */
  readonly spots: readonly Spot[];
}

export type Step = 'earlier' | 'later' | 'up' | 'down' | 'first' | 'last' | 'across';

export const ROW_HEIGHT = 60;
/** A lane has three tracks, so that a crowd of tool calls hides neither a prompt nor a denial. */
const TRACKS: Partial<Record<MarkKind, number>> = { prompt: -16, answer: -16, denial: 16, recall: 16 };
/** In pixels. Of the marks of one kind that are closer than `crowd`, one is drawn. */
const NEAR = { crowd: 4, pointer: 10 };

/** Where each mark is. Live lanes come first, and then the first mark decides, so that few lanes ever move. */
export class Chart {
  readonly scale: TimeScale;
  readonly rows: readonly Row[];
  /** The spots at which arrows start, in order of time. */
  readonly departures: readonly Spot[];

  constructor(lanes: ReadonlyMap<string, Lane>, marks: Iterable<Mark>) {
    const sorted = [...marks].sort((a, b) => a.time - b.time);
    const rows = new Map<string, { lane: Lane; spots: Spot[]; index: number }>();
    const rowOf = (key: string): { spots: Spot[]; index: number } => {
      const row = rows.get(key) ?? {
        lane: lanes.get(key) ?? { key, name: key, detail: '' },
        spots: [],
        index: rows.size,
      };
      rows.set(key, row);
      return row;
    };
    const used = new Set(sorted.flatMap(({ lane, to = lane }) => [lane, to]));
    for (const key of used) if (lanes.get(key)?.isLive) rowOf(key);
    const departures: Spot[] = [];
    this.scale = new TimeScale(sorted.map(({ time }) => time));
    for (const mark of sorted) {
      const position = this.scale.positionOf(mark.time);
      const from = rowOf(mark.lane);
      const to = mark.to === undefined || mark.to === mark.lane ? undefined : rowOf(mark.to);
      const spot = { mark, position, row: from.index, otherRow: to?.index, isArrival: false };
      from.spots.push(spot);
      if (!to) continue;
      departures.push(spot);
      to.spots.push({ mark, position, row: to.index, otherRow: from.index, isArrival: true });
    }
    this.rows = [...rows.values()];
    this.departures = departures;
  }

  find(lane: string, id: string): Spot | undefined {
    return this.rows.find((row) => row.lane.key === lane)?.spots.find(({ mark }) => mark.id === id);
  }

  /** The spot under the pointer, whose `y` counts from the top of the first lane. */
  spotAt(projection: Projection, x: number, y: number): Spot | undefined {
    const spots = this.rows[Math.floor(y / ROW_HEIGHT)]?.spots ?? [];
    const near = between(spots, projection.positionAt(x - NEAR.pointer), projection.positionAt(x + NEAR.pointer));
    const distance = (spot: Spot): number => Math.hypot(projection.xOf(spot.position) - x, yOf(spot) - y);
    const best = least(near, distance);
    return best && distance(best) <= NEAR.pointer ? best : undefined;
  }

  /** Where a key leads. At an edge it stays. */
  step(from: Spot, step: Step): Spot {
    const spotsOf = (row = -1): readonly Spot[] => this.rows[row]?.spots ?? [];
    const own = spotsOf(from.row);
    const targets: Record<Step, () => Spot | undefined> = {
      earlier: () => own[own.indexOf(from) - 1],
      later: () => own[own.indexOf(from) + 1],
      first: () => own[0],
      last: () => own.at(-1),
      up: () => nearest(spotsOf(from.row - 1), from.position),
      down: () => nearest(spotsOf(from.row + 1), from.position),
      across: () => spotsOf(from.otherRow).find(({ mark }) => mark === from.mark),
    };
    return targets[step]() ?? from;
  }
}

export function nearest(spots: readonly Spot[], position: number): Spot | undefined {
  return least(spots, (spot) => Math.abs(spot.position - position));
}

export function middleOf(row: number): number {
  return (row + 0.5) * ROW_HEIGHT;
}

export function yOf({ row, mark }: Spot): number {
  return middleOf(row) + (TRACKS[mark.kind] ?? 0);
}

/** The spots in sight, less those that one just like them would cover. Drawing then costs by width, not by count. */
export function worthDrawing(spots: readonly Spot[], projection: Projection): Spot[] {
  const [start, end] = [projection.positionAt(-NEAR.pointer), projection.positionAt(projection.width + NEAR.pointer)];
  const crowd = NEAR.crowd / projection.pixelsPerPosition;
  const lastCells = new Map<string, number>();
  return between(spots, start, end).filter(({ mark, row, otherRow, position }) => {
    const look = otherRow === undefined ? mark.kind : `${mark.kind} ${row} ${otherRow}`;
    // Cells are fixed to the scale, so that the same marks are kept while the view pans.
    const cell = Math.floor(position / crowd);
    return lastCells.get(look) !== cell && lastCells.set(look, cell);
  });
}

function between(spots: readonly Spot[], start: number, end: number): Spot[] {
  return spots.slice(
    firstWhere(spots, ({ position }) => position >= start),
    firstWhere(spots, ({ position }) => position > end),
  );
}

function least(spots: readonly Spot[], measure: (spot: Spot) => number): Spot | undefined {
  return spots.reduce((best, spot) => (best && measure(best) <= measure(spot) ? best : spot), spots[0]);
}
