import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onTestFailed, onTestFinished } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import type { Driver, Launch } from './driver';

/** Opens a harness on a prompt in a pseudo-terminal. It is killed at the end of the test, if not before. */
export function inTerminal(driver: Driver, launch: Launch, prompt: string) {
  const { program, cwd, env } = launch;
  const words = [program, ...(driver.terminalArgs ?? []), ...findHarness(driver.id).open(prompt)];
  const command = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const terminal = spawn('script', ['-qec', `stty cols 120 rows 40; echo $$; exec ${command}`, '/dev/null'], {
    cwd,
    env: { TERM: 'xterm-256color', ...env },
  });
  let printed = '';
  terminal.stdout.setEncoding('utf8').on('data', (text) => (printed += text));
  const ended = once(terminal, 'exit');

  /** The shell printed its id first, and leads the group of all that the harness started. */
  async function kill() {
    if (terminal.exitCode !== null) return;
    process.kill(-Number.parseInt(printed, 10), 'SIGKILL');
    await ended;
    await driver.stop?.(launch);
  }
  onTestFailed(() => console.log(stripVTControlCharacters(printed).replace(/\s+/g, ' ').slice(-3000)));
  onTestFinished(kill);
  return { kill, type: (keys: string) => terminal.stdin.write(keys) };
}
