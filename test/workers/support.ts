import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { clientOf, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { standIn } from '../support/standIns';

export const PATIENT = { timeout: 30_000, interval: 50 };

/**
 * A sandbox whose `claude` runs `body` as an async function. That has the `prompt`, the number of its `run`, and the
 * means to fire a hook, start the command, leave a note for the test and wait for one.
 */
export function useWorkers(body: string, settings?: object) {
  const sandbox = useInstalled();
  const notes = sandbox.folder('notes');
  if (settings) sandbox.write(sandbox.paths.settings, JSON.stringify(settings));
  const places = { notes, hook: join(sandbox.paths.bin, 'hook'), cliFile: join(runtimeFolder, 'cli.mjs') };
  const starts = standIn(
    sandbox,
    'claude',
    `const fs = require('node:fs'), { spawn, spawnSync } = require('node:child_process');
    const { notes, hook, cliFile } = ${JSON.stringify(places)};
    const prompt = fs.readFileSync(0, 'utf8'), args = process.argv.slice(2);
    const run = fs.readFileSync(__filename.replace(/cjs$/, 'starts')).length;
    const note = (name, value) => { fs.writeFileSync(notes + '/new', JSON.stringify(value)); fs.renameSync(notes + '/new', notes + '/' + name); };
    const until = async (name) => { while (!fs.existsSync(notes + '/' + name)) await new Promise((go) => setTimeout(go, 20)); };
    const fire = (event, fields) => spawnSync(hook, ['claude-code', event, '--managed-by=harness-hub'], {
      input: JSON.stringify({ session_id: 'worker-session', cwd: process.cwd(), hook_event_name: event, ...fields }) });
    const cli = (words, env) => spawnSync(process.execPath, [cliFile, ...words], { env, encoding: 'utf8' });
    (async () => { ${body} })();`,
  );
  const caller = { kind: 'user', folder: sandbox.project } as const;
  const workers = () => clientOf(sandbox).call('workers', { caller });
  onTestFinished(async () => {
    for (const { name, status } of await workers()) if (status === 'running') await sandbox.cli(['cancel', name]);
  });
  const messages = () => clientOf(sandbox).call('messages', { caller, limit: 100 });
  const results = async () => (await messages()).filter(({ kind }) => kind === 'result');
  return {
    sandbox,
    starts,
    workers,
    messages,
    results,
    spawn: (task, ...options) => sandbox.json(['spawn', 'claude-code', task, ...options]),
    events: (kind) => clientOf(sandbox).call('events', { caller, limit: 100, kind }),
    allow: (name) => sandbox.write(join(notes, name), ''),
    async noted(name) {
      await expect.poll(() => existsSync(join(notes, name)), PATIENT).toBe(true);
      return JSON.parse(sandbox.read(join(notes, name)));
    },
    /** The text of the only result, once there is one. */
    async result() {
      await expect.poll(results, PATIENT).toHaveLength(1);
      return (await results())[0].text;
    },
  };
}
