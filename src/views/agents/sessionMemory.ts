import type { LiveSession } from '../../core/activity';
import { projectOf } from '../../core/project';
import type { Item, Place } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import { trustedRoots } from '../ui/folders';
import { sessionKey } from './agentText';

/** A session of which the hub has events is among its project's newest. */
const SESSIONS_SEARCHED = 500;

/** How this window reaches a project's memory. It cannot without a trusted folder. */
export function placeOf(project: string): Place | undefined {
  const roots = trustedRoots();
  const own = roots.find((root) => projectOf(root).key === project);
  const folder = own ?? roots[0];
  return folder === undefined ? undefined : { folder, projectKey: own ? undefined : project };
}

export async function storedSession(
  memory: MemoryLink,
  place: Place,
  live: Pick<LiveSession, 'harness' | 'session'>,
): Promise<Item | undefined> {
  const { sessions } = await memory.read(place, 'sessions', { limit: SESSIONS_SEARCHED });
  const stored = sessions.find((session) => sessionKey(session) === sessionKey(live));
  return stored && { ...place, kind: 'session', id: stored.id };
}
