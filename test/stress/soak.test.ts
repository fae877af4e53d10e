import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { answerWithoutHub } from '../../src/hookServer/hooks/withoutHub';
import { PATIENCE_SECONDS } from '../../src/shims/hookHeader';
import { sendAsUser } from '../relay/support';
import { clientOf, launch, useInstalled } from '../support/hooks';
import { megabytesOf, requestOf } from './support';

const EVENTS = inject('soakEvents');
const SESSIONS = Array.from({ length: 32 }, (_, at) => `session-${at}`);
const KILLS = Math.ceil(EVENTS / 1000);
/** One hub serves the rest, since a kill would hide a leak. */
const KILLS_END_AT = 0.6 * EVENTS;
const EVERY = { launcher: 101, message: 53 };

function eventOf(number) {
  const text = `event-${number} changes module${number % 97} because check${number % 89} failed`;
  if (number % 10 === 0) return ['UserPromptSubmit', { prompt: text }];
  if (number % 10 === 9) return ['Stop', { last_assistant_message: text }];
  return ['PostToolUse', { tool_name: 'Bash', tool_input: { command: 'make' }, tool_response: { stdout: text } }];
}

function processesOf(sandbox) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(sandbox.root);
    } catch {
      return false;
    }
  });
}

/** The numbers that are not there exactly once. */
function faultsIn(found, expected) {
  const counts = new Map(expected.map((number) => [number, 0]));
  for (const number of found) counts.set(number, counts.get(number) + 1);
  const having = (isFault) => [...counts].flatMap(([number, count]) => (isFault(count) ? number : []));
  return { lost: having((count) => count === 0), doubled: having((count) => count > 1) };
}

const numbersIn = (text, word) => [...text.matchAll(new RegExp(`${word}-(\\d+)`, 'g'))].map(([, number]) => +number);

test(`${EVENTS} events and ${KILLS} kills lose and double nothing, and the hub levels off`, {
  timeout: 1_800_000,
}, async () => {
  const sandbox = useInstalled();
  const client = clientOf(sandbox);
  const [sent, heard, samples] = [[], [], []];
  const tally = { events: 0, kills: 0, spooled: 0, launched: 0 };

  const replyTo = async (event, payload, throughLauncher) => {
    if (throughLauncher) {
      tally.launched++;
      const { code, stdout } = await launch(sandbox, 'claude-code', event, payload);
      expect(code).toBe(0);
      return stdout;
    }
    const request = requestOf(event, payload);
    const answer = await client.deliver(request, PATIENCE_SECONDS * 1000);
    if (answer.kind === 'ok') return answer.text;
    tally.spooled++;
    return answerWithoutHub(sandbox.machine, request);
  };
  const fire = async (session, event, fields, throughLauncher = false) => {
    const payload = JSON.stringify({ session_id: session, cwd: sandbox.project, ...fields });
    heard.push(...numbersIn(await replyTo(event, payload, throughLauncher), 'mail'));
  };
  const work = async (session) => {
    while (tally.events < EVENTS) {
      const number = tally.events++;
      if (number % 10_000 === 0) console.log(JSON.stringify(tally));
      await fire(session, ...eventOf(number), number % EVERY.launcher === 0);
      if (number % EVERY.message !== 0) continue;
      await sendAsUser(sandbox, SESSIONS[number % SESSIONS.length], `mail-${number}`);
      sent.push(number);
    }
  };
  const hubAt = async (events) => {
    while (tally.events < events) await delay(2);
    return (await client.call('status', {})).pid;
  };
  const disturb = async () => {
    const moments = fc.sample(fc.noBias(fc.integer({ min: 1, max: KILLS_END_AT })), KILLS).sort((a, b) => a - b);
    let killed = 0;
    for (const moment of moments) {
      let pid = await hubAt(moment);
      while (pid === killed) pid = await hubAt(moment);
      // Without this, each kill would follow an answer.
      await delay(moment % 20);
      process.kill(pid, 'SIGKILL');
      [killed, tally.kills] = [pid, tally.kills + 1];
    }
    for (let step = 1; step <= 20; step++) {
      const pid = await hubAt(KILLS_END_AT + ((EVENTS - KILLS_END_AT) * step) / 20);
      samples.push({ pid, megabytes: megabytesOf(pid, 'VmRSS'), handles: readdirSync(`/proc/${pid}/fd`).length });
    }
  };

  await client.call('status', {});
  for (const session of SESSIONS) await fire(session, 'SessionStart', { source: 'startup' });
  await Promise.all([disturb(), ...SESSIONS.map(work)]);
  for (let before = -1; before < heard.length; ) {
    before = heard.length;
    for (const session of SESSIONS) await fire(session, 'UserPromptSubmit', { prompt: 'anything else?' });
  }
  const stored = (await sandbox.records()).flatMap(({ text }) => numbersIn(text, 'event'));
  const series = (name) => samples.map((sample) => sample[name]);
  console.log(
    JSON.stringify({ ...tally, messages: sent.length, megabytes: series('megabytes'), handles: series('handles') }),
  );

  const none = { lost: [], doubled: [] };
  expect.soft(faultsIn(stored, [...Array(EVENTS).keys()])).toEqual(none);
  expect.soft(faultsIn(heard, sent)).toEqual(none);
  expect(new Set(series('pid')).size).toBe(1);
  // The lowest of several, since a snapshot takes memory for a moment.
  const growthOf = (name) => Math.min(...series(name).slice(15)) - Math.min(...series(name).slice(5, 10));
  expect(growthOf('megabytes')).toBeLessThan(50);
  expect(growthOf('handles')).toBeLessThan(SESSIONS.length);
  await expect.poll(() => processesOf(sandbox)).toEqual([`${samples[0].pid}`]);
  expect(readdirSync(`/proc/${samples[0].pid}/fd`).length).toBeLessThan(50);
});
