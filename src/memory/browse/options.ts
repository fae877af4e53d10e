import { type ParseArgsConfig, parseArgs } from 'node:util';
import { Unmodelled } from './failures';

export interface Options {
  readonly operands: string[];
  has(letter: string): boolean;
  valuesOf(letter: string): string[];
}

/** `known` is as for getopt: the letters, each with a colon if it takes a value. Any other option is refused. */
export function optionsOf(args: readonly string[], known: string): Options {
  const options: NonNullable<ParseArgsConfig['options']> = Object.fromEntries(
    (known.match(/\w:?/g) ?? []).map(([short, colon]) => [
      short,
      { short, type: colon ? 'string' : 'boolean', multiple: true },
    ]),
  );
  const { values, positionals } = parseArgs({ args: [...args], options, strict: false });
  const unknown = Object.keys(values).find((name) => !Object.hasOwn(options, name));
  if (unknown) throw new Unmodelled(`it has the option ${unknown.length > 1 ? '--' : '-'}${unknown}`);
  return {
    operands: positionals,
    has: (letter) => letter in values,
    valuesOf: (letter) => [values[letter] ?? []].flat().map(String),
  };
}
