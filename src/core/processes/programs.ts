import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import type { Environment } from '../machine';

export interface Ran {
  readonly stdout: string;
  readonly stderr: string;
  /** Why it did not end with exit 0, as a sentence. */
  readonly failure?: string;
}

interface RunOptions {
  readonly env: Environment;
  readonly cwd?: string;
  readonly input?: string;
  readonly seconds: number;
  /** In characters, for each of stdout and stderr. */
  readonly mostOutput?: number;
}

const MOST_OUTPUT = 1 << 20;

/** Runs a program to its end or its deadline, when it is ended with all that it started. Never rejects. */
export function runProgram(command: string, args: readonly string[], options: RunOptions): Promise<Ran> {
  const { env, cwd, input = '', seconds, mostOutput = MOST_OUTPUT } = options;
  const hasGroup = process.platform !== 'win32';
  const output = { stdout: '', stderr: '' };
  return new Promise<Ran>((done) => {
    const child = spawn(command, args, { env, cwd, detached: hasGroup, windowsHide: true });
    const finish = (failure?: string): void => {
      clearTimeout(deadline);
      done({ ...output, failure });
    };
    const deadline = setTimeout(() => {
      // Once the program itself has ended, its id may be another's.
      const isRunning = child.pid !== undefined && child.exitCode === null && child.signalCode === null;
      if (isRunning) process.kill(hasGroup ? -Number(child.pid) : Number(child.pid), 'SIGKILL');
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      finish(`It did not end within ${seconds} seconds.`);
    }, seconds * 1000);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        if (output[name].length < mostOutput) output[name] += text;
      });
    }
    // A program may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', ({ message }) => finish(`It could not be started: ${message}.`));
    child.on('close', (code, signal) =>
      finish(
        code === 0 ? undefined : output.stderr.trim().replace(/[^.!?]$/, '$&.') || `It exited with ${code ?? signal}.`,
      ),
    );
  }).catch((error: Error) => ({ ...output, failure: `It could not be started: ${error.message}.` }));
}

/** Like `Promise.all` over a map, but few enough at a time that none misses its deadline for want of a core. */
export async function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, worker));
  return results;
}
