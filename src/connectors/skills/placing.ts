import { dirname, join } from 'node:path';
import { shortHash } from '../../core/hash';
import { OWNER_MARK } from '../../core/product';
import { ConfigError, orConfigError } from '../configError';
import type { SkillLink } from '../parts';
import type { Draft } from '../planning/draft';
import { copyFiles, filesOf } from './folders';

/** In a copy of ours. It holds a hash of the other files, which tells whether the user has edited them. */
const MARKER = '.harness-hub-copy';

/** Links or copies one of the hub's skills into a harness's folder, unless something else has its name there. */
export function putSkill(draft: Draft, part: SkillLink, formerTarget: string | undefined): void {
  if (isLinked(draft, part)) return;
  const hubHasMoved = formerTarget !== undefined && draft.linkTarget(part.path) === formerTarget;
  const isTaken = !hubHasMoved && draft.disk.isTaken(part.path);
  if (isTaken && !isCopy(draft, part.path)) {
    draft.notes.add(`${part.path} is not our link or copy, so it stays and the skill is not installed there.`);
  } else if (isTaken || part.copy) {
    const error = orConfigError(() => putCopy(draft, part));
    if (error instanceof ConfigError) draft.notes.add(`A skill is not copied to ${part.path}. ${error.message}`);
  } else {
    draft.findings.push({ subject: `The link ${part.path}`, fault: 'is missing' });
    draft.link(part.path, part.target);
  }
}

export function removeSkill(draft: Draft, part: SkillLink): void {
  if (isLinked(draft, part)) draft.link(part.path, undefined);
  else if (isCopy(draft, part.path)) removeFiles(draft, part.path, uneditedFiles(draft, part.path) ?? []);
}

export function isPlaced(draft: Draft, part: SkillLink): boolean {
  return isLinked(draft, part) || isCopy(draft, part.path);
}

function isLinked(draft: Draft, { path, target }: SkillLink): boolean {
  const found = draft.linkTarget(path);
  return found !== undefined && (found === target || draft.disk.resolve(path) === draft.disk.resolve(target));
}

function isCopy({ disk }: Draft, path: string): boolean {
  return disk.linkTarget(path) === undefined && disk.mentions(join(path, MARKER), OWNER_MARK);
}

function putCopy(draft: Draft, { path, target }: SkillLink): void {
  const files = filesOf(draft, target);
  const marker = markerFor(files);
  const found = draft.bytes(join(path, MARKER));
  if (found === marker) return;
  const old = found === undefined ? [] : uneditedFiles(draft, path);
  if (!old) return;
  draft.findings.push({ subject: `The copy ${path}`, fault: found ? 'is out of date' : 'is missing' });
  removeFiles(draft, path, old);
  copyFiles(draft, files.set(MARKER, marker), target, path);
}

/** The names in a copy. Undefined, with a note, once the user has made it their own. */
function uneditedFiles(draft: Draft, copy: string): string[] | undefined {
  const files = orConfigError(() => filesOf(draft, copy));
  if (!(files instanceof ConfigError) && files.get(MARKER) === markerFor(files)) {
    const place = draft.disk.resolve(copy);
    const names = [...files.keys()];
    // A link in place of a file is an edit too, and a write would go through it.
    if (names.every((name) => draft.disk.resolve(join(copy, name)) === join(place, name))) return names;
  }
  draft.notes.add(`${copy} was edited after we copied it, so it stays as it is.`);
  return undefined;
}

function removeFiles(draft: Draft, copy: string, names: readonly string[]): void {
  const place = draft.disk.resolve(copy);
  for (const name of names) {
    draft.writeBytes(join(copy, name), undefined);
    // The folders go too, even if the manifest that recorded them is lost.
    for (let folder = dirname(join(place, name)); folder.startsWith(place); folder = dirname(folder)) {
      if (!draft.manifest.folders.includes(folder)) draft.manifest.folders = [...draft.manifest.folders, folder];
    }
  }
}

function markerFor(files: ReadonlyMap<string, string>): string {
  const hashes = [...files].flatMap(([name, bytes]) => (name === MARKER ? [] : `${name} ${shortHash(bytes)}`));
  return `${OWNER_MARK}: a copy that follows its source until you edit it.\n${shortHash(hashes.sort().join('\n'))}\n`;
}
