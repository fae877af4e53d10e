import { objectOf, type Payload, textOf } from '../dialect';
import { isTable, valueAt } from '../formats/data';
import type { Definition, Named } from './definition';
import type { RemoteShape, ServerShape } from './index';
import { parseValue, type Value } from './values';

export interface Reading {
  /** Undefined for an entry that is neither a local nor a remote server as we know them. */
  readonly definition?: Definition;
  /** The keys that are no part of the definition, such as timeouts and approvals. */
  readonly ownKeys: readonly string[];
  /** Those of them that hold back some of the server's tools. */
  readonly toolFilters: readonly string[];
  readonly isOff: boolean;
}

type Meaning = { readonly definition: Definition; readonly keys: readonly string[] };

const REMOTE = ['http', 'sse'] as const;
const COMMON_KEYS = ['name', 'type', 'transport', 'enabled', 'disabled'];
const TOOL_FILTER = /^(?:tools|(?:in|ex)cludeTools|(?:en|dis)abled_?tools|toolFilter)$/i;
const TRANSPORT_WORDS = { http: /^(?:streamable[-_]?)?http$/i, sse: /^sse$/i, either: /^(?:remote)?$/ };

/** Reads an entry as people write it, which is more loosely than `writeEntry` does. */
export function readEntry(written: Payload, shape: ServerShape): Reading {
  // Cline's own installer nests the whole definition.
  const entry = { ...written, ...objectOf(written.transport) };
  const meaning = entry.command === undefined ? readRemote(entry, shape) : readLocal(entry, shape);
  const known = [...COMMON_KEYS, ...(meaning?.keys ?? [])];
  return {
    definition: meaning?.definition,
    ownKeys: Object.keys(entry).filter((key) => !known.includes(key)),
    toolFilters: Object.keys(entry).filter((key) => TOOL_FILTER.test(key) && holdsBack(key, entry[key])),
    isOff: entry.enabled === false || entry.disabled === true,
  };
}

/** `tools` may also hold settings for each tool, or the two lists. */
function holdsBack(key: string, filter: unknown): boolean {
  if (isTable(filter)) return ['include', 'exclude'].some((list) => holdsBack(list, filter[list]));
  if (!Array.isArray(filter)) return typeof filter === 'string' && filter !== '*';
  return /^(?:ex|dis)/i.test(key) ? filter.length > 0 : !filter.includes('*');
}

function readLocal(entry: Payload, shape: ServerShape): Meaning | undefined {
  const { envKey = 'env', stdio = {} } = shape;
  const words = [entry.command, entry.args ?? []].flat();
  const env = namedIn(entry[envKey], shape);
  if (!env || !textOf(words[0]) || !words.every(isScalar)) return undefined;
  const passedOn = shape.reference === 'by-name' && Array.isArray(entry.env_vars) ? entry.env_vars : [];
  const variables = passedOn.map((item) => textOf(objectOf(item).name ?? item));
  const definition: Definition = {
    transport: 'stdio',
    words: words.map((word) => parseValue(String(word), shape)),
    named: [...new Map([...variables.map((variable): Named[0] => [variable, [{ variable }]]), ...env])],
    ...(textOf(entry.cwd) && { cwd: parseValue(textOf(entry.cwd), shape) }),
  };
  const byName = shape.reference === 'by-name' ? ['env_vars'] : [];
  return { definition, keys: ['command', 'args', 'cwd', envKey, ...byName, ...Object.keys(stdio)] };
}

function readRemote(entry: Payload, shape: ServerShape): Meaning | undefined {
  const urlKeys = [...REMOTE.map((transport) => shape[transport]?.urlKey ?? 'url'), 'url'];
  const urlKey = urlKeys.find((key) => textOf(entry[key]));
  const stated = textOf(entry.type) || textOf(entry.transport);
  const fits = ({ urlKey: key = 'url', fixed = {} }: RemoteShape): boolean =>
    key === urlKey && Object.entries(fixed).every(([name, value]) => entry[name] === value);
  const fitting = REMOTE.filter((transport) => shape[transport] && fits(shape[transport]));
  const named = REMOTE.find((transport) => TRANSPORT_WORDS[transport].test(stated));
  if (!urlKey || !(named || TRANSPORT_WORDS.either.test(stated))) return undefined;

  const url = textOf(entry[urlKey]);
  const certain = named ?? (fitting.length === 1 ? fitting[0] : undefined);
  const transport = certain ?? (/\/sse\/?(?:\?|$)/.test(url) ? 'sse' : 'http');
  const { headersAt = ['headers'], fixed = {} } = shape[transport] ?? shape.http ?? {};
  const headers = namedIn(valueAt(entry, headersAt), shape);
  if (!headers) return undefined;
  const isByName = shape.reference === 'by-name';
  const definition: Definition = {
    transport,
    ...(!certain && { isGuess: true }),
    words: [parseValue(url, shape)],
    named: [...new Map([...headers, ...(isByName ? headersByName(entry) : [])])],
  };
  // Headers that are nested may have settings beside them, which a copy leaves behind.
  const hasNeighbours = headersAt.length > 1 && Object.keys(objectOf(valueAt(entry, headersAt.slice(0, 1)))).length > 1;
  const keys = [urlKey, ...Object.keys(fixed), ...(hasNeighbours ? [] : headersAt.slice(0, 1))];
  return { definition, keys: isByName ? [...keys, 'env_http_headers', 'bearer_token_env_var'] : keys };
}

function headersByName(entry: Payload): Named {
  const token = textOf(entry.bearer_token_env_var);
  const whole = Object.entries(objectOf(entry.env_http_headers));
  return [
    ...whole.map(([name, variable]): Named[0] => [name, [{ variable: textOf(variable) }]]),
    ...(token ? [['Authorization', ['Bearer ', { variable: token }]] as const] : []),
  ];
}

function namedIn(table: unknown, shape: ServerShape): Named | undefined {
  if (table == null) return [];
  if (!isTable(table) || !Object.values(table).every(isScalar)) return undefined;
  return Object.entries(table).map(([name, value]): [string, Value] => [name, parseValue(String(value), shape)]);
}

function isScalar(value: unknown): boolean {
  return typeof value !== 'object';
}
