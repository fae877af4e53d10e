import { redact } from '../../core/text/redact';
import { ConfigError, orConfigError } from '../configError';
import type { DataPath } from '../formats/format';
import type { Harness } from '../harness';
import { type Server, server } from '../parts';
import { isDetected } from '../planning/connection';
import type { Draft } from '../planning/draft';
import { findAll } from '../planning/recognize';
import { checkShape } from '../planning/shape';
import { projectSite, sitesOf } from '../site';
import { differences } from './definition';
import type { ServerList } from './index';
import { type Reading, readEntry } from './readEntry';
import { masked } from './secrets';
import { plainText } from './values';

/** The user's own MCP servers, free of secret values. */
export interface Inventory {
  readonly servers: readonly UserServer[];
  /** Where we looked. Some may not exist. */
  readonly files: readonly string[];
  readonly unreadable: readonly { readonly file: string; readonly line: number; readonly message: string }[];
}

export interface UserServer {
  readonly name: string;
  readonly copies: readonly ServerCopy[];
  /** The fields in which the copies do not all mean the same. */
  readonly differences: readonly string[];
}

export interface ServerCopy {
  readonly harness: string;
  readonly harnessName: string;
  /** The project's root, for a server that is not the user's everywhere. */
  readonly project?: string;
  readonly file: string;
  readonly line: number;
  readonly enabled: boolean;
  readonly transport: 'stdio' | 'http' | 'sse' | 'unknown';
  /** Its command line or URL. */
  readonly runs: string;
  /** The names of its environment variables or headers. */
  readonly sets: readonly string[];
  /** The fields in which it differs from the first copy. */
  readonly differences: readonly string[];
}

/** One harness's list of servers, for the user or in a project. */
export interface Place {
  readonly harness: Harness;
  readonly list: ServerList;
  readonly project?: string;
}

/** A server of the user's as it stands in a file, secrets and all. */
export interface Held extends Place, Reading {
  readonly name: string;
  readonly path: DataPath;
}

export function inventoryOf(draft: Draft, harnesses: readonly Harness[], projects: readonly string[]): Inventory {
  const { places, held, errors } = readAll(draft, harnesses, projects);
  const names = [...new Set(held.map(({ name }) => name))].sort((a, b) => a.localeCompare(b));
  const servers = names.map((name) => {
    const namesakes = held.filter((one) => one.name === name);
    const copies = namesakes.map((one) => describe(draft, one, namesakes[0] ?? one));
    return { name, copies, differences: differencesAmong(namesakes) };
  });
  const unreadable = new Map(errors.map(({ file, line, message }) => [file, { file, line, message: redact(message) }]));
  const files = [...new Set(places.map(({ list }) => list.file.path))];
  return { servers, files, unreadable: [...unreadable.values()] };
}

/** A file that cannot be read hides only its own servers. */
export function readAll(
  draft: Draft,
  harnesses: readonly Harness[],
  projects: readonly string[],
): { places: Place[]; held: Held[]; errors: ConfigError[] } {
  const errors: ConfigError[] = [];
  const attempt = <T>(read: () => T[]): T[] => {
    const result = orConfigError(read);
    if (result instanceof ConfigError) errors.push(result);
    return result instanceof ConfigError ? [] : result;
  };
  const addressOf = ({ list }: Place): string => JSON.stringify([list.file.path, list.at]);
  const placesIn = (some: readonly Harness[], roots: readonly (string | undefined)[], known: Place[]): Place[] =>
    roots
      .flatMap((root) => some.flatMap((harness) => attempt(() => placesOf(draft, harness, root))))
      .filter((place) => !known.some((other) => addressOf(other) === addressOf(place)));

  const present = harnesses.filter((harness) => isDetected(draft, harness));
  const ofUser = placesIn(present, [undefined], []);
  const inUse = [...ofUser, ...placesIn(present, projects, ofUser)];
  // A project may bring a server for a harness that this user lacks, which is just what one wants to copy.
  for (const harness of harnesses) if (!present.includes(harness)) inUse.push(...placesIn([harness], projects, inUse));
  return { places: inUse, held: inUse.flatMap((place) => attempt(() => heldIn(draft, place))), errors };
}

export function placesOf(draft: Draft, harness: Harness, project: string | undefined): Place[] {
  const { wiring } = harness;
  const sites = sitesOf(draft, harness);
  // A harness may keep some of a project's servers among the user's files, wherever those were moved.
  const { platform } = draft.machine;
  const moved = sites[0]?.moved ?? {};
  const lists = project
    ? (wiring.projectServers?.({ ...projectSite(draft, harness, project, false), platform, moved }) ?? [])
    : sites.flatMap((site) => wiring.servers(site));
  return lists.map((list) => ({ harness, list, project }));
}

export function heldIn(draft: Draft, place: Place): Held[] {
  const { file, at, listed, shape } = place.list;
  const part: Server = server(file, at, {}, { listed });
  const document = draft.document(file);
  checkShape(document, part);
  return findAll(document.data, part, draft)
    .filter(({ name, owner }) => name !== '' && owner === 'other')
    .map(({ name, path, value }) => ({ ...place, name, path, ...readEntry(value, shape) }));
}

/** Every pair is compared, since a copy that leaves its transport open agrees with two that disagree. */
export function differencesAmong(copies: readonly Reading[]): string[] {
  const definitions = copies.flatMap(({ definition }) => definition ?? []);
  return [...new Set(definitions.flatMap((a, index) => definitions.slice(0, index).flatMap((b) => differences(b, a))))];
}

function describe(draft: Draft, held: Held, first: Held): ServerCopy {
  const { harness, list, project, path, definition, isOff } = held;
  const shown = definition && masked(definition);
  return {
    harness: harness.id,
    harnessName: harness.name,
    project,
    file: list.file.path,
    line: draft.document(list.file).lineOf(path),
    enabled: !isOff,
    transport: shown?.transport ?? 'unknown',
    runs: shown?.words.map(plainText).join(' ') ?? '',
    sets: shown?.named.map(([name]) => name) ?? [],
    differences: differencesAmong([first, held]),
  };
}
