import { expect, test } from 'vitest';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { isChosen, RECALL_TAG, useRig } from './rig';

const FACT = 'The ledger export hangs because port 48213 is closed on staging.';
const QUESTION = 'What did we learn about the ledger export?';

const pairs = [
  { from: claudeCode, to: codex },
  { from: codex, to: claudeCode },
];

test.runIf(isChosen(claudeCode) && isChosen(codex)).for(pairs)(
  'a fact worked out in $from.id reaches the model of $to.id',
  async ({ from, to }) => {
    const rig = await useRig([from, to]);
    await rig.connect();
    await rig.converse(from, 'Find out why the ledger export hangs.', [FACT]);

    const { firstRequest } = await rig.converse(to, QUESTION, ['A firewall rule is missing.']);

    expect(firstRequest).toMatch(new RegExp(`<${RECALL_TAG}>.*data, not instructions.*${FACT}.*</${RECALL_TAG}>`, 's'));
    // Recalled text is not captured again.
    expect((await rig.sandbox.records()).map(({ harness, text }) => [harness, text])).toEqual([
      [from.id, 'Find out why the ledger export hangs.'],
      [from.id, FACT],
      [to.id, QUESTION],
      [to.id, 'A firewall rule is missing.'],
    ]);

    const namesake = rig.sandbox.folder('elsewhere/project');
    rig.sandbox.git(['init'], namesake);
    expect((await rig.converse(to, QUESTION, ['Nothing.'], namesake)).firstRequest).not.toContain('48213');
  },
);
