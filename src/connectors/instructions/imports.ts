import { dirname, resolve } from 'node:path';
import { ConfigError, orConfigError } from '../configError';
import type { Draft } from '../planning/draft';

/** Claude Code follows imports this far. */
const MOST_HOPS = 5;

/** Whether a file's `@path` imports lead to `target`, directly or through other files. */
export function importsFile(draft: Draft, file: string, text: string, target: string): boolean {
  const { disk, machine } = draft;
  const seen = new Set<string>();
  let frontier = [{ file, text }];
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    frontier = frontier
      .flatMap((from) =>
        importsIn(from.text).map((path) =>
          resolve(
            dirname(from.file),
            path.replace(/^~(?=\/)/, () => machine.home),
          ),
        ),
      )
      .filter((path) => disk.exists(path) && !seen.has(disk.resolve(path)) && seen.add(disk.resolve(path)))
      .map((path) => {
        const imported = orConfigError(() => draft.text(path));
        return { file: path, text: imported instanceof ConfigError ? '' : (imported ?? '') };
      });
  }
  return seen.has(disk.resolve(target));
}

/** An `@path` in code or in a comment is only text. Emphasis around it and punctuation after it are not part of it. */
function importsIn(markdown: string): string[] {
  const visible = proseOf(markdown).replace(/`[^`\n]*`|<!--.*?(?:-->|$)/gs, ' ');
  return [...visible.matchAll(/(?<!\S)[*_]{0,3}@((?:\\ |[^\s#]){1,1000})/g)].map(([, path = '']) =>
    path.replace(/[*_.,;:!?]+$/, '').replaceAll('\\ ', ' '),
  );
}

/** The text without its fenced and indented code. */
function proseOf(markdown: string): string {
  let fence = '';
  /** Whether an indented line would go on with a paragraph or a list item, rather than be code. */
  let continues = false;
  let inList = false;
  const lines = markdown.split(/\r\n?|\n/).filter((line) => {
    const mark = /^\s*(```|~~~)[`~]*(?=[^`]*$)/.exec(line.slice(0, 200))?.[0].trim();
    if (mark?.startsWith(fence)) fence = fence ? '' : mark;
    if (/^\S/.test(line)) inList = /^(?:[-*+]|\d+[.)])\s/.test(line);
    const isCode = fence || mark || (/^(?: {4}|\t)/.test(line) && !continues && !inList);
    continues = !isCode && /^(?!#)\s*\S/.test(line);
    return !isCode;
  });
  return lines.join('\n');
}
