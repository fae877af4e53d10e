import { basename } from 'node:path';
import type { LiveSession } from '../../core/activity';
import { plural } from '../../core/text';
import { folderOfKey } from '../ui/words';

export function sessionKey({ harness, session }: Pick<LiveSession, 'harness' | 'session'>): string {
  return JSON.stringify([harness, session]);
}

export function projectName(key: string): string {
  return basename(folderOfKey(key)) || key;
}

export function waitingText(count: number): string {
  return `${plural(count, 'agent')} waiting for you`;
}
