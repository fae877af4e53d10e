import type { LiveSession } from '../../core/activity';
import { plural } from '../../core/text/text';

export function sessionKey({ harness, session }: Pick<LiveSession, 'harness' | 'session'>): string {
  return JSON.stringify([harness, session]);
}

export function waitingText(count: number): string {
  return `${plural(count, 'agent')} waiting for you`;
}
