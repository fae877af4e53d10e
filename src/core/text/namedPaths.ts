import type { ToolCall } from '../events';
import { LONGEST_PATH } from '../project';

const QUOTED = /(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')/g;
const BETWEEN_WORDS = /(?<!\\)\s|["'`;|&<>()=]/;

/**
 * The paths that a call may name, from the folder that it runs in. Any word of a shell command can be one, so of those it gives the
 * ones that hold one of the `names`.
 */
export function namedPaths(call: ToolCall, names: readonly string[]): string[] {
  if (call.kind !== 'shell') return 'paths' in call ? [...call.paths] : [];
  const { command } = call;
  const words = [...command.split(BETWEEN_WORDS), ...(command.match(QUOTED) ?? [])]
    .filter((word) => word.length <= LONGEST_PATH)
    .map((word) => word.replaceAll('\\ ', ' ').replace(/^\$(?:HOME|\{HOME\})\//, '~/'))
    .filter((word) => names.some((name) => word.includes(name)));
  return [...new Set(call.folder ? ['.', ...words] : words)];
}
