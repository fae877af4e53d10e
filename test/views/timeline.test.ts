import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldsOf, TICK_GAP, ticksOf } from '../../src/views/timeline/layout/axis';
import { Chart, worthDrawing, yOf } from '../../src/views/timeline/layout/chart';
import { anchorOf, Projection, panned, spanAt, zoomed } from '../../src/views/timeline/layout/span';
import { TimeScale } from '../../src/views/timeline/layout/timeScale';
import { LOOKS } from '../../src/views/timeline/looks';
import { pageHtml } from '../../src/views/timeline/pageHtml';
import { Plot } from '../../src/views/timeline/plot';
import { readFromPage } from '../../src/views/timeline/protocol';

const START = Date.parse('2026-03-02T09:00:00Z');
const DAY = 86_400_000;
const gaps = fc.array(fc.oneof(fc.nat(5000), fc.nat(30 * DAY)), { minLength: 1, maxLength: 60 });
const timesAfter = (steps) => steps.map((_, at) => steps.slice(0, at + 1).reduce((a, b) => a + b, START));
const markAt = (id, lane, seconds, more = {}) => ({ id, lane, kind: 'tool', time: START + seconds * 1000, ...more });
const whole = (scale, width = 1000) => new Projection(spanAt(undefined, scale), width);

test('times keep their order, and each position leads back to its time', () => {
  fc.assert(
    fc.property(gaps, (steps) => {
      const times = timesAfter(steps);
      const scale = new TimeScale(times);
      const positions = times.map((time) => scale.positionOf(time));
      expect(positions).toEqual(positions.toSorted((a, b) => a - b));
      for (const [at, time] of times.entries()) expect(Math.abs(scale.timeAt(positions[at]) - time)).toBeLessThan(1);
    }),
  );
});

test('a week of silence leaves most of the width to the minutes around it, and says how long it was', () => {
  const scale = new TimeScale([START, START + 60_000, START + 7 * DAY, START + 7 * DAY + 60_000]);
  const [fold, ...others] = foldsOf(scale, whole(scale));
  expect([fold.idleMs, others]).toEqual([7 * DAY - 60_000, []]);
  expect(fold.right - fold.left).toBeCloseTo(86, 0);
});

test('there is a time on the axis at any zoom, and labels never crowd', () => {
  fc.assert(
    fc.property(gaps, fc.integer({ min: 1, max: 5000 }), (steps, factor) => {
      const scale = new TimeScale(timesAfter(steps));
      const span = zoomed(spanAt(undefined, scale), factor, scale.length / 3);
      const xs = ticksOf(scale, new Projection(span, 900)).map(({ x }) => x);
      expect(xs.length).toBeGreaterThan(0);
      for (const [at, x] of xs.slice(1).entries()) expect(x - xs[at]).toBeGreaterThanOrEqual(TICK_GAP - 1);
    }),
  );
});

test('a view at the end follows new events, and one in the past stays on its times', () => {
  const before = new TimeScale([START, START + 100_000]);
  const after = new TimeScale([START, START + 100_000, START + DAY, START + DAY + 50_000]);
  const latest = zoomed(spanAt(undefined, before), 10, before.length);
  expect(spanAt(anchorOf(latest, before), after)).toEqual({ start: after.length - 10_000, end: after.length });
  expect(spanAt(anchorOf(panned(latest, -2), before), after)).toEqual({ start: 70_000, end: 80_000 });
  expect(spanAt(anchorOf(panned(latest, -99), before), after)).toEqual({ start: 0, end: 10_000 });
  expect(anchorOf(zoomed(latest, 0.01, 0), before)).toBeUndefined();
});

test('keys reach each mark and both ends of an arrow, and the pointer finds what is under it', () => {
  const marks = [markAt('a1', 'a', 0), markAt('b1', 'b', 5), markAt('m', 'a', 50, { kind: 'message', to: 'b' })];
  const chart = new Chart(new Map(), [...marks, markAt('b2', 'b', 90)]);
  let spot = chart.find('a', 'a1');
  const visited = ['earlier', 'later', 'across', 'later', 'down', 'first', 'up', 'last'].map((step) => {
    spot = chart.step(spot, step);
    return `${spot.row}:${spot.mark.id}`;
  });
  expect(visited).toEqual(['0:a1', '0:m', '1:m', '1:b2', '1:b2', '1:b1', '0:a1', '0:m']);
  const projection = whole(chart.scale);
  const x = projection.xOf(spot.position);
  expect(chart.spotAt(projection, x + 3, yOf(spot) - 3)).toBe(spot);
  expect(chart.spotAt(projection, x + 40, yOf(spot))).toBeUndefined();
});

test('of 10,000 marks only about one for every few pixels is drawn, and a lone denial is among them', () => {
  const tools = Array.from({ length: 10_000 }, (_, at) => markAt(`t${at}`, 'a', at));
  const chart = new Chart(new Map(), [...tools, markAt('no', 'a', 5000, { kind: 'denial' })]);
  const drawn = worthDrawing(chart.rows[0].spots, whole(chart.scale));
  expect(drawn.length).toBeLessThan(260);
  expect(drawn.map(({ mark }) => mark.id)).toContain('no');
});

