import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE } from './files/privateFiles';
import type { HubPaths } from './paths';

/** Holds an empty file per harness, whose modification time is the fact, so reading it needs no hub. */
export function lastSeenFolder(paths: HubPaths): string {
  return join(paths.state, 'seen');
}

/** When a hook of this harness last reached the hub, as ISO 8601. */
export function lastSeen(paths: HubPaths, harness: string): string | undefined {
  return statSync(join(lastSeenFolder(paths), harness), { throwIfNoEntry: false })?.mtime.toISOString();
}

export function markSeen(paths: HubPaths, harness: string): void {
  makePrivateFolder(lastSeenFolder(paths));
  writeFileSync(join(lastSeenFolder(paths), harness), '', { mode: PRIVATE_FILE });
}
