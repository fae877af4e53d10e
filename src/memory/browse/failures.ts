import { runInNewContext } from 'node:vm';
import { hasCode } from '../../core/errors';

/** The command is more than we can stand in for. The message completes "It cannot be modelled: …". */
export class Unmodelled extends Error {}

/** The command fails as a real one would, and those after it go on. */
export class CommandFailed extends Error {}

const LONGEST_MATCH_MS = 250;

/** Runs a match on the agent's own pattern, which could otherwise backtrack for ever and hold up every hook. */
export function matchInTime<T>(match: () => T): T {
  try {
    return runInNewContext('match()', { match }, { timeout: LONGEST_MATCH_MS });
  } catch (error) {
    throw hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT') ? new Unmodelled('its pattern takes too long') : error;
  }
}
