import { existsSync } from 'node:fs';
import { findHarness } from '../../connectors/registry';
import type { LiveSession } from '../../core/activity';
import { shortHash } from '../../core/hash';
import { type Project, projectOf } from '../../core/project';
import { isOpenTo } from '../../core/settings/settings';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Reading } from '../../memory/reading';
import { type Account, briefOf, continuedBy } from '../../relay/handoff/brief';
import type { Handoffs } from '../../relay/handoff/handoffs';
import type { Handlers } from '../api';
import { mayRead } from './callers';
import type { HandoffApi } from './delegationApi';

const TURNS_READ = 400;
/** How far back a goal is followed through sessions that were themselves handed work. */
const MOST_HOPS = 10;

export function handoffCalls(
  handoffs: Handoffs,
  reading: Reading,
  settings: SettingsFile,
  liveSessions: () => LiveSession[],
): Handlers<HandoffApi> {
  const accountOf = async (project: Project, id: string, hops = 0): Promise<Account> => {
    const account = await reading.account(project, id, TURNS_READ);
    const earlier = hops < MOST_HOPS ? continuedBy(account.goal) : undefined;
    const origin = earlier && (await reading.firstRecordOf(project, { session: earlier }));
    return origin ? { ...account, goal: (await accountOf(project, origin, hops + 1)).goal } : account;
  };

  return {
    handoffBrief: async ({ caller, from, to }, requestId) => {
      const harness = findHarness(to);
      if (!harness) throw new Error(`There is no harness "${to}".`);
      const checkOpen = (folder: string): void => {
        if (mayRead(settings, caller, folder) && isOpenTo(settings.inForce(folder, projectOf(folder)).memory, to))
          return;
        throw new Error(
          `Memory is off in ${folder}, or limited to other assistants, so ${harness.name} gets no brief.`,
        );
      };
      checkOpen(caller.folder);
      const project = { ...projectOf(caller.folder), ...(caller.projectKey && { key: caller.projectKey }) };
      const agents = liveSessions().filter((agent) => agent.project === project.key);
      const agent = agents.find(({ name }) => name === from);
      const id = await reading.firstRecordOf(project, agent ?? { session: from });
      if (!id) throw new Error(agent ? `Memory holds nothing of ${from} to make a brief from.` : unknown(from, agents));

      const account = await accountOf(project, id);
      const { summary } = account;
      // An imported session can claim any folder, and a worktree may have been removed since.
      const isUsable = (folder?: string): boolean =>
        !!folder && existsSync(folder) && projectOf(folder).key === project.key;
      const folder = [summary.cwd, agent?.cwd, caller.folder].find(isUsable);
      if (!folder) throw new Error(`The session's folder is gone: ${summary.cwd ?? caller.folder}`);
      checkOpen(folder);
      const handoff = {
        id: shortHash(requestId),
        to,
        folder,
        from: { harness: summary.harness, session: summary.session },
      };
      return { handoff, prompt: briefOf(account, findHarness(summary.harness)?.name ?? 'earlier', handoff.id) };
    },

    recordHandoff: async ({ handoff, ...outcome }) => {
      if ('failure' in outcome) handoffs.failed(handoff, outcome.failure);
      else handoffs.opened(handoff, outcome.prompt);
      return null;
    },
  };
}

function unknown(name: string, agents: readonly LiveSession[]): string {
  const names = agents.map((agent) => agent.name).join(', ') || 'none';
  return `This project has no agent or stored session "${name}". Its agents: ${names}. For the ids of stored ones: harness-hub sessions`;
}
