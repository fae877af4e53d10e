// The extension in a real editor: first with a little of everything, and then with a lot.
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { addProbe } from '../test/editor/companion';
import { pastEvents } from '../test/editor/pastEvents';
import { TimelinePage } from '../test/editor/timelinePage';
import { useEditor } from '../test/editor/useEditor';
import type { Workbench } from '../test/editor/workbench';
import { sessionIn } from '../test/support/hooks';
import { importRecords, releaseIn, sessionRecords } from '../test/support/records';
import { Sandbox } from '../test/support/sandbox';
import { bareNodeIn, median, race, report, reportInStarts } from './measure';

const SIZES = [
  { stored: 10, live: 3, events: 100 },
  { stored: 10_000, live: 200, events: 10_000 },
];
const WINDOWS = 7;
const SETTLE_MS = 2500;
/** What a person takes for "at once". */
const AT_ONCE_MS = 200;
const HOOKS = { count: 80, everyMs: 50 };
const ROW = '.sidebar [role=treeitem]';

describe.each(SIZES)('$stored sessions', (size) => {
  const sandbox = new Sandbox();
  const editor = useEditor(sandbox, { settings: { 'security.workspace.trust.enabled': false } });
  const inHost = addProbe(sandbox);

  test('measured', async () => {
    const count = (number) => number.toLocaleString('en');
    console.log(` ${count(size.stored)} sessions in memory, ${size.live} live, ${count(size.events)} events`);
    const sessions = await furnish(sandbox, size);
    const samples = { memory: [], agents: [] };
    let window: Workbench;
    let activations: () => number[];
    for (let round = 0; round < WINDOWS; round++) {
      if (window) await editor.close(window);
      window = await editor.open(sandbox.project);
      await window.expectRow('Claude Code');
      await window.toggleView('Harnesses');
      activations ??= timeActivations(sandbox);
      samples.memory.push(await openingMs(window, 'Memory', 'Task'));
      samples.agents.push(await openingMs(window, 'Agents', 'idle'));
    }
    const { node } = await race({ node: bareNodeIn(sandbox) }, 15);
    const [settled, busy] = [0, 1].map((turn) => median(activations().filter((_, at) => at % 2 === turn)));
    reportInStarts('activation, with loading its code', settled, node, 1);
    reportInStarts('that, while the opening window takes the cores', busy, node);
    report('Memory view, first opening in a window', median(samples.memory), 'ms', { atMost: AT_ONCE_MS });
    report('Agents view, first opening in a window', median(samples.agents), 'ms', { atMost: AT_ONCE_MS });
    report('search picker, from typing to its hits', await searchMs(window), 'ms', { atMost: AT_ONCE_MS });
    for (const view of ['Agents', 'Memory']) await window.toggleView(view);
    await measureTimeline(window);
    await whileAgentsWork(inHost, sessions);
  });
});

async function furnish(sandbox, { stored, live, events }) {
  sandbox.folder('home/.claude');
  sandbox.write(`${sandbox.paths.state}/activity.jsonl`, pastEvents(events, sandbox.project));
  await sandbox.json(['connect', 'claude-code']);
  const records = Array.from({ length: stored }, (_, n) =>
    sessionRecords(`s${n}`, `Task ${n}: ship build b${n}x`, releaseIn(`1.${n}.0`)),
  );
  await importRecords(sandbox, records.flat());
  const sessions = Array.from({ length: live }, (_, n) => sessionIn(sandbox, { id: `live-${n}` }));
  for (const session of sessions) await session.start();
  await sandbox.cli(['stop']);
  return sessions;
}

/**
 * Wraps the installed entry file, and gives a way to read how long each later window was held up by loading and activating
 * it. The editor's own figure also counts the extensions that load meanwhile. Every other window is first left to
 * settle, so that the cores are as idle as they are for the bare Node start.
 */
