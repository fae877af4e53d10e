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

/** An `@path` in code or in a comment is only text. */
function importsIn(markdown: string): string[] {
  let fence = '';
  const prose = markdown.split(/\r\n?|\n/).filter((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (mark?.startsWith(fence)) fence = fence ? '' : mark;
    return !fence && !mark;
  });
  const visible = prose.join('\n').replace(/`[^`\n]*`|<!--.*?(?:-->|$)/gs, ' ');
  return [...visible.matchAll(/(?<!\S)@((?:\\ |[^\s#])+)/g)].map(([, path = '']) => path.replaceAll('\\ ', ' '));
}
