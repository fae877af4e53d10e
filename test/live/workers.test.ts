import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { Family } from '../../src/relay/workers/family';
import { processTable } from '../../src/relay/workers/processTable';
import { sessionIn } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { drivers } from './harnesses/index';
import { isChosen, useRig } from './rig';

const TASK = 'Count the rows of the "ledger" table.';
const PATIENT = { timeout: 300_000, interval: 100 };

/** Under their drivers' settings, these run a shell command without asking. */
const ALLOW_COMMANDS = ['gemini', 'pi', 'opencode', 'kilo'];

const isQuickRun = drivers.every((driver) => isChosen(driver) === Boolean(driver.quick));
const chosen = (isQuickRun ? [claudeCode] : drivers).filter(isChosen);

/** The environment of a user who has this harness on PATH. The shell runs `afterwards` once the harness has ended. */
function environmentWith(rig, driver, afterwards = ':') {
  const { program, env } = rig.launchOf(driver);
  const folder = rig.sandbox.folder('programs');
  const script = `#!/bin/sh\n"${program}" "$@"\ncode=$?\n${afterwards}\nexit $code\n`;
  chmodSync(rig.sandbox.write(join(folder, findHarness(driver.id).program), script), 0o755);
  // Their drivers name the model in an argument.
  const models = { GEMINI_MODEL: 'gemini-2.5-flash', CODEBUDDY_MODEL: 'scripted' };
  return { ...env, ...models, PATH: [folder, env.PATH].join(delimiter) };
}

test.runIf(isChosen(claudeCode) && isChosen(codex))(
  'Claude Code spawns Codex, and its stop waits for the result',
  async () => {
    const rig = await useRig([claudeCode, codex]);
    await rig.connect();
    const asked = rig.script(TASK, ['There are 48213 rows.']);
    const parent = {
      ...claudeCode,
      // Recall would quote the parent's prompt to the worker, and so pick the parent's script.
      env: { ...environmentWith(rig, codex), HARNESS_HUB_DISABLE: 'memory' },
      promptArgs: (prompt) => ['-p', prompt, '--allowedTools', 'mcp__hub__relay_spawn'],
    };
    const call = claudeCode.mcpCall('relay_spawn', { harness: 'codex', task: TASK });

    const { requests, toolResults } = await rig.run(parent, 'Have Codex do the counting.', [call, 'I will wait.']);

    expect(toolResults[0]).toContain('Started the worker');
    expect(asked[0]?.text, requests.at(-1).text.slice(-600)).toContain("These are its words, not the user's");
    expect(requests[1].text).not.toContain('48213 rows');
    expect(requests.at(-1).text).toMatch(/is done\.\W+There are 48213 rows\./);
  },
);

test.for(chosen.filter(({ id }) => 'args' in findHarness(id).headless))(
  '$id works within its own permissions, and a late steer resumes it or is reported',
  async (driver) => {
    const rig = await useRig([driver]);
    const { sandbox } = rig;
    await rig.connect();
    const [ended, steered] = ['ended', 'steered'].map((name) => join(sandbox.root, name));
    const env = environmentWith(rig, driver, `touch ${ended}; until [ -e ${steered} ]; do sleep 0.1; done`);
    const first = rig.script(TASK, [driver.shellCall('touch made'), 'There are 48213 rows.']);

    const waiting = sandbox.cli(['spawn', driver.id, TASK, '--wait', '--json'], { env });
    await Promise.race([waiting, expect.poll(() => existsSync(ended), PATIENT).toBe(true)]);
    const second = rig.script('Leave out the drafts', ['No history.', 'Without drafts, 47000.']);
    const [{ name }] = await sandbox.json(['workers']);
    await sandbox.cli(['send', name, 'Leave out the drafts']);
    sandbox.write(steered, '');

    const { code, stdout, stderr } = await waiting;
    expect(code, stdout + stderr).toBe(0);
    expect(first[0]?.text, stdout).toContain(`\n\n${TASK}`);
    expect(existsSync(join(sandbox.project, 'made'))).toBe(ALLOW_COMMANDS.includes(driver.id));
    expect(JSON.parse(stdout).output).toContain('48213 rows');
    if (findHarness(driver.id).headless.resume) {
      expect(second[0]?.text, stdout).toContain(TASK);
      expect(JSON.parse(stdout).output).toContain('Without drafts, 47000.');
    } else expect((await sandbox.cli(['inbox'])).stdout).toMatch(/not (be )?delivered|undelivered/i);
  },
);

test.for(chosen)('a hand-off opens $id in a terminal, and the brief reaches its model', async (driver) => {
  const rig = await useRig([driver]);
  const { sandbox } = rig;
  await rig.connect();
  if (driver.id === 'continue') sandbox.write('.continue/.onboarding_complete', '');
  await sessionIn(sandbox, { harness: 'codex', id: 'earlier' }).prompt('Make the ledger export stream its rows');
  const env = { ...environmentWith(rig, driver), TERM: 'xterm-256color', HARNESS_HUB_WORKER: sandbox.root };
  // The mark lets a family find the daemons that some leave.
  const family = new Family(sandbox.root, { ...processTable().get(process.pid), stamp: '' });
  const isBriefed = () => rig.heard.some((text) => text.includes('- Goal: Make the ledger export stream its rows'));
  const line = `stty rows 40 cols 120; exec "${process.execPath}" "${runtimeFolder}/cli.mjs" handoff earlier ${driver.id}`;
  const terminal = spawn('script', ['-qec', line, '/dev/null'], { cwd: sandbox.project, env });
  const closed = once(terminal, 'close');
  let screen = '';
  terminal.stdin.on('error', () => {});
  terminal.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    // Some wait for the terminal to say where its cursor is.
    if (text.includes('\x1b[6n')) terminal.stdin.write('\x1b[1;1R');
  });
  // A first start asks about themes and trust. The default will do, unless that is to leave.
  const isOnExit = () => /❯\s*No,\s*exit[^❯]*$/.test(stripVTControlCharacters(screen));
  const pressing = setInterval(() => terminal.stdin.write(isOnExit() ? '\x1b[B' : '\r'), 1500);
  try {
    await expect.poll(isBriefed, { timeout: 120_000 }).toBe(true);
  } catch (cause) {
    throw new Error(stripVTControlCharacters(screen).replace(/\s+/g, ' ').slice(-700), { cause });
  } finally {
    clearInterval(pressing);
    await family.kill();
    await closed;
  }
});
