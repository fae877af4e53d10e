import type { Json } from '../formats/format';
import type { JsonObject } from '../parts';
import { type Definition, differences, type Named } from './definition';
import type { ServerShape } from './index';
import { readEntry } from './readEntry';
import { Inexpressible, soleVariable, wordValue } from './values';

/** The entry that means the definition to a harness of this shape, and nothing more. Throws Inexpressible. */
export function writeEntry(definition: Definition, shape: ServerShape): JsonObject {
  const entry = entryFor(definition, shape);
  const readBack = readEntry(entry, shape).definition;
  const changed = readBack ? differences(definition, readBack) : ['entry'];
  if (changed.length === 0) return entry;
  throw new Inexpressible(`Its ${changed.join(', ')} holds plain text that this harness would take for a variable.`);
}

/** The same without the check, for a definition that is only shown. */
export function entryFor(definition: Definition, shape: ServerShape): JsonObject {
  const { transport } = definition;
  return transport === 'stdio' ? localEntry(definition, shape) : remoteEntry(definition, transport, shape);
}

function localEntry({ words, named, cwd }: Definition, shape: ServerShape): JsonObject {
  if (cwd && !shape.cwd) throw new Inexpressible('It has a working folder (cwd), which this harness cannot set.');
  const [command = '', ...args] = words.map((word) => wordValue(word, shape));
  const passedOn = named.filter(([name, value]) => shape.reference === 'by-name' && soleVariable(value) === name);
  return {
    ...shape.stdio,
    ...(shape.commandIsList ? { command: [command, ...args] } : { command, args }),
    ...(cwd && { cwd: wordValue(cwd, shape) }),
    ...(passedOn.length > 0 && { env_vars: passedOn.map(([name]) => name) }),
    ...tableAt([shape.envKey ?? 'env'], worded(named, passedOn, shape)),
  };
}

function remoteEntry(
  { words: [url = []], named }: Definition,
  transport: 'http' | 'sse',
  shape: ServerShape,
): JsonObject {
  const remote = shape[transport];
  if (!remote) throw new Inexpressible(`This harness's config has no ${transport.toUpperCase()} servers.`);
  const byName = shape.reference === 'by-name' ? named : [];
  const whole = byName.filter(([, value]) => soleVariable(value));
  const bearer = byName.filter(([name, value]) => /^authorization$/i.test(name) && soleVariable(value, 'Bearer '));
  const [token] = bearer.map(([, value]) => soleVariable(value, 'Bearer '));
  return {
    ...remote.fixed,
    [remote.urlKey ?? 'url']: wordValue(url, shape),
    ...(token && { bearer_token_env_var: token }),
    ...tableAt(remote.headersAt ?? ['headers'], worded(named, [...whole, ...bearer], shape)),
    ...tableAt(
      ['env_http_headers'],
      whole.map(([name, value]) => [name, soleVariable(value) ?? '']),
    ),
  };
}

function worded(named: Named, except: Named, shape: ServerShape): [string, string][] {
  return named.filter((item) => !except.includes(item)).map(([name, value]) => [name, wordValue(value, shape)]);
}

function tableAt(keys: readonly string[], members: readonly [string, string][]): JsonObject {
  if (members.length === 0) return {};
  return keys.reduceRight<Record<string, Json>>((inner, key) => ({ [key]: inner }), Object.fromEntries(members));
}
