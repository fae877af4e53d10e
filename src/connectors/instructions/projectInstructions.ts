import { basename, join } from 'node:path';
import { OWNER_MARK } from '../../core/product';
import { isInside } from '../../core/project';
import { ConfigError, orConfigError } from '../configError';
import type { Harness } from '../harness';
import type { Draft } from '../planning/draft';
import type { InstructionStatus } from '../report';
import { type Block, findBlock, stampOf, withBlock, withoutBlock, withoutMarkers } from './block';
import { importsFile } from './imports';

export const AGENTS_FILE = 'AGENTS.md';

/** What the system gives a new file, less the umask: an identity file is as public as the rest of its project. */
const ORDINARY_FILE = 0o666;

/** One project's AGENTS.md, and the copies of it in harnesses' identity files. */
export class ProjectInstructions {
  private readonly agentsFile: string;
  private readonly realRoot: string;

  constructor(
    private readonly draft: Draft,
    private readonly root: string,
  ) {
    this.agentsFile = join(root, AGENTS_FILE);
    this.realRoot = draft.disk.resolve(root);
  }

  get isSynced(): boolean {
    return this.realRoot in this.draft.manifest.projects;
  }

  statuses(harness: Harness): InstructionStatus[] {
    const found = orConfigError(() => this.survey(harness));
    if (!(found instanceof ConfigError)) return found;
    const { file, line, message } = found;
    return [{ harness: harness.id, file, line, state: 'stale', obstacle: message }];
  }

  sync(harnesses: readonly Harness[], overwriteDrift: boolean): void {
    const { draft } = this;
    draft.manifest.projects[this.realRoot] ??= [];
    if (!this.source()) draft.notes.add(`There is nothing to copy: ${this.agentsFile} is missing or empty.`);
    for (const harness of harnesses) {
      const target = this.targetOf(harness);
      for (const { file, line, state, obstacle } of this.survey(harness)) {
        if (obstacle) draft.notes.add(obstacle);
        else if (state === 'drifted' && !overwriteDrift) {
          draft.notes.add(
            `${file}:${line}: The block was edited, so it stays. Move the edit to ${AGENTS_FILE} or out of the block, then overwrite it.`,
          );
        } else if (state === 'stale' || state === 'drifted') this.update(file, file === target);
      }
    }
  }

  /** Takes the blocks out of these harnesses' files. One that cannot be changed does not hold up the rest. */
  removeBlocks(harnesses: readonly Harness[], stillConnected: readonly Harness[]): void {
    const needed = stillConnected.flatMap((harness) => this.filesOf(harness));
    for (const file of harnesses.flatMap((harness) => this.filesOf(harness))) {
      if (needed.includes(file)) continue;
      const error = orConfigError(() => this.removeBlock(file));
      if (error instanceof ConfigError) this.draft.notes.add(`A copy of ${AGENTS_FILE} stays. ${error.message}`);
    }
  }

  forget(): void {
    delete this.draft.manifest.projects[this.realRoot];
  }

  private survey(harness: Harness): InstructionStatus[] {
    const rules = harness.instructions;
    const status = (file: string, state: InstructionStatus['state'], line = 1): InstructionStatus => ({
      harness: harness.id,
      file,
      state,
      line,
    });
    const blocked = (file: string, why: string): InstructionStatus[] => [
      {
        ...status(file, 'stale'),
        obstacle: `${harness.name} does not see ${AGENTS_FILE}: ${file} ${why}, so it is left alone.`,
      },
    ];
    const source = this.source();
    const override = rules?.readsAgentsFile === 'unless-overridden' && join(this.root, rules.override);
    if (source && override && this.draft.disk.exists(override)) return blocked(override, 'is there to replace it');

    const target = this.targetOf(harness);
    if (target && this.isLink(target)) return blocked(target, 'is a link to another file');
    const copies = this.filesOf(harness).flatMap((file) => {
      const block = this.blockIn(file);
      if (!block) return file === target ? status(file, 'stale') : [];
      const isCurrent = file === target && stampOf(block.body) === stampOf(source ?? '');
      // An edit that has since been made in AGENTS.md too is no longer at risk.
      if (block.isEdited) return status(file, isCurrent ? 'stale' : 'drifted', block.line);
      return status(file, isCurrent ? 'synced' : 'stale', block.line);
    });
    return copies.length === 0 && source ? [status(this.agentsFile, 'native')] : copies;
  }

