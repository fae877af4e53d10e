import type { FileChange, Replacement } from '../../core/events';

interface Section {
  readonly verb: string;
  readonly path: string;
  readonly lines: string[];
  movedTo?: string;
}

const HEADER = /^\*\*\* (?<verb>Add File|Update File|Delete File|Move to): (?<path>.+)$/;

/** The files that a `*** Begin Patch` text touches, and what it does to them. */
export function readPatch(text: string): { paths: string[]; changes: FileChange[] } {
  const sections = sectionsOf(text);
  return {
    paths: sections.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path)),
    changes: sections.flatMap(changeOf),
  };
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  for (const line of text.trimEnd().split(/\r?\n/)) {
    const current = sections.at(-1);
    // A header may be indented, except where that makes it a hunk's context.
    const { verb, path } = HEADER.exec(current?.verb === 'Update File' ? line : line.trimStart())?.groups ?? {};
    if (!verb || !path) current?.lines.push(line);
    else if (verb === 'Move to' && current) current.movedTo = path.trim();
    else sections.push({ verb, path: path.trim(), lines: [] });
  }
  return sections;
}

/** What a moved file holds is not in the patch, so its new path gets no change. */
function changeOf({ verb, path, lines, movedTo }: Section): FileChange[] {
  if (verb === 'Delete File' || movedTo) return [{ path, kind: 'removal' }];
  if (verb === 'Add File') {
    const added = lines.filter((line) => line.startsWith('+')).map((line) => `${line.slice(1)}\n`);
    return [{ path, kind: 'content', text: added.join('') }];
  }
  // A hunk that only adds lines has no `before`, since it does not show where they go.
  return [{ path, kind: 'replacements', replacements: hunksOf(lines).map(replacementOf) }];
}

function hunksOf(lines: readonly string[]): string[][] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith('@@') || line.startsWith('***')) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks.filter((hunk) => hunk.some((line) => /^[+-]/.test(line)));
}

function replacementOf(hunk: readonly string[]): Replacement {
  const without = (mark: string): string =>
    hunk
      .filter((line) => !line.startsWith(mark))
      .map((line) => line.slice(1))
      .join('\n');
  return { before: without('+'), after: without('-') };
}
