import { isatty } from 'node:tty';
import { thisMachine } from '../core/machine';
import type { UserCaller } from '../hookServer/api';
import { HubClient } from '../hookServer/client';
import { thisRuntimeFolder } from './runtimeFolder';

export function thisHub(): HubClient {
  return new HubClient(thisMachine(), thisRuntimeFolder());
}

/** A command's project is that of the current folder. */
export function thisCaller(): UserCaller {
  return { kind: 'user', folder: process.cwd(), variables: Object.keys(process.env) };
}

const HOLDS_ID = /^(?!XDG_)\w*(?:SESSION|THREAD|CONVERSATION)_ID$|^HARNESS_HUB_WORKER$/;

/** The same, with what tells the relay whose shell this is. */
export function thisSpeaker(as?: string): UserCaller {
  const { env, pid } = process;
  const ids = Object.entries(env).flatMap(([name, value]) => (HOLDS_ID.test(name) && value) || []);
  const isTerminal = isatty(0) || isatty(1);
  return { ...thisCaller(), shell: { pid, ids, as, isTerminal, disable: env.HARNESS_HUB_DISABLE } };
}
