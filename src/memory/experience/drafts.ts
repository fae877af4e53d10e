import { existsSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { makePrivateFolder, namesIn, writePrivateFile } from '../../core/files/privateFiles';
import type { HubPaths } from '../../core/paths';
import { frontMatterOf } from './frontMatter';
import { type SkillText, skillFileOf } from './skillText';

export interface SkillDraft {
  /** Its folder's. */
  readonly name: string;
  readonly file: string;
}

/** Skills that are still being written, in a folder that no harness loads. */
export class Drafts {
  constructor(private readonly paths: HubPaths) {}

  list(): SkillDraft[] {
    return namesIn(this.paths.drafts)
      .map((name) => this.at(name))
      .filter(({ file }) => existsSync(file));
  }

  named(name: string): SkillDraft {
    const draft = this.list().find((each) => each.name === name);
    if (!draft) throw new Error(`There is no draft named ${name}.`);
    return draft;
  }

  /** Never overwrites: beside an edited draft or an installed skill of that name, the new one gets a number. */
  add(skill: SkillText): SkillDraft {
    for (let number = 1; ; number++) {
      const draft = this.at(number === 1 ? skill.name : `${skill.name}-${number}`);
      const text = skillFileOf({ ...skill, name: draft.name });
      const found = unlessMissing(() => readFileSync(draft.file, 'utf8'));
      if (existsSync(join(this.paths.ownSkills, draft.name)) || (found ?? text) !== text) continue;
      if (found === undefined) writePrivateFile(draft.file, text);
      return draft;
    }
  }

  /** Checks a draft, and renames its folder if its front matter now has another name, as the two must agree. */
  settle(name: string): SkillDraft {
    const { file } = this.named(name);
    const settled = this.at(frontMatterOf(readFileSync(file, 'utf8')).name);
    if (settled.name !== name) move(dirname(file), dirname(settled.file));
    return settled;
  }

  /** Moves a settled draft among the user's own skills, and back if `share` cannot give it to the harnesses. */
  install<T>({ name, file }: SkillDraft, share: (folder: string) => T): T {
    const folder = join(this.paths.ownSkills, name);
    move(dirname(file), folder);
    try {
      return share(folder);
    } catch (error) {
      move(folder, dirname(file));
      throw error;
    }
  }

  private at(name: string): SkillDraft {
    return { name, file: join(this.paths.drafts, name, 'SKILL.md') };
  }
}

function move(from: string, to: string): void {
  if (existsSync(to)) throw new Error(`The name ${basename(to)} is taken by ${to}. Give the draft another.`);
  makePrivateFolder(dirname(to));
  renameSync(from, to);
}
