import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function elapsedMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work, in ms. They take turns, so that a busy moment slows all alike. */
export async function race(contenders, rounds) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -3; round < rounds; round++) {
    for (const [name, work] of Object.entries(contenders)) {
      const ms = await elapsedMs(() => work(Math.abs(round)));
      if (round >= 0) times[name].push(ms);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, samples]) => [name, median(samples)]));
}

/** Runs a program in the sandbox to its end, and returns what it printed. */
export function runIn(sandbox, [program, ...args], input = '') {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: sandbox.project,
    env: sandbox.env,
    input,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} exited with ${status}: ${stderr}`);
  return stdout;
}

export const bareNodeIn = (sandbox) => () => runIn(sandbox, [process.execPath, '-e', '0']);

/** The command line that connecting wrote for one of Claude Code's events. */
export function configuredHook(sandbox, event) {
  const { hooks } = JSON.parse(sandbox.read('.claude/settings.json'));
  return ['/bin/sh', '-c', hooks[event].at(-1).hooks[0].command];
}

/** A process's resident memory now, and the most that it has had. */
export function residentMegabytes(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = (name) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1]) / 1024;
  return { now: field('VmRSS'), peak: field('VmHWM') };
}

const rounded = (value) => `${Number(value.toPrecision(3))}`;

/** Prints a figure, beside its goal if it has one. */
export function report(what, value, unit, { atLeast = undefined, atMost = undefined } = {}) {
  const goal = atLeast ?? atMost;
  const isMet = atLeast === undefined ? value <= atMost : value >= atLeast;
  const verdict = goal === undefined ? '' : `  goal ${atLeast ? '≥' : '≤'} ${goal}: ${isMet ? 'met' : 'MISSED'}`;
  console.log(`  ${what.padEnd(58)} ${rounded(value).padStart(8)} ${unit}${verdict}`);
}

/** Prints a time with its size in bare Node starts, which carries over from machine to machine. */
export function reportInStarts(what, ms, bareNodeMs, atMost?) {
  report(`${what} (${rounded(ms)} ms)`, ms / bareNodeMs, 'Node starts', { atMost });
}