function timeActivations(sandbox) {
  const extensions = sandbox.folder('extensions');
  const ours = readdirSync(extensions).find((name) => name.startsWith('harness-hub.'));
  const [entry, real] = ['extension.cjs', 'real.cjs'].map((name) => join(extensions, ours, 'dist', name));
  const log = join(sandbox.root, 'activations');
  renameSync(entry, real);
  sandbox.write(log, '');
  sandbox.write(
    entry,
    `const fs = require('node:fs');
    const earlier = fs.readFileSync(${JSON.stringify(log)}, 'utf8').split('\\n').length - 1;
    if (earlier % 2 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${SETTLE_MS});
    let ms = 0;
    const timed = (work) => {
      const start = performance.now();
      const result = work();
      ms += performance.now() - start;
      return result;
    };
    const real = timed(() => require('./real.cjs'));
    exports.deactivate = real.deactivate;
    exports.activate = (context) => {
      const api = timed(() => real.activate(context));
      fs.appendFileSync(${JSON.stringify(log)}, ms + '\\n');
      return api;
    };`,
  );
  return () => sandbox.read(log).trim().split('\n').map(Number);
}

async function openingMs(window, view, text) {
  const ms = await untilShown(window.page, ROW, text, () => window.toggleView(view));
  await window.toggleView(view);
  return ms;
}

async function searchMs(window) {
  await window.run('Harness Hub: Search Memory');
  const input = window.page.getByPlaceholder("Search this project's");
  const times = [];
  for (let n = 0; n < 9; n++) {
    const firstHit = '.quick-input-list [data-index="0"]';
    times.push(await untilShown(window.page, firstHit, `b${n}x`, () => input.fill(`ship build b${n}x`)));
  }
  await window.page.keyboard.press('Escape');
  return median(times);
}

/** From a click or typing to the frame that has the text, by the page's own clock. */
async function untilShown(page, selector, text, act) {
  await page.evaluate(
    ([selector, text]) => {
      let start = 0;
      for (const kind of ['click', 'input'])
        addEventListener(kind, ({ timeStamp }) => (start ||= timeStamp), { capture: true, once: true });
      const isShown = () => [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text));
      globalThis.timing = new Promise((done) => {
        const look = () => (start && isShown() ? done(performance.now() - start) : requestAnimationFrame(look));
        look();
      });
    },
    [selector, text],
  );
  await act();
  return page.evaluate(() => globalThis.timing);
}

async function measureTimeline(window) {
  const timeline = new TimelinePage(window.page);
  await window.run('Harness Hub: Open Timeline');
  await expect.poll(() => timeline.lanes()).toContain('codex-old0');
  const { frames, draws } = await timeline.part('#plot').evaluate(zoomAndPan);
  const p95 = (times) => times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)];
  report(`timeline frame: median ${median(frames).toFixed(1)} ms, 95th percentile`, p95(frames), 'ms');
  report(`drawing, of that: median ${median(draws).toFixed(1)} ms, 95th percentile`, p95(draws), 'ms');
}

/** Runs in the timeline's page, and moves it on each of 240 frames. */
async function zoomAndPan(plot) {
  const request = window.requestAnimationFrame.bind(window);
  const [frames, draws] = [[], []];
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      const start = performance.now();
      draw(time);
      draws.push(performance.now() - start);
    });
  const zoom = { ctrlKey: true, clientX: plot.clientWidth / 2 };
  const moves = [{ ...zoom, deltaY: -6 }, { deltaX: 8 }, { deltaX: -8 }, { ...zoom, deltaY: 6 }];
  let last = await new Promise(request);
  for (let frame = 0; frame < 240; frame++) {
    plot.dispatchEvent(new WheelEvent('wheel', moves[Math.floor(frame / 60)]));
    const now = await new Promise(request);
    frames.push(now - last);
    last = now;
  }
  window.requestAnimationFrame = request;
  return { frames, draws };
}

/** What following the agents in all three views costs the other extensions. */
async function whileAgentsWork(inHost, sessions) {
  await inHost(async (require) => {
    const { monitorEventLoopDelay, performance } = require('node:perf_hooks');
    globalThis.watch = { delays: monitorEventLoopDelay({ resolution: 1 }), since: performance.eventLoopUtilization() };
    globalThis.watch.delays.enable();
  });
  for (let n = 0; n < HOOKS.count; n++)
    await Promise.all([sessions[n % sessions.length].shell(`make part${n}`), delay(HOOKS.everyMs)]);
  const { busy, longest } = await inHost(async (require) => ({
    busy: require('node:perf_hooks').performance.eventLoopUtilization(globalThis.watch.since).utilization,
    longest: globalThis.watch.delays.max / 1e6,
  }));
  report('extension host at 20 hooks a second, all views open: busy', 100 * busy, '%');
  report('its longest stall', longest, 'ms');
}
