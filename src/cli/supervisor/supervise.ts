import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import {
  headlessLaunch,
  type WorkerHarness,
  withoutSessionMarks,
  workerHarness,
} from '../../connectors/running/headlessLaunch';
import { findProgram, searchPath } from '../../connectors/running/programs';
import { messageOf } from '../../core/errors';
import { type Environment, type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { lineageOf } from '../../core/processes/lineage';
import { processStamp } from '../../core/processes/processes';
import { sanitize } from '../../core/text/sanitize';
import { oneLine, plural } from '../../core/text/text';
import type { Instructions } from '../../hookServer/errands/spawnWorker';
import { cancellationOf } from '../../relay/workers/cancellation';
import { Family } from '../../relay/workers/family';
import { processTable } from '../../relay/workers/processTable';
import { runOnce } from '../../relay/workers/run';
import { steerPrompt, taskPrompt } from '../../relay/workers/wording';
import { LONGEST_OUTPUT, WORKER_VARIABLE, type Worker, type WorkerResult } from '../../relay/workers/worker';
import { OwnWorktree } from '../../relay/workers/worktree';
import { installRuntime } from '../../shims/install';
import { thisRuntimeFolder } from '../runtimeFolder';
import { thisHub } from '../thisHub';

type Verdict = Pick<WorkerResult, 'ending' | 'cause'>;

interface Job {
  readonly machine: Machine;
  readonly harness: WorkerHarness;
  readonly worker: Worker;
  readonly family: Family;
  /** Its reason is a `Verdict`. */
  readonly stop: AbortSignal;
  /** What each run has printed. */
  readonly outputs: string[];
}

const LISTED_TASK = 200;
const CHECK_EVERY_MS = 200;
const DELIVERY = { attempts: 20, pauseMs: 3000 };

/** Runs a worker to its end, and sees its result to the hub. Throws only if no worker came of it. */
export async function supervise(instructions: Instructions, onStart: (worker: Worker) => void): Promise<WorkerResult> {
  const { caller, task, within } = instructions;
  const harness = workerHarness(instructions.harness);
  const machine = { ...thisMachine(), env: requestersEnvironment() };
  const born = processTable().get(process.pid)?.born ?? 0;
  const supervisor = { pid: process.pid, stamp: processStamp(process.pid) ?? '', born };
  const { worker, minutes } = await thisHub().call('admitWorker', {
    caller,
    id: randomUUID(),
    harness: harness.id,
    task: oneLine(sanitize(task, LISTED_TASK)),
    supervisor,
    lineage: (await lineageOf(process.ppid)).map(({ pid }) => pid),
    within,
  });
  const stop = stopSignal(machine, worker, minutes);
  const job: Job = { machine, harness, worker, family: new Family(worker.id, supervisor), stop, outputs: [] };

  let worktree: OwnWorktree | undefined;
  let verdict: Verdict;
  try {
    if (instructions.worktree) worktree = await worktreeFor(job);
    const announce = (): void => onStart({ ...worker, worktree: worktree?.place });
    verdict = await work(job, worktree?.folder ?? worker.folder, taskPrompt(worker, task), announce);
  } catch (error) {
    verdict = { ending: 'failed', cause: sanitize(messageOf(error), 1000) };
  }
  const output = sanitize(job.outputs.filter(Boolean).join('\n\nAfter further messages:\n\n'), LONGEST_OUTPUT);
  const result = { ...verdict, output, worktree: await worktree?.release() };
  await deliver(worker, result);
  if (job.outputs.length === 0) throw new Error(result.cause);
  return result;
}

/** The first run, and one more for as long as the hub has late messages for it. */
async function work(job: Job, folder: string, task: string, onStart: () => void): Promise<Verdict> {
  const { machine, harness, worker, family, stop, outputs } = job;
  let next: { prompt: string; session?: string } = { prompt: task };
  while (!stop.aborted) {
    const launch = headlessLaunch(machine, harness, { folder, ...next });
    try {
      if (outputs.length === 0) installRuntime(machine, { folder: thisRuntimeFolder(), host: 'cli' });
      // Some harnesses take their folder from PWD.
      const env = { ...launch.env, PWD: folder, [WORKER_VARIABLE]: worker.id };
      const running = runOnce({ ...launch, env, cwd: folder }, family, stop);
      if (outputs.length === 0) onStart();
      const { output, failure } = await running;
      outputs.push(output);
      if (stop.aborted) break;
      if (failure) return { ending: 'failed', cause: failure };
    } finally {
      launch.dispose();
    }
    const steers = await thisHub().call('steersForWorker', { id: worker.id, harness: harness.id, run: outputs.length });
    if (!steers) return { ending: 'done' };
    next = { prompt: steerPrompt(steers.text), session: steers.session };
  }
  return stop.reason;
}

async function worktreeFor({ machine, worker }: Job): Promise<OwnWorktree> {
  const program = findProgram(machine, searchPath(machine, worker.folder), 'git');
  if (!program) throw new Error('A worktree needs git, which is not on PATH.');
  const worktree = await OwnWorktree.create({ program, env: machine.env }, worker);
  await thisHub().call('placeWorker', { id: worker.id, worktree: worktree.place });
  return worktree;
}

function stopSignal(machine: Machine, { id }: Worker, minutes: number): AbortSignal {
  const controller = new AbortController();
  const stop = (ending: Verdict['ending'], cause: string): void => controller.abort({ ending, cause });
  const limit = `Its limit was ${plural(minutes, 'minute')} (the setting workers.minutes).`;
  setTimeout(() => stop('timed-out', limit), minutes * 60_000).unref();
  setInterval(() => {
    const cause = cancellationOf(hubPaths(machine), id);
    if (cause) stop('cancelled', cause);
  }, CHECK_EVERY_MS).unref();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => stop('cancelled', `Its supervisor got ${signal}.`));
  }
  return controller.signal;
}

/** The result exists nowhere else, so a hub that is in trouble gets time to recover. */
async function deliver({ id }: Worker, result: WorkerResult): Promise<void> {
  for (let attempt = 1; attempt <= DELIVERY.attempts; attempt++) {
    try {
      await thisHub().call('endWorker', { id, result });
      return;
    } catch {
      await delay(DELIVERY.pauseMs);
    }
  }
}

/** Less what names the requester's session, and with the guard on even if the requester has it off. */
function requestersEnvironment(): Environment {
  const disabled = process.env.HARNESS_HUB_DISABLE?.split(/[\s,]+/).filter((name) => name.toLowerCase() !== 'guard');
  return {
    ...withoutSessionMarks(process.env),
    HARNESS_HUB_DISABLE: disabled?.join(',') || undefined,
    // It would make any Electron app start as Node.
    ELECTRON_RUN_AS_NODE: undefined,
  };
}
