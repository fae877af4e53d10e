import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { linesOf } from '../../core/files/lines';
import type { Machine } from '../../core/machine';
import { LONGEST_TASK, WORKER_VARIABLE, type Worker, type WorkerResult } from '../../relay/workers/worker';
import type { Caller } from '../api';

export interface Order {
  readonly caller: Caller;
  readonly harness: string;
  readonly task: string;
  readonly worktree?: boolean;
}

/** What a supervisor reads on its stdin. `within` is the requester's HARNESS_HUB_WORKER. */
export type Instructions = Order & { readonly within?: string };

/** What it prints, a line each: a refusal, or the worker and later its result. */
export type Report = { readonly refusal?: string; readonly worker?: Worker; readonly result?: WorkerResult };

export interface Spawned {
  readonly worker: Worker;
  /** Waits for the end. Undefined if the supervisor was killed. */
  result(): Promise<WorkerResult | undefined>;
  /** Lets this process end before the worker does. */
  leave(): void;
}

/** Git sets these for its hooks. With them, git in a worktree would work on the requester's own index and branch. */
const NO_CHECKOUT = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Starts a supervisor from this process, which is how the worker gets an environment that the hub never sees. */
export async function spawnWorker({ env, home }: Machine, runtimeFolder: string, order: Order): Promise<Spawned> {
  if (!order.task.trim()) throw new Error('The task is empty.');
  if (order.task.length > LONGEST_TASK) {
    throw new Error(`The task is over the limit of ${LONGEST_TASK} characters. Put the details in a file and name it.`);
  }
  const child = spawn(process.execPath, [join(runtimeFolder, 'supervisor.mjs')], {
    cwd: home,
    env: { ...env, ...(order.worktree && NO_CHECKOUT), [WORKER_VARIABLE]: undefined, ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  });
  // Either failure shows as output that ends too soon.
  child.on('error', () => {});
  const instructions: Instructions = { ...order, within: env[WORKER_VARIABLE] };
  child.stdin.on('error', () => {}).end(JSON.stringify(instructions));
  // `readline` would also end a line at U+2028, which JSON leaves as it is.
  const lines = linesOf(child.stdout, Infinity);
  const nextReport = async (): Promise<Report> => JSON.parse((await lines.next()).value?.text ?? '{}');

  const { worker, refusal } = await nextReport();
  if (!worker) throw new Error(refusal ?? `The worker's supervisor, in ${runtimeFolder}, did not start.`);
  return {
    worker,
    result: async () => (await nextReport()).result,
    leave(): void {
      child.stdout.destroy();
      child.unref();
    },
  };
}
