import { OWNER_MARK } from '../../core/product';
import { ConfigError } from '../configError';
import type { Harness } from '../harness';
import { type ConfigFile, type ConfigPart, isInConfig, type OwnedFile, type Part, type SkillLink } from '../parts';
import { putSkill, removeSkill } from '../skills/placing';
import { ConfigEditor } from './configEditor';
import type { Draft } from './draft';
import { permissionAddress, putEntries, removeEntries } from './entries';
import { partsInUse } from './manifest';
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
    if (inFile(inUse).length > 0) editor?.keep();
    else editor?.release();
  }
  for (const part of unwanted) if (!isInConfig(part)) removeWhole(draft, part);
  for (const part of wanted) {
    if (part.kind === 'file') putFile(draft, part);
    if (part.kind === 'skill') putSkill(draft, part);
  }
}

/** Harnesses share a part by naming the same spot in the same file. */
export function without(draft: Draft, parts: readonly Part[], others: readonly Part[]): Part[] {
  const addressOf = (part: Part): string => {
    if (!isInConfig(part)) return draft.disk.placeOf(part.path);
    const spot = part.kind === 'permission' ? permissionAddress(part) : JSON.stringify(part.at);
    return `${draft.disk.resolve(part.file.path)}\0${spot}`;
  };
  const taken = new Set(others.map(addressOf));
  return parts.filter((part) => !taken.has(addressOf(part)) && taken.add(addressOf(part)));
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
  const foreignHooks = (): Found[] =>
    [...wanted, ...unwanted]
      .flatMap((part) => (part.kind === 'hook' ? findAll(editor.data, part, draft) : []))
      .filter(({ owner }) => owner !== 'us');
  const before = foreignHooks();

  for (const part of unwanted.toReversed()) removeEntries(editor, part);
  if (wanted.length > 0) editor.addRequiredKeys();
  for (const part of wanted) putEntries(editor, part);

  const { whenHooksMove } = harness.wiring;
  for (const [index, { name, path }] of foreignHooks().entries()) {
    if (!whenHooksMove || String(path) === String(before[index]?.path)) continue;
    draft.notes.add(`A ${name} hook of yours in ${file.path} moves up in its list. ${whenHooksMove}`);
  }
  return editor;
}

function putFile(draft: Draft, { path, text, executable }: OwnedFile): void {
  const found = draft.text(path);
  if (found === text) return;
  if (found?.includes(OWNER_MARK) === false) {
    throw new ConfigError(path, 1, 'A file that is not ours has this name. Rename or remove it.');
  }
  draft.findings.push({ subject: path, fault: found === undefined ? 'is missing' : 'was changed' });
  draft.write(path, text, executable ? 0o700 : undefined);
}

function removeWhole(draft: Draft, part: OwnedFile | SkillLink): void {
  if (part.kind === 'file' && draft.disk.mentions(part.path, OWNER_MARK)) draft.write(part.path, undefined);
  if (part.kind === 'skill') removeSkill(draft, part);
}
