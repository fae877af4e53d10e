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
