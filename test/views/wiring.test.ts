import { expect, onTestFinished, test } from 'vitest';
import { Wiring } from '../../src/views/wiring/wiring';
import { useSandbox } from '../support/useSandbox';

const THREAD = `const { parentPort } = require('node:worker_threads');
parentPort.on('message', ({ id, name }) => {
  if (name === 'survey') throw new Error('Out of luck');
  parentPort.postMessage([id, { result: [] }]);
});`;

test('a thread that crashes fails the calls that it had, and no later one', async () => {
  const wiring = new Wiring(useSandbox().write('thread.cjs', THREAD), '');
  onTestFinished(() => wiring.dispose());
  const outcomes = await Promise.allSettled([wiring.call('survey', []), wiring.call('drafts')]);
  expect(outcomes).toMatchObject([{ reason: { message: 'Out of luck' } }, { reason: { message: 'Out of luck' } }]);
  expect(await wiring.call('drafts')).toEqual([]);
});
