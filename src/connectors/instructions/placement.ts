import { basename, dirname, join } from 'node:path';
import { isInside } from '../../core/project';
import { ConfigError, orConfigError } from '../configError';
import type { Harness } from '../harness';
import type { Draft } from '../planning/draft';
import { allSitesOf } from '../site';
import { findBlock, stampOf, withoutBlock } from './block';
import { importsFile } from './imports';

export const AGENTS_FILE = 'AGENTS.md';

/** How a harness gets a project's AGENTS.md. */
export type Placement =
  | { readonly kind: 'native' }
  | { readonly kind: 'copy'; readonly file: string }
  /** It misses AGENTS.md because of a file that is not ours to change. */
  | { readonly kind: 'blocked'; readonly file: string; readonly why: string };

export function placementOf(draft: Draft, harness: Harness, root: string, source: string): Placement {
  const rules = harness.instructions;
  if (!rules || rules.readsAgentsFile === 'no-project') return { kind: 'native' };
  if (rules.readsAgentsFile === 'unless-overridden') {
    const file = join(root, rules.override);
    return draft.disk.exists(file) ? { kind: 'blocked', file, why: 'is there to replace it.' } : { kind: 'native' };
  }

  // A blank file does not switch the reading off.
  const own = identityFiles(harness, root).filter((file) => handWritten(draft, file).trim());
  const inherited = rules.inherits ? filesAbove(draft, harness, root) : [];
  const leadsToSource = (file: string): boolean => {
    const text = handWritten(draft, file);
    const agentsFile = join(root, AGENTS_FILE);
    if (draft.disk.resolve(file) === draft.disk.resolve(agentsFile)) return true;
    return stampOf(text) === stampOf(source) || (rules.imports && importsFile(draft, file, text, agentsFile));
  };
  if ([...own, ...inherited].some(leadsToSource) || own.some((file) => isLinkAsText(handWritten(draft, file)))) {
    return { kind: 'native' };
  }

  const first = join(root, rules.files[0]);
  const missesSource = rules.readsAgentsFile === 'never' || inherited.length > 0;
  const file = own.find((each) => !isLink(draft, root, each)) ?? own[0] ?? (missesSource && first);
  if (file && isLink(draft, root, file)) return { kind: 'blocked', file, why: 'is a link, so we do not write to it.' };
  return file ? { kind: 'copy', file } : { kind: 'native' };
}

export function identityFiles({ instructions }: Harness, folder: string): string[] {
  return instructions && 'files' in instructions ? instructions.files.map((name) => join(folder, name)) : [];
}

/** A write there would land in another file, perhaps another project's. */
export function isLink({ disk }: Draft, root: string, file: string): boolean {
  return disk.resolve(file) !== disk.placeOf(file) || !isInside(disk.resolve(root), disk.resolve(file));
}

/** The one in the harness's own root holds the user's instructions for every project, and does not count. */
function filesAbove(draft: Draft, harness: Harness, root: string): string[] {
  const ownRoots = allSitesOf(draft, harness).map((site) => draft.disk.resolve(site.root));
  const files: string[] = [];
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder)) {
    files.push(...identityFiles(harness, dirname(folder)));
  }
  return files.filter((file) => {
    const text = orConfigError(() => handWritten(draft, file));
    return !(text instanceof ConfigError) && text.trim() && !ownRoots.includes(draft.disk.resolve(dirname(file)));
  });
}

function handWritten(draft: Draft, file: string): string {
  const text = draft.text(file) ?? '';
  const block = findBlock(file, text);
  return block ? withoutBlock(text, block) : text;
}

/** Where links are off, git checks one out as a file that holds the target's path. */
function isLinkAsText(text: string): boolean {
  return /^[./]+$/.test(dirname(text)) && basename(text) === AGENTS_FILE;
}
