import { MCP_SERVER_NAME } from '../../core/product';
import { isInside } from '../../core/project';
import { nestedUnder } from '../formats/data';
import { openDocument } from '../formats/document';
import type { Harness } from '../harness';
import type { JsonObject } from '../parts';
import { ConfigEditor } from '../planning/configEditor';
import { isDetected } from '../planning/connection';
import type { Draft } from '../planning/draft';
import type { Change } from '../report';
import { type Definition, differences } from './definition';
import type { ServerList } from './index';
import { differencesAmong, type Held, heldIn, type Place, placesOf, readAll } from './inventory';
import { masked, withoutSecrets } from './secrets';
import { Inexpressible } from './values';
import { entryFor, writeEntry } from './writeEntry';

export interface CopyRequest {
  readonly name: string;
  readonly to: readonly string[];
  /** Which copy to take, where they differ. */
  readonly from?: { readonly harness: string; readonly file?: string };
  /** The projects whose servers count too. */
  readonly projects: readonly string[];
  /** The project whose files are written, in place of the user's. */
  readonly into?: string;
  /** A different server of that name at a target may be replaced. */
  readonly replace?: boolean;
  /** The copy may offer tools that the source's own settings hold back. */
  readonly allTools?: boolean;
}

type Source = Held & { readonly definition: Definition };

/**
 * Puts the server into each target, or throws with every target's reason. Nothing is recorded as ours. Returns the
 * changes to show: each entry alone and masked, since the rest of such a file is other servers' secrets.
 */
export function draftCopy(draft: Draft, harnesses: readonly Harness[], request: CopyRequest): Change[] {
  const { name, to, into } = request;
  if (name === MCP_SERVER_NAME) throw new Error(`The name "${name}" is kept for Harness Hub's own server.`);
  const source = sourceOf(draft, harnesses, request);
  const refusals: string[] = [];
  const changes = harnesses
    .filter(({ id }) => to.includes(id))
    .flatMap((harness) => {
      try {
        return copyInto(draft, harness, source, request);
      } catch (error) {
        if (!(error instanceof Inexpressible)) throw error;
        refusals.push(`${harness.name} cannot take "${name}". ${error.message}`);
        return [];
      }
    });
  if (refusals.length > 0) throw new Error(`Nothing was copied. ${refusals.join(' ')}`);
  if (changes.length === 0) return [];
  if (source.toolFilters.length > 0 && !request.allTools) {
    const filters = source.toolFilters.join(', ');
    throw new Error(
      `Nothing was copied. ${source.harness.name} limits the tools of "${name}" with ${filters}, and the copy would offer them all. Allow that with --all-tools.`,
    );
  }
  for (const note of notesOn(source, into)) draft.notes.add(note);
  return changes;
}

function sourceOf(draft: Draft, harnesses: readonly Harness[], request: CopyRequest): Source {
  const { name, to, from, projects, into } = request;
  const { held, errors } = readAll(draft, harnesses, projects);
  const isChosen = ({ harness, list }: Held): boolean =>
    !from || (harness.id === from.harness && list.file.path === (from.file ?? list.file.path));
  const namesakes = held.filter((one) => one.name === name && isChosen(one));
  if (namesakes.length === 0) {
    const where = from ? ` in ${from.harness}` : '';
    throw new Error([`There is no server "${name}"${where}.`, ...errors.map(({ message }) => message)].join(' '));
  }
  const understood = namesakes.filter((one): one is Source => one.definition !== undefined);
  const elsewhere = preferring(understood, ({ harness, project }) => !to.includes(harness.id) || project !== into);
  const candidates = from ? preferring(elsewhere, ({ project }) => !project) : elsewhere;
  const [source] = preferring(candidates, ({ isOff }) => !isOff);
  if (!source) throw new Error(`"${name}" has no command or URL in a form that can be copied.`);
  const fields = differencesAmong(candidates);
  if (from || fields.length === 0) return source;
  const ids = [...new Set(candidates.map(({ harness }) => harness.id))];
  throw new Error(`The copies of "${name}" differ in ${fields.join(', ')}. Choose one with --from: ${ids.join(', ')}.`);
}

