import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { clientOf } from './hooks';
import { runtimeFolder } from './sandbox';

/** A process that hosts the hub in a thread, as an editor window does. */
export function openWindow(sandbox, folder = runtimeFolder) {
  const script = `const worker = new (require('node:worker_threads').Worker)(process.argv[1], { execArgv: [] });
    process.stdin.on('end', () => worker.postMessage('stop')).resume();`;
  const window = spawn(process.execPath, ['-e', script, join(folder, 'hub.mjs')], { env: sandbox.env });
  onTestFinished(() => void window.kill('SIGKILL'));
  return window;
}

/** Follows every project's events until the test ends or it is closed. Resolves once a hub has it. */
export async function followEvents(sandbox, { showsQuestions = false } = {}) {
  const [hub, closing, events] = [clientOf(sandbox), new AbortController(), []];
  const scope = { caller: { kind: 'user', folder: sandbox.project }, allProjects: true };
  onTestFinished(() => closing.abort());
  await hub.call('questions', {});
  await new Promise((onConnect) => {
    const follower = { onConnect, onEvent: (event) => events.push(event) };
    void hub.follow({ ...scope, showsQuestions }, follower, closing.signal);
  });
  return { events, close: () => closing.abort() };
}
