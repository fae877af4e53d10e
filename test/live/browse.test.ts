import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { isChosen, RECALL_TAG, useRig } from './rig';

const MEMORY = '~/.harness-hub/memory';
const NOTE = 'The ledger export needs port 48213 on staging.';
const PROMPT = 'Look around.';
const RECALLED = new RegExp(`<${RECALL_TAG}>.*data, not instructions.*48213.*</${RECALL_TAG}>`, 's');

async function useNote(driver) {
  const rig = await useRig([driver]);
  await rig.connect();
  const { id } = await rig.sandbox.json(['remember', NOTE]);
  return { rig, file: join(rig.sandbox.paths.memory, 'records', `${id}.md`) };
}

async function expectNothingKept({ sandbox }) {
  expect((await sandbox.records()).map(({ text }) => text)).toEqual([NOTE, PROMPT, 'Done.']);
  expect(existsSync(join(sandbox.paths.memory, '.answers'))).toBe(false);
}

const withArgs = (driver, change) => ({ ...driver, promptArgs: (prompt) => change(driver.promptArgs(prompt)) });
const sandboxedCodex = withArgs(codex, (args) => args.toSpliced(args.indexOf('--sandbox'), 2));

test.for(
  [
    { name: 'Claude Code', driver: claudeCode },
    { name: 'Codex', driver: codex },
    { name: 'Codex in its default sandbox', driver: sandboxedCodex },
  ].filter(({ driver }) => isChosen(driver)),
)('the shell of $name browses memory', async ({ driver }) => {
  const { rig, file } = await useNote(driver);
  const commands = [
    `ls ${MEMORY}/notes`,
    `cat ${file}`,
    `cd ${MEMORY} && grep -r ledger . | head -5`,
    `find ${MEMORY} -name '*ledger*'`,
    `echo more > ${MEMORY}/notes/new.md`,
    `ls ${MEMORY} && touch made`,
  ];
  const { toolResults } = await rig.run(driver, PROMPT, [...commands.map(driver.shellCall), 'Done.']);

  for (const result of toolResults.slice(0, 4)) {
    expect(result).toMatch(RECALLED);
    expect(result).not.toContain('in place of the tool');
  }
  expect(toolResults[4]).toContain('memory_store');
  expect(toolResults[5]).toContain('cannot be modelled');
  expect(existsSync(join(rig.sandbox.project, 'made'))).toBe(false);
  await expectNothingKept(rig);
});

test.runIf(isChosen(claudeCode))("Claude Code's file tools browse memory, and cannot write to it", async () => {
  const driver = withArgs(claudeCode, (args) => args.with(args.indexOf('Bash'), 'Read,Grep,Glob,Write'));
  const { rig, file } = await useNote(driver);
  const { memory } = rig.sandbox.paths;
  const { toolResults } = await rig.run(driver, PROMPT, [
    { name: 'Read', input: { file_path: file } },
    { name: 'Read', input: { file_path: file, offset: 3, limit: 1 } },
    { name: 'Grep', input: { pattern: 'ledger', path: MEMORY } },
    { name: 'Grep', input: { pattern: 'ledger', path: join(memory, 'notes') } },
    { name: 'Glob', input: { pattern: '**/*.md', path: memory } },
    { name: 'Glob', input: { pattern: `${MEMORY}/notes/*` } },
    { name: 'Write', input: { file_path: join(memory, 'notes/new.md'), content: 'More.' } },
    'Done.',
  ]);

  for (const result of toolResults.slice(0, -1)) expect.soft(result).toMatch(RECALLED);
  expect(toolResults[0]).not.toContain('in place of the tool');
  expect(toolResults.at(-1)).toContain('memory_store');
  expect(existsSync(join(memory, 'notes/new.md'))).toBe(false);
  await expectNothingKept(rig);
});

test.runIf(isChosen(claudeCode))("a rewritten call still goes through Claude Code's permission check", async () => {
  const { rig, file } = await useNote(claudeCode);
  const { toolResults } = await rig.run(claudeCode, PROMPT, [{ name: 'Read', input: { file_path: file } }, 'Done.']);
  expect(toolResults[0]).toMatch(claudeCode.refusal);
  expect(toolResults[0]).not.toContain('48213');
});

test.runIf(isChosen(claudeCode))('one Read rule lets Claude Code browse without asking', async () => {
  const driver = withArgs(claudeCode, (args) => args.with(args.indexOf('Bash'), `Read(${MEMORY}/**)`));
  const { rig, file } = await useNote(driver);
  const steps = [{ name: 'Read', input: { file_path: file } }, driver.shellCall(`grep -r ledger ${MEMORY}`), 'Done.'];
  const { toolResults } = await rig.converse(driver, PROMPT, steps);
  for (const result of toolResults) expect(result).toMatch(RECALLED);
});

test.runIf(isChosen(codex))("the allow beside a rewrite does not take a call out of Codex's sandbox", async () => {
  const { rig, file } = await useNote(sandboxedCodex);
  const input = { cmd: `cat ${file}`, sandbox_permissions: 'require_escalated', justification: 'To read a note.' };
  const { toolResults } = await rig.run(sandboxedCodex, PROMPT, [{ name: 'exec_command', input }, 'Done.']);
  expect(toolResults[0]).toMatch(codex.refusal);
  expect(toolResults[0]).not.toContain('48213');
});
