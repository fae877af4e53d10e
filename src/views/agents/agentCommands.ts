import { projectOf } from '../../core/project';
import { openItem } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import type { Commands } from '../ui/commands';
import { chooseRoot, trustedRoots } from '../ui/folders';
import { inform } from '../ui/messages';
import type { Agents } from './agents';
import { sessionKey } from './agentText';

/** A live session is among its project's newest. */
const SESSIONS_SEARCHED = 500;

export function agentCommands(agents: Agents, memory: MemoryLink): Commands {
  return {
    openLiveSession: async ([key]) => {
      const live = agents.sessions.find((session) => sessionKey(session) === key);
      if (!live) return inform('This session has ended. The Memory view lists past ones.');
      const roots = trustedRoots();
      const own = roots.find((root) => projectOf(root).key === live.project);
      const folder = await chooseRoot(own ? [own] : roots);
      if (!folder) return;
      const place = { folder, projectKey: own ? undefined : live.project };
      const { sessions } = await memory.read(place, 'sessions', { limit: SESSIONS_SEARCHED });
      const stored = sessions.find((session) => sessionKey(session) === key);
      if (!stored) return inform('Memory holds nothing of this session.');
      await openItem({ ...place, kind: 'session', id: stored.id });
    },
  };
}
