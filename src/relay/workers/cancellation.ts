// A cancellation is a file, since it must reach a supervisor on every platform and whichever hub is running.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import type { HubPaths } from '../../core/paths';

export function askToCancel(paths: HubPaths, worker: string, cause: string): void {
  writePrivateFile(fileOf(paths, worker), JSON.stringify(cause));
}

/** Why the worker is to end, if it is. */
export function cancellationOf(paths: HubPaths, worker: string): string | undefined {
  return readOwnJson(fileOf(paths, worker));
}

export function clearCancellation(paths: HubPaths, worker: string): void {
  rmSync(fileOf(paths, worker), { force: true });
}

function fileOf({ state }: HubPaths, worker: string): string {
  return join(state, 'cancelled', worker);
}
