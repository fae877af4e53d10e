// Another program's hook holds a stop, and the harness submits its reason as if the user had typed it.
import { expect, test } from 'vitest';
import { outline } from '../history/transcripts';
import { copilot } from './harnesses/copilot';
import { gemini } from './harnesses/gemini';
import { isChosen, useRig } from './rig';
import { inTerminal } from './terminal';

const HOLDS_ONCE = `test -e held || { touch held; echo '{"decision":"block","reason":"Run the tests."}'; }`;
const HELD_TURN = ['prompt: Build it', 'answer: Built.', 'answer: Built.'];
const PATIENCE = { timeout: 120_000, interval: 500 };

const captured = async ({ sandbox }) => (await sandbox.records()).map(outline);

test.runIf(isChosen(copilot))('Copilot CLI captures no prompt for it', async () => {
  const rig = await useRig([copilot]);
  const hooks = { agentStop: [{ type: 'command', bash: HOLDS_ONCE }] };
  rig.sandbox.write('.copilot/hooks/other.json', JSON.stringify({ version: 1, hooks }));
  await rig.connect();

  await rig.run(copilot, 'Build it', ['Built.']);

  expect(await captured(rig)).toEqual(HELD_TURN);
});

test.runIf(isChosen(gemini))('Gemini CLI captures no prompt for it, until the user types the same', async () => {
  const rig = await useRig([gemini]);
  const hooks = { AfterAgent: [{ hooks: [{ type: 'command', command: HOLDS_ONCE }] }] };
  const settings = JSON.parse(rig.sandbox.read('.gemini/settings.json'));
  rig.sandbox.write('.gemini/settings.json', JSON.stringify({ ...settings, hooks }));
  await rig.connect();
  rig.script('Build it', ['Built.']);

  const terminal = inTerminal(
    { ...gemini, terminalArgs: ['-m', 'gemini-2.5-flash'] },
    rig.launchOf(gemini),
    'Build it',
  );
  await expect.poll(() => captured(rig), PATIENCE).toEqual(HELD_TURN);

  terminal.type('Run the tests.');
  // A return that comes straight after other keys is taken for part of a paste.
  const afterReturn = () => terminal.type('\r') && captured(rig);
  await expect.poll(afterReturn, PATIENCE).toEqual([...HELD_TURN, 'prompt: Run the tests.', 'answer: Built.']);
});
