import { text as allText } from 'node:stream/consumers';
import { thisMachine } from '../../core/machine';
import { age, oneLine } from '../../core/text/text';
import { type Spawned, spawnWorker } from '../../hookServer/errands/spawnWorker';
import { resultText, startedText, statusText } from '../../relay/workers/wording';
import type { WorkerResult } from '../../relay/workers/worker';
import { thisRuntimeFolder } from '../runtimeFolder';
import { thisCaller, thisHub, thisSpeaker } from '../thisHub';

interface Options {
  readonly worktree?: boolean;
  readonly wait?: boolean;
  readonly allProjects?: boolean;
  readonly json?: boolean;
}

export async function spawn(harness: string, words: string, { worktree, wait, json }: Options): Promise<void> {
  const task = words === '-' ? await allText(process.stdin) : words;
  const spawned = await spawnWorker(thisMachine(), thisRuntimeFolder(), {
    caller: thisSpeaker(),
    harness,
    task,
    worktree,
  });
  const { worker } = spawned;
  if (!wait) {
    spawned.leave();
    console.log(json ? JSON.stringify(worker) : `${startedText(worker)} Its result will be in: harness-hub inbox`);
    return;
  }
  if (!json) console.error(startedText(worker));
  const result = await resultOf(spawned);
  const { ending: status, cause, output } = result;
  console.log(
    json ? JSON.stringify({ ...worker, status, cause, output, worktree: result.worktree }) : resultText(worker, result),
  );
  if (status !== 'done') process.exitCode = 1;
}

export async function list({ allProjects, json }: Options): Promise<void> {
  const workers = await thisHub().call('workers', { caller: thisCaller(), allProjects });
  const lines = workers.map(({ name, status, started, task = '', worktree }) =>
    [name, status, age(started), oneLine(worktree?.branch ?? ''), oneLine(task)].filter(Boolean).join('  '),
  );
  console.log(json ? JSON.stringify(workers) : lines.join('\n') || 'No workers.');
}

export async function cancel(name: string, { json }: Options): Promise<void> {
  const worker = await thisHub().call('cancelWorker', { caller: thisSpeaker(), name });
  console.log(json ? JSON.stringify(worker) : statusText(worker));
}

async function resultOf({ worker, result }: Spawned): Promise<WorkerResult> {
  const [hub, caller] = [thisHub(), thisSpeaker()];
  process.once('SIGINT', () => void hub.call('cancelWorker', { caller, name: worker.id }));
  const reported = await result();
  if (reported) return reported;
  const { cause, worktree } = (await hub.call('workers', { caller })).find(({ id }) => id === worker.id) ?? worker;
  return { ending: 'failed', cause, worktree, output: '' };
}
