// What the real hub's relay must do in a real harness.
import { join } from 'node:path';
import { expect } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { clientOf } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import type { Driver } from './driver';
import type { Step } from './model/wire';

const MID_TURN = 'marker-mail-mid-turn';
const AT_STOP = 'marker-mail-at-stop';
const FROM_SHELL = 'marker-mail-from-shell';

/** The user's side of the relay, in the sandbox's project. */
export function userOf(sandbox) {
  const client = clientOf(sandbox);
  const caller = { kind: 'user', folder: sandbox.project } as const;
  const sessionOf = async ({ id }: Driver) =>
    (await client.call('liveSessions', { caller })).find(({ harness }) => harness === id);
  return {
    sessionOf,
    send: async (driver: Driver, text: string) =>
      client.call('send', { caller, to: (await sessionOf(driver)).name, text }),
    messages: () => client.call('messages', { caller, limit: 50 }),
  };
}

/** The model was sent `word` once, and the frame around it names the sender. */
export function expectToldOnce(modelText: string, word: string, sender: string) {
  const [before, ...rest] = modelText.split(word);
  expect.soft(rest.length, `how often the model is told ${word}`).toBe(1);
  const frame = before.slice(before.lastIndexOf('harness-hub-message'));
  expect.soft(frame).toContain(sender === 'user' ? 'From the user to you' : `From the agent ${sender} `);
}

export function sendsFromShell(driver: Driver) {
  return driver.shellCall(`'${process.execPath}' '${join(runtimeFolder, 'cli.mjs')}' send user ${FROM_SHELL}`);
}

/**
 * A step in which the agent writes from its shell while the user writes to it, a last step during which the user writes
 * again, and the check for after the session.
 */
export function mailSteps(sandbox, driver: Driver, answer: string) {
  const { dialect } = findHarness(driver.id);
  const points = Object.entries(dialect.points).filter(([name]) => !driver.provenElsewhere?.includes(name));
  const canHold = points.some(([, { can }]) => can.includes('hold'));
  const user = userOf(sandbox);
  const sent = new Set<string>();
  /** False when the model is asked for the same step again. */
  const sendOnce = async (text: string) => !sent.has(text) && sent.add(text) && Boolean(await user.send(driver, text));

  const midTurn: Step = async () => {
    await sendOnce(MID_TURN);
    return sendsFromShell(driver);
  };
  const last: Step = async () => (!canHold || (await sendOnce(AT_STOP)) ? answer : 'I have read marker-mail.');

  async function check(requests: { text: string }[]) {
    const toAgent = canHold ? [MID_TURN, AT_STOP] : [MID_TURN];
    for (const word of toAgent) expectToldOnce(requests.at(-1).text, word, 'user');
    const beforeStop = requests.findLast(({ text }) => !text.includes(AT_STOP));
    expect.soft(beforeStop.text.includes(MID_TURN), 'the first message came before the stop').toBe(true);
    const { name } = await user.sessionOf(driver);
    const messages = (await user.messages()).map(({ text, from, state }) => [text, from.name, state]);
    expect
      .soft(messages.sort())
      .toEqual([...toAgent.map((text) => [text, 'user', 'delivered']), [FROM_SHELL, name, 'queued']].sort());
  }
  return { midTurn, last, check };
}
