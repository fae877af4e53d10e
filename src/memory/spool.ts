import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, writePrivateFile } from '../core/files/privateFiles';
import { parseStoredLine } from '../core/files/storedLine';
import type { HubPaths } from '../core/paths';
import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { isRecord } from '../core/records';
import { refuseNewerFormat, STORE_FORMAT } from './store/format';

interface Spooled {
  readonly format: number;
  readonly project: string;
  readonly record: MemoryRecord;
}

const MOST_SPOOLED = 20_000;

/** Keeps a record, in a file of its own, until a hub can store it. */
export function spool(paths: HubPaths, project: Project, record: MemoryRecord): void {
  if (namesIn(paths.spool).length >= MOST_SPOOLED) throw new Error('The spool is full, so an event was dropped.');
  const spooled: Spooled = { format: STORE_FORMAT, project: project.key, record };
  writePrivateFile(join(paths.spool, `${Date.parse(record.time)}-${record.id}.json`), JSON.stringify(spooled));
}

/** The waiting files, oldest first. */
export function spooledFiles(paths: HubPaths): string[] {
  return namesIn(paths.spool).flatMap((name) => (name.endsWith('.json') ? join(paths.spool, name) : []));
}

/** Hands a spooled record to `store`, and removes its file unless that throws. */
export function unspool(file: string, store: (projectKey: string, record: MemoryRecord) => void): void {
  const { format = 0, project, record }: Partial<Spooled> = parseStoredLine(readFileSync(file, 'utf8')) ?? {};
  refuseNewerFormat(file, format);
  if (typeof project !== 'string' || !isRecord(record)) throw new Error(`${file} is damaged.`);
  store(project, record);
  rmSync(file);
}
