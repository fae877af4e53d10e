import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isInside } from '../../core/project';
import { ConfigError, orConfigError } from '../configError';
import type { Harness } from '../harness';
import { isPresent } from '../planning/connection';
import type { Draft } from '../planning/draft';
import type { UserSkill } from '../report';
import { sitesOf } from '../site';
import { copyFiles, filesOf, SKILL_FILE, skillsIn } from './folders';
import { isPlaced } from './placing';

/** Where a harness that is present looks for skills. */
interface Reader {
  readonly harness: string;
  /** A new skill goes into the first. */
  readonly folders: readonly [string, ...string[]];
  readonly needsCopy: boolean;
}

/** The skills in harnesses' folders that are not the hub's, one for each name. */
export function userSkills(draft: Draft, harnesses: readonly Harness[]): UserSkill[] {
  const readers = readersAmong(draft, harnesses);
  const found = readers.flatMap((reader) => ownSkills(draft, reader).map((path) => ({ reader, path })));
  const names = [...new Set(found.map(({ path }) => basename(path)))].sort();
  return names.map((name) => {
    const holders = found.filter(({ path }) => basename(path) === name);
    const paths = holders.map(({ path }) => path);
    const original = paths.find((path) => draft.disk.linkTarget(path) !== undefined) ?? (paths[0] as string);
    return {
      name,
      folder: basename(draft.disk.resolve(original)) === name ? draft.disk.resolve(original) : original,
      harnesses: [...new Set(holders.map(({ reader }) => reader.harness))],
      shared: readers.every((reader) => holders.some((holder) => holder.reader === reader)),
    };
  });
}

/** The links and copies carry no mark and are in no connection, so they are the user's from then on. */
export function draftShareSkill(draft: Draft, harnesses: readonly Harness[], skill: string): void {
  const { disk } = draft;
  const source = disk.resolve(skill);
  if (!disk.exists(join(source, SKILL_FILE))) throw new ConfigError(skill, 1, `This folder has no ${SKILL_FILE}.`);
  if (isInside(disk.resolve(draft.paths.skills), source)) {
    throw new ConfigError(skill, 1, "This skill is in the hub's folder, so every connected harness has it already.");
  }
  const served = new Set<string>();
  // Where harnesses share a folder, a copy serves them all.
  const readers = readersAmong(draft, harnesses).toSorted((a, b) => Number(b.needsCopy) - Number(a.needsCopy));
  for (const { folders, needsCopy } of readers) {
    const taken = folders.map((folder) => join(folder, basename(skill))).filter((path) => disk.isTaken(path));
    const path = join(folders[0], basename(skill));
    if (taken.some((each) => disk.resolve(each) === source) || served.has(disk.placeOf(path))) continue;
    served.add(disk.placeOf(path));
    if (taken[0]) draft.notes.add(`${taken[0]} is there already, and stays as it is.`);
    else if (needsCopy) copyFiles(draft, filesOf(draft, source), source, path);
    else draft.link(path, source);
  }
}

/** Takes back the skills that were installed from drafts, whose links would lead nowhere once the hub's folder is gone. */
export function draftWithdrawOwnSkills(draft: Draft, harnesses: readonly Harness[]): void {
  const { disk } = draft;
  const { ownSkills } = draft.paths;
  const folders = new Set(readersAmong(draft, harnesses).flatMap((reader) => reader.folders));
  for (const name of skillsIn(disk, ownSkills)) {
    const source = disk.resolve(join(ownSkills, name));
    for (const path of [...folders].map((folder) => join(folder, name))) {
      if (disk.linkTarget(path) !== undefined) {
        if (disk.resolve(path) === source) draft.link(path, undefined);
      } else if (disk.isFolder(path) && isDeepStrictEqual(filesOf(draft, path), filesOf(draft, source))) {
        for (const file of filesOf(draft, path).keys()) draft.writeBytes(join(path, file), undefined);
      }
    }
  }
}

function readersAmong(draft: Draft, harnesses: readonly Harness[]): Reader[] {
  return harnesses.flatMap((harness) => {
    const readers = orConfigError(() =>
      sitesOf(draft, harness).flatMap((site): Reader[] => {
        const part =
          isPresent(draft, harness, site) && harness.wiring.parts(site).find((each) => each.kind === 'skill');
        if (!part) return [];
        return [{ harness: harness.id, folders: [dirname(part.path), site.inRoot('skills')], needsCopy: !!part.copy }];
      }),
    );
    return readers instanceof ConfigError ? [] : readers;
  });
}

function ownSkills(draft: Draft, { folders }: Reader): string[] {
  const { skills } = draft.paths;
  return folders.flatMap((folder) =>
    skillsIn(draft.disk, folder).flatMap((name) => {
      const path = join(folder, name);
      return isPlaced(draft, { kind: 'skill', path, target: join(skills, name) }) ? [] : path;
    }),
  );
}
