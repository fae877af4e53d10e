import type { LiveSessions } from '../../activity/liveSessions';
import type { LiveSession } from '../../core/activity';
import { isUser, LONGEST_ASK_SECONDS, type Party } from '../../core/messages';
import { projectOf } from '../../core/project';
import type { RemotePeer } from '../../relay/directory';
import type { Relay } from '../../relay/relay';
import type { Caller, Handlers, Params, RelayApi, Result } from '../api';
import type { Sender } from '../socket/listener';
import { shellsOf } from './callers';
import type { RelayCallers } from './relayCallers';

/** The relay's calls, each made in the name of whoever is really calling. */
export function relayCalls(relay: Relay, sessions: LiveSessions, callers: RelayCallers): Handlers<RelayApi> {
  const { directory, sending, delivery, waking, collisions } = relay;
  const carrierOf = (id: string, sender: Sender): string => {
    sender.onUnheard(() => relay.takeBack({ id }));
    return id;
  };
  const scopeOf = ({ caller, allProjects }: Params<'workedFiles'>): ((party: Party) => boolean) => {
    const key = caller.projectKey ?? projectOf(caller.folder).key;
    return ({ project }) => allProjects || project === key;
  };
  /** The link follows the settings first, so that a hub which has just started knows the other machines' agents. */
  const linkedParty = async (caller: Caller): Promise<Party> => {
    await relay.machines.follow();
    return callers.partyOf(caller);
  };

  return {
    async peers({ caller, allProjects }): Promise<Result<'peers'>> {
      const me = await linkedParty(caller);
      const remote = (directory.remote?.of(me) ?? []).filter(({ isPresent }) => isPresent).map(sessionOf);
      const listed = sessions.list(Date.now()).filter(({ status }) => status !== 'done');
      if (isUser(me))
        return {
          self: me.name,
          peers: [...listed.filter(({ project }) => allProjects || project === me.project), ...remote],
        };
      const names = new Set([me.name, ...directory.peersOf(me).map(({ party }) => party.name)]);
      return { self: me.name, peers: [...listed.filter(({ name }) => names.has(name)), ...remote] };
    },
    send: async ({ caller, to, text }, id) => sending.send(id, await linkedParty(caller), to, text, 'note'),
    reply: async ({ caller, id, text }, requestId) => sending.reply(requestId, await linkedParty(caller), id, text),
    async ask({ caller, to, text, seconds = LONGEST_ASK_SECONDS }, id, sender): Promise<Result<'ask'>> {
      const request = sending.send(id, await linkedParty(caller), to, text, 'request');
      return relay.answerTo(request, Math.min(seconds, LONGEST_ASK_SECONDS), carrierOf(id, sender), sender.signal);
    },
    async inbox({ caller }, id, sender): Promise<Result<'inbox'>> {
      const me = await callers.partyOf(caller);
      return delivery.take(me, carrierOf(id, sender), isUser(me) ? Infinity : undefined);
    },
    async messages({ limit, ...scope }): Promise<Result<'messages'>> {
      const { caller } = scope;
      const me = caller.shell || shellsOf(caller).length > 0 ? await callers.partyOf(caller) : undefined;
      const isShown = me && !isUser(me) ? ({ mailbox }: Party): boolean => mailbox === me.mailbox : scopeOf(scope);
      return relay
        .history()
        .filter(({ from, to }) => isShown(from) || isShown(to))
        .slice(-limit);
    },
    workedFiles: async (scope) =>
      collisions.workedFiles(scopeOf(scope), (member) => directory.settingsOf(member).relay.collisionMinutes),
    claimWake: async (listener, id, sender) =>
      (await waking.claim(await callers.sessionsOf(listener), carrierOf(id, sender), sender.signal)) ?? null,
    async settleWake({ claim, delivered }): Promise<Result<'settleWake'>> {
      waking.settle(claim, delivered);
      return null;
    },
  };
}

function sessionOf({ party: { name, harness, project }, status }: RemotePeer): LiveSession {
  const machine = name.slice(name.indexOf('@') + 1);
  return {
    name,
    machine,
    harness,
    project,
    status,
    session: '',
    cwd: '',
    subagents: [],
    time: new Date().toISOString(),
  };
}
