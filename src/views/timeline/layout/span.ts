import type { TimeScale } from './timeScale';

/** The positions that are in sight. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span in terms that stay true as events arrive. With no span at all, everything is in sight. */
export type Anchor =
  | { readonly kind: 'latest'; readonly length: number }
  | { readonly kind: 'times'; readonly from: number; readonly to: number };

const SHORTEST = 50;
/** Pixels at each side, which keep the first and last marks whole. */
const MARGIN = 28;

export function spanAt(anchor: Anchor | undefined, scale: TimeScale): Span {
  const whole = wholeOf(scale);
  if (!anchor) return whole;
  if (anchor.kind === 'latest') return within(whole, whole.end - anchor.length, anchor.length);
  const start = scale.positionOf(anchor.from);
  return within(whole, start, scale.positionOf(anchor.to) - start);
}

/** A span that reaches the last event goes on to follow new ones. */
export function anchorOf({ start, end }: Span, scale: TimeScale): Anchor | undefined {
  const whole = wholeOf(scale);
  if (end - start >= whole.end - whole.start) return undefined;
  if (end >= whole.end) return { kind: 'latest', length: end - start };
  const kept = within(whole, start, end - start);
  return { kind: 'times', from: scale.timeAt(kept.start), to: scale.timeAt(kept.end) };
}

/** A factor above 1 zooms in. The position `fixed` stays where it is on the screen. */
export function zoomed({ start, end }: Span, factor: number, fixed: number): Span {
  const share = Math.max((end - start) / factor, SHORTEST) / (end - start);
  return { start: fixed - (fixed - start) * share, end: fixed + (end - fixed) * share };
}

export function panned({ start, end }: Span, share: number): Span {
  return { start: start + (end - start) * share, end: end + (end - start) * share };
}

/** The span itself if the position is in it, else one of its length around the position. */
export function showing(span: Span, position: number): Span {
  const half = (span.end - span.start) / 2;
  return position >= span.start && position <= span.end ? span : { start: position - half, end: position + half };
}

/** A span laid across so many pixels. */
export class Projection {
  readonly pixelsPerPosition: number;

  constructor(
    readonly span: Span,
    readonly width: number,
  ) {
    this.pixelsPerPosition = Math.max(width - 2 * MARGIN, 1) / (span.end - span.start);
  }

  xOf(position: number): number {
    return MARGIN + (position - this.span.start) * this.pixelsPerPosition;
  }

  positionAt(x: number): number {
    return this.span.start + (x - MARGIN) / this.pixelsPerPosition;
  }
}

function wholeOf({ length }: TimeScale): Span {
  return { start: 0, end: Math.max(length, SHORTEST) };
}

function within(whole: Span, start: number, wanted: number): Span {
  const length = Math.min(Math.max(wanted, SHORTEST), whole.end - whole.start);
  const end = Math.min(Math.max(start, whole.start) + length, whole.end);
  return { start: end - length, end };
}
