import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import type { HubPaths } from '../../core/paths';
import { processStamp } from '../../core/processes/processes';

export interface RunningListener {
  readonly kind: 'gateway' | 'mcp';
  readonly name: string;
  readonly url: string;
  readonly pid: number;
}

/** Lists this process's listener, until the returned function is called or the process ends. */
export function announceListener(paths: HubPaths, listener: Omit<RunningListener, 'pid'>): () => void {
  const { pid } = process;
  const file = join(folderOf(paths), `${pid}.json`);
  writePrivateFile(file, JSON.stringify({ ...listener, pid, stamp: processStamp(pid) }));
  return () => rmSync(file, { force: true });
}

/** Removes the entries of those that were killed. */
export function runningListeners(paths: HubPaths): RunningListener[] {
  return namesIn(folderOf(paths))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const file = join(folderOf(paths), name);
      const entry = readOwnJson<RunningListener & { stamp: string }>(file);
      if (!entry) return [];
      const { stamp, ...listener } = entry;
      if (processStamp(listener.pid) === stamp) return [listener];
      rmSync(file, { force: true });
      return [];
    });
}

function folderOf(paths: HubPaths): string {
  return join(paths.gateway, 'listeners');
}
