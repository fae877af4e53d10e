import { openItem } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import type { Commands } from '../ui/commands';
import { explainNoRoot } from '../ui/folders';
import { inform } from '../ui/messages';
import type { Agents } from './agents';
import { placeOf, storedSession } from './sessionMemory';

export function agentCommands(agents: Agents, memory: MemoryLink): Commands {
  return {
    openLiveSession: async ([name]) => {
      const live = agents.sessions.find((session) => session.name === name);
      if (!live) return inform('This session has ended. The Memory view lists past ones.');
      const place = placeOf(live.project);
      if (!place) return explainNoRoot();
      const stored = await storedSession(memory, place, live);
      await (stored ? openItem(stored) : inform('Memory holds nothing of this session.'));
    },
  };
}
