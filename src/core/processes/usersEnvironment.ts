import type { Environment } from '../machine';

/** Where the launchers put NODE_OPTIONS, which could break our own code. */
export const KEPT_NODE_OPTIONS = 'HARNESS_HUB_NODE_OPTIONS';

/** For a program of the user's: the environment with the NODE_OPTIONS that our launcher was given. */
export function usersEnvironment({ [KEPT_NODE_OPTIONS]: kept, ...env }: Environment): Environment {
  return kept ? { NODE_OPTIONS: kept, ...env } : env;
}
