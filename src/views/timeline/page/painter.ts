import { durationText, foldsOf, ticksOf } from '../layout/axis';
import { type Chart, middleOf, ROW_HEIGHT, type Spot, worthDrawing, yOf } from '../layout/chart';
import type { Projection } from '../layout/span';
import { LOOKS } from '../looks';
import type { MarkKind } from '../protocol';

interface Scene {
  readonly chart: Chart;
  readonly projection: Projection;
  readonly scrollTop: number;
  readonly selected?: Spot;
}

/** As `--axis` in the style sheet. */
const AXIS_HEIGHT = 28;
const SPRITE = 18;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** Draws what is in sight, in the colours that the theme has when it is made. */
export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly style = getComputedStyle(document.body);
  private readonly colours = new Map<string, string>();
  private readonly sprites = new Map<MarkKind, OffscreenCanvas>();
  private readonly font = `11px ${this.style.fontFamily}`;
  private readonly ratio = devicePixelRatio;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    canvas.width = canvas.clientWidth * this.ratio;
    canvas.height = canvas.clientHeight * this.ratio;
  }

  paint(scene: Scene): void {
    const { chart, projection, scrollTop, selected } = scene;
    const { pen } = this;
    const height = this.canvas.height / this.ratio;
    pen.reset();
    pen.scale(this.ratio, this.ratio);
    this.axis(scene, Math.min(height, AXIS_HEIGHT + chart.rows.length * ROW_HEIGHT - scrollTop));
    pen.rect(0, AXIS_HEIGHT, projection.width, height);
    pen.clip();
    pen.translate(0, AXIS_HEIGHT - scrollTop);
    const [first, end] = [Math.floor(scrollTop / ROW_HEIGHT), Math.ceil((scrollTop + height) / ROW_HEIGHT)];
    const rows = chart.rows.slice(first, end);
    for (const { spots } of rows) this.lifeline(spots, projection);
    const crossing = chart.departures.filter(
      ({ row, otherRow = row }) => Math.max(row, otherRow) >= first && Math.min(row, otherRow) < end,
    );
    const drawn = rows.flatMap(({ spots }) => worthDrawing(spots, projection));
    // Tool calls are the crowd, so all else goes on top of them.
    for (const spot of drawn) if (spot.mark.kind === 'tool') this.mark(spot, projection);
    for (const spot of worthDrawing(crossing, projection)) this.arrow(spot, projection);
    for (const spot of drawn) if (spot.mark.kind !== 'tool') this.mark(spot, projection);
    if (selected) this.ring(selected, projection);
  }

  private axis({ chart, projection }: Scene, bottom: number): void {
    const { pen } = this;
    pen.font = this.font;
    for (const { left, right, idleMs } of foldsOf(chart.scale, projection)) {
      // The marks at its ends stay clear of it.
      const inset = Math.min(10, (right - left) / 4);
      const [from, to] = [Math.max(left + inset, 0), Math.min(right - inset, projection.width)];
      this.box('fold', from, AXIS_HEIGHT, Math.max(to - from, 0), bottom - AXIS_HEIGHT);
      const label = durationText(idleMs);
      const spare = to - from - pen.measureText(label).width;
      pen.fillStyle = this.colour('quiet');
      if (spare > 0) pen.fillText(label, from + spare / 2, AXIS_HEIGHT + 14);
    }
    let lastDay = '';
    for (const { x, time } of ticksOf(chart.scale, projection)) {
      const day = DAY.format(time);
      const label = day === lastDay ? CLOCK.format(time) : `${day}, ${CLOCK.format(time)}`;
      this.box('grid', Math.round(x), 8, 1, bottom - 8);
      pen.fillStyle = this.colour('quiet');
      if (x + 5 + pen.measureText(label).width < projection.width) pen.fillText(label, x + 5, 18);
      lastDay = day;
    }
  }

  private lifeline(spots: readonly Spot[], projection: Projection): void {
    const [first, last] = [spots[0], spots.at(-1)];
    if (!first || !last) return;
    const left = Math.max(projection.xOf(first.position), 0);
    const right = Math.min(projection.xOf(last.position), projection.width);
    if (right > left) this.box('lifeline', left, middleOf(first.row) - 0.5, right - left, 1);
  }

  private arrow({ mark, position, row, otherRow = row }: Spot, projection: Projection): void {
    const { pen } = this;
    const x = Math.round(projection.xOf(position));
    const way = Math.sign(otherRow - row);
    const tip = middleOf(otherRow) - way;
    pen.strokeStyle = pen.fillStyle = this.colour(mark.kind);
    pen.lineWidth = 1.5;
    pen.setLineDash(mark.kind === 'handoff' ? [5, 4] : []);
    pen.beginPath();
    pen.moveTo(x, middleOf(row));
    pen.lineTo(x, tip - 8 * way);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x, tip);
    pen.lineTo(x - 4.5, tip - 10 * way);
    pen.lineTo(x + 4.5, tip - 10 * way);
    pen.fill();
  }

  private mark(spot: Spot, projection: Projection): void {
    if (spot.isArrival) return;
    const x = Math.round(projection.xOf(spot.position));
    this.pen.drawImage(this.sprite(spot.mark.kind), x - SPRITE / 2, yOf(spot) - SPRITE / 2, SPRITE, SPRITE);
  }

  private ring(spot: Spot, projection: Projection): void {
    const { pen } = this;
    this.mark(spot, projection);
    pen.strokeStyle = this.colour('focus');
    pen.lineWidth = 2;
    pen.setLineDash([]);
    pen.beginPath();
    pen.roundRect(Math.round(projection.xOf(spot.position)) - 10, yOf(spot) - 10, 20, 20, 4);
    pen.stroke();
  }

  private box(colour: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  /** A shape is filled once and then copied. Its rim of background keeps it apart from what it overlaps. */
  private sprite(kind: MarkKind): OffscreenCanvas {
    const known = this.sprites.get(kind);
    if (known) return known;
    const size = Math.ceil(SPRITE * this.ratio);
    const sprite = new OffscreenCanvas(size, size);
    const pen = sprite.getContext('2d') as OffscreenCanvasRenderingContext2D;
    const path = new Path2D(LOOKS[kind].path);
    pen.setTransform(size / SPRITE, 0, 0, size / SPRITE, size / 2, size / 2);
    pen.strokeStyle = this.colour('background');
    pen.lineWidth = 2;
    pen.stroke(path);
    pen.fillStyle = this.colour(kind);
    pen.fill(path);
    this.sprites.set(kind, sprite);
    return sprite;
  }

  private colour(name: string): string {
    const colour = this.colours.get(name) ?? this.style.getPropertyValue(`--${name}`);
    this.colours.set(name, colour);
    return colour;
  }
}
