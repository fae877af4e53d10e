// Rows that a plain one-prompt session never writes.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { outline } from '../history/transcripts';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { runLegacyTurn } from './harnesses/codexAppServer';
import { gemini } from './harnesses/gemini';
import { isChosen, useRig } from './rig';

async function imported({ sandbox }) {
  await sandbox.json(['import']);
  return sandbox.records();
}

test.runIf(isChosen(claudeCode))("Claude Code's slash commands and mid-turn prompts come in as typed", async () => {
  const rig = await useRig([claudeCode]);
  const { program, cwd, env } = rig.launchOf(claudeCode);
  const wait = 'until [ -e queued ]; do sleep 0.1; done';
  rig.sandbox.write('.claude/commands/ship.md', 'Ship release $ARGUMENTS');
  rig.script('Ship release', [claudeCode.shellCall(wait), 'Shipped.']);
  const args = ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose', '--allowedTools=Bash'];
  const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], timeout: 180_000 });
  const say = (content) =>
    child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
  const local = ['/cost', '/compact keep it short'];

  say('/ship v2');
  for await (const line of createInterface(child.stdout)) {
    const { type, message } = JSON.parse(line);
    if (message?.content[0]?.type === 'tool_use') {
      say('Also tag it');
      await expect.poll(() => transcriptsOf(rig), { timeout: 60_000 }).toContain('Also tag it');
      writeFileSync(join(cwd, 'queued'), '');
    }
    if (type === 'result' && local.length > 0) say(local.shift());
    else if (type === 'result') child.stdin.end();
  }

  expect(transcriptsOf(rig)).toContain('"isCompactSummary":true');
  const expected = ['prompt: /ship v2', `shell ${wait}`, 'prompt: Also tag it', 'answer: Shipped.'];
  expect((await imported(rig)).map(outline)).toEqual(expected);
});

function transcriptsOf({ sandbox }) {
  const folder = join(sandbox.home, '.claude/projects');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  return names.map((name) => readFileSync(join(folder, name), 'utf8')).join('');
}

test.runIf(isChosen(codex))("a rollout in Codex's older form gives each command's output and ending", async () => {
  const rig = await useRig([codex]);
  rig.script('Build it', [codex.shellCall('echo hi'), codex.shellCall('exit 3'), 'Built.']);

  await runLegacyTurn(rig.launchOf(codex), 'Build it');

  const texts = (await imported(rig)).map(({ text }) => text);
  expect(texts).toEqual(['Build it', 'Bash echo hi\nhi', 'Bash exit 3 (failed)', 'Built.']);
});

test.runIf(isChosen(gemini))("a stop that another program's hook held in Gemini CLI adds no prompt", async () => {
  const rig = await useRig([gemini]);
  const command = `test -e held || { touch held; echo '{"decision":"block","reason":"Run the tests."}'; }`;
  const hooks = { AfterAgent: [{ hooks: [{ type: 'command', command }] }] };
  const settings = JSON.parse(rig.sandbox.read('.gemini/settings.json'));
  rig.sandbox.write('.gemini/settings.json', JSON.stringify({ ...settings, hooks }));

  await rig.run(gemini, 'Build it', ['Built.']);

  expect((await imported(rig)).map(outline)).toEqual(['prompt: Build it', 'answer: Built.', 'answer: Built.']);
});
