import { Activity } from '../activity/activity';
import type { Log } from '../core/log';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { SettingsFile } from '../core/settings/settingsFile';
import { Guard } from '../guard/guard';
import { Inbox } from '../guard/inbox';
import type { PolicyJudge } from '../guard/policyJudge';
import { Memory } from '../memory/memory';
import { Relay } from '../relay/relay';
import type { HubIdentity } from './api';
import { Callers } from './calls/callers';
import { Delegation } from './calls/delegation';
import { RelayCallers } from './calls/relayCallers';
import { Teamwork } from './calls/teamwork';
import { createJudge } from './hooks/createJudge';

/** All that a running hub holds, for hooks and calls alike. */
export interface Features {
  readonly settings: SettingsFile;
  readonly activity: Activity;
  readonly inbox: Inbox;
  readonly judge: PolicyJudge;
  readonly guard: Guard;
  readonly memory: Memory;
  readonly relay: Relay;
  readonly delegation: Delegation;
  readonly teamwork: Teamwork;
  readonly callers: Callers;
  readonly relayCallers: RelayCallers;
}

/** Features never import each other, so this is where they are joined. */
export function createFeatures(machine: Machine, log: Log, host: HubIdentity['host']): Features {
  const paths = hubPaths(machine);
  const settings = new SettingsFile(machine);
  const activity = new Activity(paths, log);
  const announce = activity.add.bind(activity);
  const inbox = new Inbox(host === 'editor', announce, (id) => activity.events.some((event) => event.id === id));
  const judge = createJudge(machine);
  const guard = new Guard(paths, judge, log, { inbox, onDecision: announce });
  const relay = new Relay(paths, activity.sessions, settings, announce);
  const callers = new Callers();
  const relayCallers = new RelayCallers(activity.sessions, callers, settings);
  const memory = new Memory(machine, log, function onForget(project, sessions): void {
    activity.forgetText(project, sessions);
    guard.audit.forgetText(project, sessions);
    relay.forget(project, sessions);
    delegation.forgetText(project);
  });
  const delegation = new Delegation({
    activity,
    library: memory.library,
    settings,
    log,
    mail: relay.workers,
    partyOf: (caller) => relayCallers.partyOf(caller),
  });
  const teamwork = new Teamwork(machine, memory.library, settings);
  return { settings, activity, inbox, judge, guard, memory, relay, delegation, teamwork, callers, relayCallers };
}