  /** The file that should hold the block, unless the harness sees AGENTS.md anyway. */
  private targetOf(harness: Harness): string | undefined {
    const rules = harness.instructions;
    const source = this.source();
    if (!source || !rules || !('files' in rules)) return undefined;
    const files = this.filesOf(harness);
    const present = files.filter((file) => this.draft.text(file) !== undefined);
    if (present.some((file) => this.leadsToSource(file, source, rules.imports))) return undefined;
    if (present.length === 0) return rules.readsAgentsFile === 'never' ? files[0] : undefined;
    return present.find((file) => !this.isLink(file)) ?? present[0];
  }

  private leadsToSource(file: string, source: string, imports: boolean): boolean {
    const { draft } = this;
    if (draft.disk.resolve(file) === draft.disk.resolve(this.agentsFile)) return true;
    const text = draft.text(file) ?? '';
    const block = findBlock(file, text);
    const own = block ? withoutBlock(text, block) : text;
    // Where links are off, git checks one out as a file that holds the target's name.
    const isLinkAsText = !/\s/.test(own) && basename(own) === AGENTS_FILE && !own.startsWith('@');
    return (
      isLinkAsText || stampOf(own) === stampOf(source) || (imports && importsFile(draft, file, own, this.agentsFile))
    );
  }

  private update(file: string, isTarget: boolean): void {
    const { draft } = this;
    const text = draft.text(file);
    const block = this.blockIn(file);
    const source = this.source() ?? '';
    if (text === undefined) {
      draft.manifest.projects[this.realRoot] = [...this.created(), draft.disk.resolve(file)];
      draft.write(file, `${withBlock('', undefined, source)}\n`, ORDINARY_FILE);
    } else if (isTarget) draft.write(file, withBlock(text, block, source));
    else if (block) this.writeRest(file, withoutBlock(text, block));
  }

  private removeBlock(file: string): void {
    const { draft } = this;
    const block = draft.disk.mentions(file, OWNER_MARK) && this.blockIn(file);
    if (!block) return;
    draft.disk.checkWritable(file, draft.disk.resolve(file));
    if (block.isEdited) draft.notes.add(`The block in ${file} was edited, so its text stays and only the markers go.`);
    this.writeRest(file, (block.isEdited ? withoutMarkers : withoutBlock)(draft.text(file) ?? '', block));
  }

  private writeRest(file: string, rest: string): void {
    const { draft } = this;
    const place = draft.disk.resolve(file);
    draft.write(file, this.created().includes(place) && rest.trim() === '' ? undefined : rest);
    if (this.isSynced) draft.manifest.projects[this.realRoot] = this.created().filter((other) => other !== place);
  }

  private created(): readonly string[] {
    return this.draft.manifest.projects[this.realRoot] ?? [];
  }

  private source(): string | undefined {
    const place = this.draft.disk.resolve(this.agentsFile);
    // A cloned repository could link AGENTS.md to a key in the home, to have it copied into a tracked file.
    if (!isInside(this.realRoot, place) && !/\.md$/i.test(place)) {
      throw new ConfigError(
        this.agentsFile,
        1,
        `This links to ${place}, which is outside the project and not Markdown.`,
      );
    }
    const text = this.draft.text(this.agentsFile);
    return text?.trim() ? text : undefined;
  }

  private filesOf({ instructions }: Harness): string[] {
    return instructions && 'files' in instructions ? instructions.files.map((name) => join(this.root, name)) : [];
  }

  private blockIn(file: string): Block | undefined {
    return this.isLink(file) ? undefined : findBlock(file, this.draft.text(file) ?? '');
  }

  /** A write there would land in another file, perhaps another project's. */
  private isLink(file: string): boolean {
    const place = this.draft.disk.resolve(file);
    return place !== this.draft.disk.placeOf(file) || !isInside(this.realRoot, place);
  }
}
