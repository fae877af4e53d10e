import { once } from 'node:events';
import type { Activity } from '../../activity/activity';
import { type ActivityEvent, withoutText } from '../../core/activity';
import { HubClosing } from '../../core/errors';
import { ANSWERS } from '../../core/findings';
import { projectOf } from '../../core/project';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Guard } from '../../guard/guard';
import type { Inbox } from '../../guard/inbox';
import type { ActivityApi, Handlers, Params } from '../api';
import { patienceOf } from '../hooks/patience';
import { caseOf, UNHOOKED_PATIENCE_MS } from '../hooks/unhookedCall';
import { mayReadEntry } from './callers';

type Scope = Params<'liveSessions'>;

/** The calls that show what agents are doing, and those that answer or ask the guard. */
export function activityCalls(
  activity: Activity,
  guard: Guard,
  inbox: Inbox,
  settings: SettingsFile,
): Handlers<ActivityApi> {
  const scopeOf = ({ caller, allProjects }: Scope): ((entry: { project: string }) => boolean) => {
    const key = allProjects ? undefined : projectOf(caller.folder).key;
    return ({ project }) => key === undefined || project === key;
  };
  const shownTo = ({ caller }: Scope, event: ActivityEvent): ActivityEvent =>
    mayReadEntry(settings, caller, event) ? event : withoutText(event);

  return {
    liveSessions: async (scope) => activity.sessions.list(Date.now()).filter(scopeOf(scope)),
    sessionNames: async (scope) =>
      activity.sessions
        .known()
        .filter(scopeOf(scope))
        .map(({ harness, session, name }) => ({ harness, session, name })),
    events: async ({ limit, kind, of, ...scope }) =>
      activity.events
        .filter(scopeOf(scope))
        .filter(({ harness, session }) => !of || (harness === of.harness && session === of.session))
        .filter((event) => !kind || event.kind === kind)
        .slice(-limit)
        .map((event) => shownTo(scope, event)),
    async follow({ cursor, showsQuestions, ...scope }, _id, { send, signal }): Promise<never> {
      const isInScope = scopeOf(scope);
      if (showsQuestions) inbox.attend(() => send(null), signal);
      activity.follow(cursor, (event) => isInScope(event) && send(shownTo(scope, event)), signal);
      send(null);
      await once(signal, 'abort');
      throw new HubClosing();
    },
    questions: async () => inbox.questions,
    async answer({ id, answer }): Promise<boolean> {
      // It may come from another extension, and anything but "deny" lets the call run.
      if (!ANSWERS.includes(answer)) throw new Error(`An answer is one of ${ANSWERS.join(', ')}.`);
      return inbox.answer(id, answer);
    },
    guardCall: (call, id, sender) =>
      guard.decide(caseOf(call, id, settings, patienceOf(sender, Date.now() + UNHOOKED_PATIENCE_MS))),
  };
}