function copyInto(draft: Draft, harness: Harness, source: Source, { name, into, replace }: CopyRequest): Change[] {
  const places = placesOf(draft, harness, into).filter(({ list }) => !into || isInside(into, list.file.path));
  const existing = places.flatMap((place) => heldIn(draft, place)).find((held) => held.name === name);
  const isThere = (wanted: Definition): boolean =>
    existing?.definition !== undefined && differences(existing.definition, wanted).length === 0;
  if (isThere(source.definition)) return [];
  const { definition, notes } = into ? withoutSecrets(name, source.definition) : { ...source, notes: [] };
  if (isThere(definition)) return [];

  const { list } = writable(draft, existing ?? places[0], into);
  if (notes.length > 0 && !list.shape.reference) {
    throw new Inexpressible("It holds a secret, and this harness's project file cannot refer to a variable instead.");
  }
  const entry = named(list, name, writeEntry(definition, list.shape));
  if (existing) draft.notes.add(replacementNote(existing, definition, replace));
  if (!into && !isDetected(draft, harness)) draft.notes.add(`${harness.name} was not detected on this machine.`);
  for (const note of notes) draft.notes.add(note);

  const isNewFile = draft.text(list.file.path) === undefined;
  const editor = new ConfigEditor(draft, list.file);
  if (isNewFile) editor.addRequiredKeys();
  if (existing) editor.edit({ kind: 'set', path: existing.path, value: entry });
  else editor.add(list.at, list.listed ? undefined : name, entry);
  editor.handOver(into ? 0o644 : undefined);
  const before = isNewFile ? undefined : '';
  return [{ kind: 'file', path: list.file.path, before, after: excerpt(list, name, definition) }];
}

function replacementNote({ list, definition, ownKeys }: Held, wanted: Definition, isAllowed = false): string {
  const fields = definition ? differences(definition, wanted) : ['form'];
  const clash = `${list.file.path} has a server of that name, which differs in ${fields.join(', ')}`;
  if (!isAllowed) throw new Inexpressible(`${clash}. Replace it with --replace.`);
  return `${clash}. It is replaced${ownKeys.length > 0 ? `, and loses ${ownKeys.join(', ')}` : ''}.`;
}

function writable({ disk, machine }: Draft, place: Place | undefined, into: string | undefined): Place {
  if (!place) throw new Inexpressible(`It has no list of servers ${into ? 'in a project' : 'that can be written'}.`);
  const { file, obstacle } = place.list;
  if (obstacle) throw new Inexpressible(obstacle);
  if (into && isInside(disk.resolve(into), disk.resolve(machine.home))) {
    throw new Inexpressible('This folder holds your own settings, so it cannot be taken for a project.');
  }
  if (into && !isInside(disk.resolve(into), disk.resolve(file.path))) {
    throw new Inexpressible(`${file.path} leads out of the project through a link.`);
  }
  return place;
}

function excerpt(list: ServerList, name: string, definition: Definition): string {
  const entry = named(list, name, entryFor(masked(definition), list.shape));
  const [top = name, ...keys] = list.listed ? list.at : [...list.at, name];
  const value = nestedUnder(keys, list.listed ? [entry] : entry);
  return openDocument(list.file.format, '').edit([{ kind: 'set', path: [top], value }]).text;
}

function notesOn(source: Source, into: string | undefined): string[] {
  const { name, harness, project, ownKeys, toolFilters, isOff, definition } = source;
  return [
    ownKeys.length > 0 && `Not copied, being settings of ${harness.name} alone: ${ownKeys.join(', ')}.`,
    toolFilters.length > 0 && `Without ${toolFilters.join(', ')}, the copy offers all of the server's tools.`,
    isOff && `"${name}" is switched off in ${harness.name}, but the copy is on.`,
    definition.isGuess &&
      `${harness.name} does not say the transport. ${definition.transport.toUpperCase()} is assumed.`,
    project && !into && `"${name}" comes from the project ${project}, and the copy will run in every project.`,
  ].filter((note) => typeof note === 'string');
}

function named(list: ServerList, name: string, entry: JsonObject): JsonObject {
  return list.listed ? { name, ...entry } : entry;
}

/** Those that pass the test, or all if none does. */
function preferring<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  return items.some(test) ? items.filter(test) : items;
}
