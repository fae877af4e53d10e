import { isDeepStrictEqual } from 'node:util';
import { MCP_SERVER_NAME } from '../../core/product';
import { isTable, membersOf, valueAt } from '../formats/data';
import type { DataPath, Json } from '../formats/format';
import type { ConfigPart, Hooks, JsonObject, Permission, Server } from '../parts';
import type { ConfigEditor } from './configEditor';
import { type Found, findAll, findOurs, labelOf, NAME_IS_TAKEN } from './recognize';

/** Brings a part's container to hold exactly one of each of its entries, and no others of ours. */
export function putEntries(editor: ConfigEditor, part: ConfigPart): void {
  if (part.kind === 'permission') putPermission(editor, part);
  else if (part.kind === 'mcp') putServer(editor, part);
  else putHooks(editor, part);
}

export function removeEntries(editor: ConfigEditor, part: ConfigPart): void {
  if (part.kind === 'permission') removePermission(editor, part);
  else removeSurplus(editor, part, []);
}

export function findPermission(data: unknown, { at, key, value }: Permission): DataPath | undefined {
  const member = membersOf(valueAt(data, at)).find(
    ([name, held]) => (key ?? name) === name && isDeepStrictEqual(held, value),
  );
  return member && [...at, member[0]];
}

export function permissionAddress({ at, key, value }: Permission): string {
  return JSON.stringify([...at, key ?? value]);
}

export function permissionName({ at, key, value }: Permission): string {
  return key === undefined ? String(value) : [...at, key].join('.');
}

function putHooks(editor: ConfigEditor, part: Hooks): void {
  removeSurplus(editor, part, Object.keys(part.byEvent));
  // An edit to one event's list leaves the paths in the others as they are.
  const ours = oursIn(editor, part);
  const newLists: Record<string, Json> = {};
  for (const [event, item] of Object.entries(part.byEvent)) {
    const found = ours.find(({ name }) => name === event);
    if (found && isDeepStrictEqual(asItem(found, found.value), item)) continue;
    editor.report(labelOf(part, event), found ? 'was changed' : 'is missing');
    if (found) replaceHook(editor, found, item);
    else if (valueAt(editor.data, [...part.at, event]) === undefined) newLists[event] = [item];
    else editor.add([...part.at, event], undefined, item);
  }
  if (Object.keys(newLists).length > 0) editor.addContainers(part.at, newLists);
}

/** Replaces in place, since a harness may trust the hooks after ours by their position. */
function replaceHook(editor: ConfigEditor, found: Found, item: JsonObject): void {
  const handler = valueAt(item, ['hooks', 0]) as Json;
  if (!found.group || found.group.size === 1) {
    editor.edit({ kind: 'set', path: found.group?.path ?? found.path, value: item });
  } else if (isDeepStrictEqual(asItem(found, handler), item)) {
    editor.edit({ kind: 'set', path: found.path, value: handler });
  } else {
    // The group's matcher also governs someone else's hook, so ours moves out.
    editor.edit({ kind: 'remove', path: found.path });
    editor.edit({ kind: 'append', path: found.group.path.slice(0, -1), value: item });
  }
}

/** The list item that a hook would be with this handler, and with its group to itself. */
function asItem({ group }: Found, handler: unknown): unknown {
  return group ? { ...group.value, hooks: [handler] } : handler;
}

function putServer(editor: ConfigEditor, part: Server): void {
  removeSurplus(editor, part, [MCP_SERVER_NAME]);
  const found = findAll(editor.data, part, editor.draft).find(({ name }) => name === MCP_SERVER_NAME);
  if (found?.owner === 'other') {
    editor.refuse(found.path, NAME_IS_TAKEN);
  }
  if (found?.owner === 'elsewhere') {
    editor.draft.notes.add(
      `${labelOf(part)} in ${editor.file.path} was written for another platform or hub folder, and stays.`,
    );
    return;
  }
  const entry = { ...(part.listed && { name: MCP_SERVER_NAME }), ...part.entry, ...adjustments(part, found) };
  if (found && isDeepStrictEqual(found.value, entry)) return;
  editor.report(labelOf(part), found ? 'was changed' : 'is missing');
  if (found) editor.edit({ kind: 'set', path: found.path, value: entry });
  else editor.add(part.at, part.listed ? undefined : MCP_SERVER_NAME, entry);
  if (part.allows) editor.draft.notes.add(`${editor.file.path} lets ${part.allows.join(', ')} run without asking.`);
}

function adjustments(part: Server, found: Found | undefined): JsonObject {
  const kept = (part.adjustable ?? []).flatMap((key) => {
    const [ours, theirs] = [part.entry[key], found?.value[key]];
    return theirs === undefined ? [] : [[key, isTable(ours) && isTable(theirs) ? { ...ours, ...theirs } : theirs]];
  });
  return Object.fromEntries(kept);
}

/** Removes every entry of ours but the first under each wanted name. Last first, so that the paths stay true. */
function removeSurplus(editor: ConfigEditor, part: Hooks | Server, wanted: readonly string[]): void {
  const ours = oursIn(editor, part);
  const kept = wanted.map((event) => ours.find(({ name }) => name === event));
  for (const found of ours.toReversed()) {
    editor.adopt(part.kind === 'hook' ? [...part.at, found.name] : part.at);
    if (kept.includes(found)) continue;
    editor.report(labelOf(part, found.name), 'is surplus');
    const isAlone = found.group && membersOf(valueAt(editor.data, found.path.slice(0, -1))).length === 1;
    editor.edit({ kind: 'remove', path: isAlone ? found.group.path : found.path });
  }
}

function oursIn(editor: ConfigEditor, part: Hooks | Server): Found[] {
  return findOurs(editor.data, part, editor.draft);
}

function putPermission(editor: ConfigEditor, part: Permission): void {
  if (findPermission(editor.data, part)) return;
  const { record, draft, file } = editor;
  const name = permissionName(part);
  const isSet = part.key !== undefined && valueAt(editor.data, [...part.at, part.key]) !== undefined;
  if (isSet && !record.permissions.includes(permissionAddress(part))) {
    draft.notes.add(`${file.path} has its own value for ${name}, which stays. We need ${JSON.stringify(part.value)}.`);
    return;
  }
  editor.report(`The permission ${name}`, isSet ? 'was changed' : 'is missing');
  editor.add(part.at, part.key, part.value);
  record.permissions = [...new Set([...record.permissions, permissionAddress(part)])];
}

function removePermission(editor: ConfigEditor, part: Permission): void {
  const { record, draft, file } = editor;
  const path = findPermission(editor.data, part);
  const isOurs = record.permissions.includes(permissionAddress(part));
  record.permissions = record.permissions.filter((address) => address !== permissionAddress(part));
  if (path && isOurs) editor.edit({ kind: 'remove', path });
  else if (path) draft.notes.add(`${permissionName(part)} stays in ${file.path}: nothing shows that we added it.`);
}
