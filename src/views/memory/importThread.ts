import { parentPort, workerData } from 'node:worker_threads';
import { thisMachine } from '../../core/machine';
import { HubClient } from '../../hookServer/client';
import { HistoryImport, type HistoryReport, type PastProject } from '../../hookServer/errands/historyImport';

export type ImportRequest =
  { readonly kind: 'find' } | { readonly kind: 'run'; readonly keys: string[] } | { readonly kind: 'cancel' };

/** Each request but a cancel is answered by one reply that is `done`. */
export interface ImportReply {
  readonly done: boolean;
  readonly projects: PastProject[];
  readonly report: HistoryReport;
}

const machine = thisMachine();
const history = new HistoryImport(machine, new HubClient(machine, workerData));
const cancel = new AbortController();

function reply(done: boolean, projects: PastProject[] = []): void {
  parentPort?.postMessage({ done, projects, report: history.report } satisfies ImportReply);
}

async function answer(request: ImportRequest): Promise<void> {
  if (request.kind === 'cancel') return cancel.abort();
  if (request.kind === 'find') return reply(true, await history.find());
  await history.run(request.keys, { signal: cancel.signal, onProgress: () => reply(false) });
  reply(true);
}

parentPort?.on('message', (request: ImportRequest) =>
  // Thrown outside the promise, an error reaches the window whatever its host does with rejections.
  answer(request).catch((error) =>
    setImmediate(() => {
      throw error;
    }),
  ),
);
