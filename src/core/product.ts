import { version } from '../../package.json';

export const VERSION: string = version;

/** In the header of a file or block that we own. */
export const OWNER_MARK = 'managed-by=harness-hub';

/** Among the arguments of a hook or MCP server that we own. */
export const SENTINEL = `--${OWNER_MARK}`;

/** Among the arguments of a hook that stands in a project's config, not the user's. */
export const PROJECT_FLAG = '--project';

export const MCP_SERVER_NAME = 'hub';
export const MCP_TOOL_NAMES = [
  'memory_search',
  'memory_get',
  'memory_store',
  'memory_forget',
  'relay_peers',
  'relay_send',
  'relay_inbox',
  'relay_reply',
  'relay_ask',
  'relay_spawn',
];

/** Orders two `major.minor.patch` versions, as a sort comparator does. */
export function compareVersions(a: string, b: string): number {
  // `localeCompare` could do this, but takes 10 ms to load its tables.
  const [left = '', right = ''] = [a, b].map((version) =>
    version.replace(/\d+/g, (digits) => digits.padStart(20, '0')),
  );
  return Number(left > right) - Number(left < right);
}
