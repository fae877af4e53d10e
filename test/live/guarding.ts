// What the real hub's guard must do in a real harness. The commands only make empty files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { HubClient } from '../../src/hookServer/client';
import { PATIENCE_SECONDS } from '../../src/shims/hookHeader';
import { runtimeFolder } from '../support/sandbox';
import type { Driver } from './driver';

const REASON = 'Markers confuse the forklift.';
const RULES = [
  { id: 'no-marker', command: 'touch marker-denied*', verdict: 'deny', reason: REASON },
  { id: 'ask-marker', command: 'touch marker-asked*', verdict: 'ask', reason: 'Someone should look first.' },
];

/** Two steps for a session, one denied and one asked about, and the check for after it. `name` tells sessions apart. */
export function guardedSteps(sandbox, driver: Driver, name: string) {
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: RULES } }));
  const [denied, asked] = [`marker-denied-${name}`, `marker-asked-${name}`];
  return {
    steps: [denied, asked].map((file) => driver.shellCall(`touch ${file}`)),
    check(toolResults: string[], { isApproved = false } = {}) {
      const made = [denied, asked].filter((file) => existsSync(join(sandbox.project, file)));
      expect.soft(made, toolResults.join('\n')).toEqual(isApproved ? [asked] : []);
      expect.soft(toolResults.at(-2)).toContain(REASON);
      const decisions = sandbox.read(sandbox.paths.audit).split('\n');
      expect
        .soft(
          decisions.filter((line) => line.includes(asked)),
          'decisions on the second',
        )
        .toHaveLength(1);
    },
  };
}

/** Whether a record or a line of output is about one of those steps, or the relay's. Harnesses differ in which they report. */
export function isAboutMarker(text: string) {
  return /marker-(?:denied|asked|mail)|(?:no|ask)-marker/.test(text);
}

/** Stands in for an editor whose user allows each call, later than a hook would wait unless it was told to. */
export async function approveSlowly(sandbox) {
  const client = new HubClient(sandbox.machine, runtimeFolder);
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  async function onEvent({ kind, id }) {
    if (kind !== 'approval') return;
    await pause(PATIENCE_SECONDS * 1000 + 500);
    await client.call('answer', { id, answer: 'once' });
  }
  await client.call('questions', {});
  const scope = { caller: { kind: 'user', folder: sandbox.project }, showsQuestions: true };
  await new Promise((onConnect, fail) => client.follow(scope, { onEvent, onConnect }, closing.signal).catch(fail));
}
