// The hub's entry point: a worker thread of an editor window, or a process of its own when none is open.
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../core/errors';
import { openLog } from '../core/log';
import { thisMachine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { contend, standBy } from './ownership/contend';

/** Clients start another when this one exits, so it lingers rather than have them start one after another. */
const LINGER_MS = 500;

const machine = thisMachine();
const ending = new AbortController();
const candidacy = { machine, runtimeFolder: fileURLToPath(new URL('.', import.meta.url)), signal: ending.signal };

process.on('uncaughtExceptionMonitor', (error) => openLog(hubPaths(machine), 'hub')(`Failed: ${messageOf(error)}`));

if (parentPort) {
  parentPort.once('message', () => ending.abort());
  await standBy({ ...candidacy, host: 'editor' });
} else {
  // sql.js runs for under a second at a time, so optimizing it costs more time and memory than it saves.
  setFlagsFromString('--liftoff-only');
  process.once('SIGTERM', () => ending.abort());
  for (let tries = 0; tries < 10; tries++) {
    const result = await contend({ ...candidacy, host: 'headless', exitWhenIdle: true });
    if (result === 'elsewhere') await delay(LINGER_MS);
    if (result !== 'locked') break;
    await delay(LINGER_MS / 10);
  }
}
process.exit();
