import { Chart, nearest, ROW_HEIGHT, type Spot, type Step } from '../layout/chart';
import { anchorOf, Projection, panned, type Span, showing, spanAt, zoomed } from '../layout/span';
import type { Lane, Mark, ToPage } from '../protocol';
import { element, host, type Kept } from './host';
import { Painter } from './painter';
import { showContents, showNotice, showSelected } from './texts';

/** The marks that the page has, and the user's place among them. */
export class Timeline {
  chart = new Chart(new Map(), []);
  selected: Spot | undefined;

  private readonly plot = element('plot');
  private readonly canvas = element<HTMLCanvasElement>('canvas');
  private readonly lanes = new Map<string, Lane>();
  private readonly marks = new Map<string, Mark>();
  private kept: Kept = host.getState() ?? { allProjects: false, scrollTop: 0 };
  private painter: Painter | undefined;
  private isDrawDue = false;

  get allProjects(): boolean {
    return this.kept.allProjects;
  }

  get projection(): Projection {
    return new Projection(this.span, this.canvas.clientWidth);
  }

  load(allProjects: boolean): void {
    if (allProjects !== this.allProjects) this.keep({ allProjects, anchor: undefined, scrollTop: 0 });
    host.postMessage({ kind: 'load', allProjects });
  }

  take(message: ToPage): void {
    if (message.kind === 'failure') {
      showNotice(message.message);
      return;
    }
    if (message.kind === 'all') for (const known of [this.lanes, this.marks]) known.clear();
    for (const lane of message.lanes) this.lanes.set(lane.key, lane);
    for (const mark of message.marks) this.marks.set(mark.id, mark);
    this.chart = new Chart(this.lanes, this.marks.values());
    const { selected, scrollTop } = this.kept;
    this.selected = selected && this.chart.find(selected.lane, selected.id);
    showContents(this.chart, this.marks.size, this.allProjects);
    showSelected(this.chart, this.selected);
    if (message.kind === 'all') this.plot.scrollTop = scrollTop;
    this.drawSoon();
  }

  select(spot: Spot | undefined): void {
    const lane = spot && this.chart.rows[spot.row]?.lane.key;
    this.selected = spot;
    this.keep({ selected: spot && lane ? { lane, id: spot.mark.id } : undefined });
    showSelected(this.chart, spot);
    if (!spot) return;
    const [span, top] = [this.span, spot.row * ROW_HEIGHT];
    const wanted = showing(span, spot.position);
    if (wanted !== span) this.show(wanted);
    this.plot.scrollTop = Math.min(top, Math.max(this.plot.scrollTop, top + ROW_HEIGHT - this.plot.clientHeight));
  }

  /** The first step lands on the latest event in sight. */
  move(step: Step): void {
    const { chart, selected } = this;
    const everySpot = (): Spot[] => chart.rows.flatMap(({ spots }) => spots);
    this.select(selected ? chart.step(selected, step) : nearest(everySpot(), this.span.end));
  }

  /** Without a position to zoom at, the selected event stays in place if it is in sight. */
  zoom(factor: number, at?: number): void {
    const { span } = this;
    const own = this.selected?.position;
    const usual = this.kept.anchor?.kind === 'times' ? (span.start + span.end) / 2 : span.end;
    this.show(zoomed(span, factor, at ?? (own !== undefined && showing(span, own) === span ? own : usual)));
  }

  pan(share: number): void {
    this.show(panned(this.span, share));
  }

  fit(): void {
    this.keep({ anchor: undefined });
  }

  goToLatest(): void {
    const { start, end } = this.span;
    if (this.kept.anchor) this.keep({ anchor: { kind: 'latest', length: end - start } });
  }

  open(kind: 'openRecord' | 'openFile'): void {
    if (this.selected) host.postMessage({ kind, id: this.selected.mark.id });
  }

  noteScroll(): void {
    this.keep({ scrollTop: this.plot.scrollTop });
  }

  /** For a new size or theme. */
  restyle(): void {
    this.painter = undefined;
    this.drawSoon();
  }

  private get span(): Span {
    return spanAt(this.kept.anchor, this.chart.scale);
  }

  private show(span: Span): void {
    this.keep({ anchor: anchorOf(span, this.chart.scale) });
  }

  private keep(change: Partial<Kept>): void {
    this.kept = { ...this.kept, ...change };
    host.setState(this.kept);
    this.drawSoon();
  }

  private drawSoon(): void {
    if (this.isDrawDue) return;
    this.isDrawDue = true;
    requestAnimationFrame(() => {
      const { chart, projection, selected } = this;
      this.isDrawDue = false;
      this.painter ??= new Painter(this.canvas);
      this.painter.paint({ chart, projection, selected, scrollTop: this.plot.scrollTop });
    });
  }
}
