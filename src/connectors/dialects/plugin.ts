import type { Ability } from '../../core/events';
import { type HookPoint, listOf, TIMEOUT_SECONDS, textOf } from '../dialect';
import { replyIn, type Wording } from './wording';

/** Our own plugin reads the reply, so it is the outcome itself, with one decision at most. */
const AS_OUTCOME: Wording = {
  inject: (inject) => ({ inject }),
  deny: (deny) => ({ deny }),
  ask: (ask) => ({ ask }),
  rewrite: (rewrite) => ({ rewrite }),
  hold: (hold) => ({ hold }),
  permit: (permit) => ({ permit }),
};

/** An event that one of the plugins in `src/shims/plugins` sends. The plugin gives up just before the timeout. */
export function pluginPoint(
  can: readonly Ability[],
  read: HookPoint['read'],
  timeoutSeconds: number = TIMEOUT_SECONDS.quick,
): HookPoint {
  return { can, timeoutSeconds, read, reply: (outcome) => replyIn(AS_OUTCOME, outcome, '', {}) };
}

/** The text in a message's list of parts, without reasoning and without what a program added to it. */
export function textOfParts(parts: unknown): string {
  return listOf(parts)
    .filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored)
    .map(({ text }) => textOf(text))
    .join('\n');
}
