import { basename } from 'node:path';
import type { LiveSession } from '../../core/activity';
import { plural } from '../../core/text';
import { folderOfKey } from '../ui/words';

const harnessNames = new Map<string, string>();

export function sessionKey({ harness, session }: Pick<LiveSession, 'harness' | 'session'>): string {
  return JSON.stringify([harness, session]);
}

/** Its id, until the first survey is in. */
export function harnessName(id: string): string {
  return harnessNames.get(id) ?? id;
}

export function learnHarnessNames(names: Readonly<Record<string, string>>): void {
  for (const [id, name] of Object.entries(names)) harnessNames.set(id, name);
}

export function projectName(key: string): string {
  return basename(folderOfKey(key)) || key;
}

export function waitingText(count: number): string {
  return `${plural(count, 'agent')} waiting for you`;
}
