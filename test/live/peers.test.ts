import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { expectToldOnce, userOf } from './mail';
import { isChosen, useRig } from './rig';

const PATIENCE = { timeout: 60_000, interval: 100 };
const QUESTION = 'Which port does staging use?';
const REPLY = 'Staging uses 48213.';

const editingClaude = {
  ...claudeCode,
  promptArgs: (prompt) => [...claudeCode.promptArgs(prompt), '--allowedTools', 'Write'],
};
const claudeWrites = (file_path) => ({ name: 'Write', input: { file_path, content: 'One.\n' } });
const codexWrites = (file) => ({
  name: 'apply_patch',
  input: `*** Begin Patch\n*** Add File: ${file}\n+Two.\n*** End Patch\n`,
});

test.runIf(isChosen(claudeCode) && isChosen(codex))(
  "Claude Code asks Codex and is answered with no permission prompt, and each is warned of the other's edit",
  async () => {
    const rig = await useRig([claudeCode, codex]);
    await rig.connect();
    const user = userOf(rig.sandbox);
    const nameOf = async (driver) => (await user.sessionOf(driver)).name;
    const [dock, yard] = ['dock.txt', 'yard.txt'].map((name) => join(rig.sandbox.project, name));
    const request = () => vi.waitUntil(async () => (await user.messages())[0], PATIENCE);
    let warnedClaude = false;

    const [asker, answerer] = await Promise.all([
      rig.converse(editingClaude, 'Find the port.', [
        claudeWrites(dock),
        async () => {
          await vi.waitUntil(() => existsSync(yard), PATIENCE);
          return claudeCode.mcpCall('relay_ask', { to: await nameOf(codex), text: QUESTION });
        },
        { name: 'Read', input: { file_path: yard } },
        claudeWrites(yard),
        () => {
          warnedClaude = true;
          return 'Found.';
        },
      ]),
      rig.converse(codex, 'Tidy the yard.', [
        codexWrites('yard.txt'),
        () => request().then(() => codexWrites('dock.txt')),
        async () => codex.mcpCall('relay_reply', { id: (await request()).id, text: REPLY }),
        // Only a live session's edits count.
        () => vi.waitUntil(() => warnedClaude && 'Tidied.', PATIENCE),
      ]),
    ]);

    const [claudeName, codexName] = [await nameOf(claudeCode), await nameOf(codex)];
    const [claudeRead, codexRead] = [asker, answerer].map(({ requests }) => requests.at(-1).text);
    expectToldOnce(codexRead, QUESTION, claudeName);
    expectToldOnce(claudeRead, REPLY, codexName);
    expect.soft(asker.toolResults[1]).toContain(REPLY);
    expect.soft((await user.messages()).map(({ state }) => state)).toEqual(['answered', 'delivered']);
    const warnings = (text, ...words) => text.split('\n').filter((line) => words.every((word) => line.includes(word)));
    expect.soft(warnings(claudeRead, codexName, 'yard.txt')).toHaveLength(1);
    expect.soft(warnings(codexRead, claudeName, 'dock.txt')).toHaveLength(1);
  },
);
