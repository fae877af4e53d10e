import { MCP_SERVER_NAME, OWNER_MARK } from '../../core/product';
import type { Harness } from '../harness';
import { type ConfigFile, type ConfigPart, isInConfig, type Part, pathOf } from '../parts';
import { putDefinition, removeDefinition } from '../skills/definitions';
import { putSkill, removeSkill } from '../skills/placing';
import { ConfigEditor } from './configEditor';
import type { Draft } from './draft';
import { findPermission, permissionAddress, permissionName, putEntries, removeEntries } from './entries';
import { partsInUse } from './manifest';
import { putFile, removeFile } from './ownedFiles';
import { type Found, findAll } from './recognize';
import { checkShape } from './shape';

/** Puts the `wanted` parts in the draft, and takes out those `former` ones that no connection has any more. */
export function reconcile(draft: Draft, harness: Harness, wanted: readonly Part[], former: readonly Part[] = []): void {
  const inUse = [...wanted, ...partsInUse(draft.manifest)];
  const unwanted = without(draft, former, inUse);
  const placeOf = (part: ConfigPart): string => draft.disk.resolve(part.file.path);

  const files = new Map([...unwanted, ...wanted].filter(isInConfig).map((part) => [placeOf(part), part.file]));
  for (const [place, file] of files) {
    const inFile = (parts: readonly Part[]): ConfigPart[] =>
      parts.filter(isInConfig).filter((part) => placeOf(part) === place);
    const editor = editConfig(draft, harness, file, inFile(wanted), inFile(unwanted));
    if (inUse.some((part) => isInConfig(part) && placeOf(part) === place)) editor?.keep();
    else editor?.release();
  }
  placeWholeFiles(draft, wanted, unwanted, former);
}

/** Harnesses share a part by naming the same spot in the same file. */
export function without(draft: Draft, parts: readonly Part[], others: readonly Part[]): Part[] {
  if (parts.length === 0) return [];
  const addressOf = (part: Part): string => {
    if (!isInConfig(part)) return draft.disk.placeOf(part.path);
    const spot = part.kind === 'permission' ? permissionAddress(part) : JSON.stringify(part.at);
    return `${draft.disk.resolve(part.file.path)}\0${spot}`;
  };
  const taken = new Set(others.map(addressOf));
  return parts.filter((part) => !taken.has(addressOf(part)) && taken.add(addressOf(part)));
}

function placeWholeFiles(
  draft: Draft,
  wanted: readonly Part[],
  unwanted: readonly Part[],
  former: readonly Part[],
): void {
  for (const part of unwanted) {
    if (part.kind === 'file') removeFile(draft, part);
    if (part.kind === 'skill') removeSkill(draft, part);
    if (part.kind === 'definition') removeDefinition(draft, part);
  }
  for (const part of wanted) {
    const written = former.find((each) => pathOf(each) === pathOf(part));
    if (part.kind === 'file') putFile(draft, part, written?.kind === 'file' ? written.text : undefined);
    if (part.kind === 'definition') putDefinition(draft, part);
    if (part.kind === 'skill') putSkill(draft, part, written?.kind === 'skill' ? written.target : undefined);
  }
}

function editConfig(
  draft: Draft,
  harness: Harness,
  file: ConfigFile,
  wanted: ConfigPart[],
  unwanted: ConfigPart[],
): ConfigEditor | undefined {
  // A broken file that holds nothing of ours must not stand in the way of an uninstall.
  const isKnown = draft.disk.resolve(file.path) in draft.manifest.configs;
  if (wanted.length === 0 && !isKnown && !draft.disk.mentions(file.path, OWNER_MARK)) return undefined;

  for (const part of wanted) checkShape(draft.document(file), part);
  const editor = new ConfigEditor(draft, file);
  const { whenHooksMove } = harness.wiring;
  const foreignHooks = (): Found[] =>
    (whenHooksMove ? [...wanted, ...unwanted] : [])
      .flatMap((part) => (part.kind === 'hook' ? findAll(editor.data, part, draft) : []))
      .filter(({ owner }) => owner !== 'us');
  const before = foreignHooks();

  for (const part of unwanted.toReversed()) removeEntries(editor, part);
  if (wanted.length > 0) editor.addRequiredKeys();
  const missing = wanted
    .filter((part) => part.kind === 'permission')
    .filter((part) => !findPermission(editor.data, part));
  // Hooks are most of our text, which every later edit would have to parse.
  const hooksLast = wanted.toSorted((a, b) => Number(a.kind === 'hook') - Number(b.kind === 'hook'));
  for (const part of hooksLast) putEntries(editor, part);

  const granted = missing
    .filter((part) => findPermission(editor.data, part))
    .map((part) => permissionName(part).replace(`mcp__${MCP_SERVER_NAME}__`, ''));
  if (granted.length > 0) draft.notes.add(`${file.path} allows ${granted.join(', ')} without asking.`);

  for (const [index, { name, path }] of foreignHooks().entries()) {
    if (String(path) === String(before[index]?.path)) continue;
    draft.notes.add(`A ${name} hook of yours in ${file.path} moves up in its list. ${whenHooksMove}`);
  }
  return editor;
}
