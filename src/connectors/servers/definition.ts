import { isDeepStrictEqual } from 'node:util';
import type { Value } from './values';

/** What an MCP server's entry means, in no harness's shape. */
export interface Definition {
  readonly transport: 'stdio' | 'http' | 'sse';
  /** The entry leaves it to its harness to try both remote transports, so `transport` is a guess from the URL. */
  readonly isGuess?: boolean;
  /** The program and its arguments, or the URL alone. */
  readonly words: readonly Value[];
  /** The environment of a local server, or the headers of a remote one. */
  readonly named: Named;
  readonly cwd?: Value;
}

export type Named = readonly (readonly [name: string, value: Value])[];

/** The fields in which two servers differ, by name only: their values may be secret. */
export function differences(a: Definition, b: Definition): string[] {
  const isLocal = a.transport === 'stdio';
  if (isLocal !== (b.transport === 'stdio')) return ['transport'];
  const fieldsOf = ({ transport, words: [first, ...args], named, cwd }: Definition): Map<string, unknown> =>
    new Map<string, unknown>([
      ['transport', a.isGuess || b.isGuess || transport],
      [isLocal ? 'command' : 'url', first],
      ['args', args],
      ['cwd', cwd],
      ...named.map(([name, value]) => [isLocal ? `env ${name}` : `header ${name.toLowerCase()}`, value] as const),
    ]);
  const [ours, theirs] = [fieldsOf(a), fieldsOf(b)];
  const fields = new Set([...ours.keys(), ...theirs.keys()]);
  return [...fields].filter((field) => !isDeepStrictEqual(ours.get(field), theirs.get(field)));
}
