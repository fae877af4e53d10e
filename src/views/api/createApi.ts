import type { ActivityEvent } from '../../core/activity';
import { messageOf } from '../../core/errors';
import type { Answer } from '../../core/findings';
import { openLog } from '../../core/log';
import type { Agents } from '../agents/agents';
import type { Context } from '../context';
import type * as declared from './declarations';

/** `never`, which fails to compile below, unless the declarations have all the kinds and fields of our own types. */
type Checked<T> = Same<Filled<ActivityEvent> | Answer, Filled<declared.ActivityEvent> | declared.Answer, T>;
type Same<A, B, Then> = [A, B] extends [B, A] ? Then : never;
type Filled<T> = T extends object ? { [Key in keyof T]-?: Filled<T[Key]> } : T;

export function createApi({ paths }: Context, agents: Agents): Checked<declared.HarnessHubApi> {
  const log = openLog(paths, 'editor');
  const onEvent: declared.HarnessHubApi['onEvent'] = (listener) => {
    let hasFailed = false;
    return agents.onEvent(async (event) => {
      try {
        // A copy each, so that no listener can change what another gets.
        await listener(structuredClone(event));
      } catch (error) {
        if (!hasFailed) log(`Another extension's listener failed, which is logged only once: ${messageOf(error)}`);
        hasFailed = true;
      }
    });
  };
  return Object.freeze<declared.HarnessHubApi>({
    onEvent,
    onDecision: (listener) => onEvent((event) => event.kind === 'decision' && listener(event)),
    sendDecision: (approvalId, answer) => agents.answer(approvalId, answer),
  });
}
