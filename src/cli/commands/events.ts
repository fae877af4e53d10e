import type { ActivityEvent } from '../../core/activity';
import { thisCaller, thisHub } from '../thisHub';

interface Options {
  readonly follow?: boolean;
  readonly allProjects?: boolean;
  readonly limit: number;
}

export async function printEvents({ follow, allProjects, limit }: Options): Promise<void> {
  const [hub, scope] = [thisHub(), { caller: thisCaller(), allProjects }];
  const print = (event: ActivityEvent): void => console.log(JSON.stringify(event));
  if (follow) return hub.follow(scope, { onEvent: print }, new AbortController().signal);
  for (const event of await hub.call('events', { ...scope, limit })) print(event);
}