const eventsOf = (...events) =>
  events.map((event, at) => ({
    ...{ id: `e${at}`, time: new Date(START + at).toISOString(), harness: 'codex', session: 'x', project: '/shop' },
    ...event,
  }));
const summary = (plot) =>
  plot
    .marksSince()
    .map(({ kind, label, lane, to }) => [kind, label, plot.lanes.get(lane).name, plot.lanes.get(to)?.name]);

test('a call, message, hand-off or worker is one mark, whose arrow finds its session once that is known', () => {
  const otter = { name: 'codex-otter', harness: 'codex', session: 'x' };
  const lynx = { name: 'pi-lynx', harness: 'pi', session: '' };
  const call = { tool: { name: 'Bash', action: 'shell' }, text: 'make' };
  const message = { kind: 'message', message: 'm', from: { name: 'user', harness: 'user', session: '' }, to: otter };
  const events = eventsOf(
    { kind: 'prompt', recalled: 120 },
    { kind: 'before-tool', ...call },
    { ...message, state: 'queued' },
    { kind: 'handoff', handoff: 'h', to: { harness: 'gemini' }, state: 'opened' },
    { kind: 'worker', worker: 'w', to: lynx, state: 'started' },
    { kind: 'after-tool', status: 'failed', ...call },
    { ...message, state: 'delivered' },
    { kind: 'handoff', handoff: 'h', to: { harness: 'gemini', session: 'g' }, state: 'arrived' },
    { kind: 'prompt', harness: 'pi', session: 'p' },
  );
  const plot = new Plot(events, [{ ...lynx, session: 'p' }]);
  expect(summary(plot)).toEqual([
    ['recall', 'Recall', 'codex-otter', undefined],
    ['prompt', 'Prompt', 'codex-otter', undefined],
    ['failure', 'Bash failed', 'codex-otter', undefined],
    ['message', 'Message (delivered)', 'You', 'codex-otter'],
    ['handoff', 'Hand-off (arrived)', 'codex-otter', 'gemini g'],
    ['handoff', 'Task (started)', 'codex-otter', 'pi-lynx'],
    ['prompt', 'Prompt', 'pi-lynx', undefined],
  ]);
  expect(plot.marks.get('worker w').mark.to).toBe(plot.marks.get('e8').mark.lane);
  const changed = plot.marksSince(new Plot(events.slice(0, 5), [])).map(({ id }) => id);
  expect(changed).toEqual(['e1', 'message m', 'handoff h', 'worker w', 'e8']);
});

test('extending a plot gives what plotting anew would, or says that it cannot', () => {
  const otter = { name: 'codex-otter', harness: 'codex', session: 'x' };
  const kinds = fc.constantFrom(
    { kind: 'prompt', recalled: 9 },
    { kind: 'before-tool', text: 'make' },
    { kind: 'after-tool', text: 'make', status: 'failed' },
    { kind: 'stop', session: 'y' },
    { kind: 'worker', worker: 'w', to: { ...otter, name: 'codex-wren', session: 'y' }, state: 'started' },
  );
  const lives = fc.constantFrom([], [otter], [{ ...otter, status: 'done' }]);
  fc.assert(
    fc.property(fc.array(kinds), fc.array(kinds, { maxLength: 3 }), lives, lives, (first, later, before, now) => {
      const events = eventsOf(...first, ...later);
      const plotFirst = () => new Plot(events.slice(0, first.length), before);
      const [plot, anew] = [plotFirst(), new Plot(events, now)];
      const added = plot.extend(events.slice(first.length), now);
      if (before === now && !later.some(({ to }) => to)) expect(added).toEqual(anew.marksSince(plotFirst()));
      expect([plot.marks, plot.lanes]).toEqual(
        [added ? anew : plotFirst()].flatMap(({ marks, lanes }) => [marks, lanes]),
      );
    }),
  );
});

test('live lanes come first, and a session that has ended keeps its name', () => {
  const events = eventsOf({ kind: 'prompt', session: 'old' }, { kind: 'prompt' });
  const live = [{ name: 'codex-otter', harness: 'codex', session: 'x' }];
  const plot = new Plot(events, live, [{ name: 'codex-wren', harness: 'codex', session: 'old' }]);
  const { rows } = new Chart(plot.lanes, plot.marksSince());
  expect(rows.map(({ lane }) => lane.name)).toEqual(['codex-otter', 'codex-wren']);
});

test('the page can ask only to load, or to open a mark by its id', () => {
  expect(readFromPage({ kind: 'openFile', id: 'e1', path: '/etc/hosts' })).toEqual({ kind: 'openFile', id: 'e1' });
  for (const odd of [null, 'load', [], { kind: 'load' }, { kind: 'openFile', id: {} }, { kind: 'run', id: 'e1' }])
    expect(readFromPage(odd)).toBeUndefined();
});

test('the page has no inline code, allows none, and gives each kind a shape of its own', () => {
  const html = pageHtml({ origin: 'https://own', script: 'https://own/a.js', style: 'https://own/a.css' });
  expect(html).toContain("default-src 'none'; script-src https://own; style-src https://own;");
  expect(html).not.toMatch(/unsafe-|<style|\s(style|on\w+)=|<script>/);
  expect(new Set(Object.values(LOOKS).map(({ path }) => path)).size).toBe(Object.keys(LOOKS).length);
});
