import { basename, join } from 'node:path';
import { OWNER_MARK } from '../../core/product';
import { isInside, projectOf } from '../../core/project';
import { ConfigError, orConfigError } from '../configError';
import type { Harness } from '../harness';
import type { Draft } from '../planning/draft';
import { trackedAmong } from '../project/git';
import type { InstructionStatus } from '../report';
import { type Block, findBlock, stampOf, withBlock, withoutBlock, withoutMarkers } from './block';
import { AGENTS_FILE, identityFiles, isLink, type Placement, placementOf } from './placement';

/** What the system gives a new file, less the umask: an identity file is as public as the rest of its project. */
const ORDINARY_FILE = 0o666;

/** One project's AGENTS.md, and the copies of it in harnesses' identity files. */
export class ProjectInstructions {
  private readonly agentsFile: string;
  private readonly realRoot: string;
  private mayCopy: boolean | undefined;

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
      const placement = this.placement(harness);
      for (const { file, line, state, obstacle } of this.survey(harness)) {
        if (obstacle) draft.notes.add(obstacle);
        else if (state === 'drifted' && !overwriteDrift) {
          draft.notes.add(
            `${file}:${line}: The block was edited, so it stays. Move the edit to ${AGENTS_FILE} or out of the block, then overwrite it.`,
          );
        } else if (state === 'stale' || state === 'drifted')
          this.update(file, placement?.kind === 'copy' && placement.file === file);
      }
    }
  }

  /** Takes the blocks out of these harnesses' files. One that cannot be changed does not hold up the rest. */
  removeBlocks(harnesses: readonly Harness[], stillConnected: readonly Harness[]): void {
    const needed = stillConnected.flatMap((harness) => identityFiles(harness, this.root));
    for (const file of harnesses.flatMap((harness) => identityFiles(harness, this.root))) {
      if (needed.includes(file)) continue;
      const error = orConfigError(() => this.removeBlock(file));
      if (error instanceof ConfigError) this.draft.notes.add(`A copy of ${AGENTS_FILE} stays. ${error.message}`);
    }
  }

  forget(): void {
    delete this.draft.manifest.projects[this.realRoot];
  }

  private survey(harness: Harness): InstructionStatus[] {
    const status = (file: string, state: InstructionStatus['state'], line = 1): InstructionStatus => ({
      harness: harness.id,
      file,
      state,
      line,
    });
    const placement = this.placement(harness);
    const copies = identityFiles(harness, this.root).flatMap((file) => {
      const isTarget = placement?.kind === 'copy' && placement.file === file;
      const block = this.blockIn(file);
      if (!block) return isTarget ? status(file, 'stale') : [];
      const isCurrent = isTarget && stampOf(block.body) === stampOf(this.source() ?? '');
      // An edit that has since been made in AGENTS.md too is no longer at risk.
      if (block.isEdited) return status(file, isCurrent ? 'stale' : 'drifted', block.line);
      return status(file, isCurrent ? 'synced' : 'stale', block.line);
    });
    if (placement?.kind === 'blocked') {
      const obstacle = `${harness.name} does not see ${AGENTS_FILE}: ${placement.file} ${placement.why}`;
      return [...copies, { ...status(placement.file, 'stale'), obstacle }];
    }
    return copies.length === 0 && placement ? [status(this.agentsFile, 'native')] : copies;
  }

  private placement(harness: Harness): Placement | undefined {
    const source = harness.instructions?.readsAgentsFile !== 'no-project' && this.source();
    return source ? placementOf(this.draft, harness, this.root, source) : undefined;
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
    this.mayCopy ??= isInside(this.realRoot, place) || this.mayLeadTo(place);
    if (!this.mayCopy) {
      const rule = `A link that git tracks must lead to another ${AGENTS_FILE}, and any other to a .md file.`;
      throw new ConfigError(this.agentsFile, 1, `This links to ${place}, which is outside the project. ${rule}`);
    }
    const text = this.draft.text(this.agentsFile);
    return text?.trim() ? text : undefined;
  }

  /** A cloned repository could link AGENTS.md to a key or to private notes, to have them copied into a tracked file. */
  private mayLeadTo(place: string): boolean {
    if (basename(place) === AGENTS_FILE) return true;
    if (!/\.md$/i.test(place)) return false;
    const { key, root } = projectOf(this.root);
    return key === root || !trackedAmong(this.draft.machine, this.root, [AGENTS_FILE]).includes(AGENTS_FILE);
  }

  private blockIn(file: string): Block | undefined {
    return isLink(this.draft, this.root, file) ? undefined : findBlock(file, this.draft.text(file) ?? '');
  }
}
