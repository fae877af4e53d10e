import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readOwnJson } from './files/privateFiles';
import type { HubPaths } from './paths';
import { compareVersions, VERSION } from './product';

/** Which copy of the code the launchers run, and on which Node. */
export interface RuntimeRecord {
  readonly version: string;
  /** A folder in `paths.runtime`. */
  readonly build: string;
  readonly node?: string;
  /** The editor's own executable, which also runs as Node. */
  readonly editor?: string;
}

export function runtimeRecordFile(paths: HubPaths): string {
  return join(paths.runtime, 'current.json');
}

export function installedRuntime(paths: HubPaths): (RuntimeRecord & { readonly folder: string }) | undefined {
  let record: RuntimeRecord | undefined;
  try {
    record = readOwnJson<RuntimeRecord>(runtimeRecordFile(paths));
  } catch {
    // Installing again replaces a damaged record.
  }
  if (!record) return undefined;
  const folder = join(paths.runtime, record.build);
  return existsSync(join(folder, 'hub.mjs')) ? { ...record, folder } : undefined;
}

/** Whether a newer version than this code is installed, whose work this must not undo. */
export function isOutdated(paths: HubPaths): boolean {
  return compareVersions(installedRuntime(paths)?.version ?? VERSION, VERSION) > 0;
}
