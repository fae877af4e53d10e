import { redact } from '../../core/text/redact';

export type Clean = (text: string) => string;

const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;
const ANY_HOME = /(?<![\w.~/-])(?:(?:\/mnt\/[a-z])?\/(?:home|Users)\/|[A-Za-z]:[\\/]+Users[\\/]+)[^\s\\/"'`:;]+/g;
const PRIVATE_TEMP = /(?:\/private)?\/var\/folders\/[\w+-]+\/[\w+-]+\/T\b/g;

/** Makes text fit for a skill that may leave this machine: no secret, no hidden character, no path of the user's. */
export function portable(home: string, roots: readonly string[]): Clean {
  const places = [...roots.map((root) => [root, '.'] as const), [home, '$HOME'] as const]
    .filter(([path]) => /[^\\/:][\\/]*$/.test(path))
    .sort(([a], [b]) => b.length - a.length)
    .map(([path, name]) => [patternOf(path), name] as const);
  return (text) =>
    places
      .reduce((rest, [path, name]) => rest.replace(path, () => name), redact(text.replace(UNSEEN, '')))
      .replace(ANY_HOME, () => '$HOME')
      .replace(PRIVATE_TEMP, () => '$TMPDIR')
      .replace(/^cd (["']?)\.\/?\1 && /gm, '')
      // Claude Code runs what follows either mark as it loads a skill, with no tool call.
      .replace(/!(?=`)/g, '! ')
      .replace(/(?<=```)!/g, ' !');
}

function patternOf(path: string): RegExp {
  const parts = path.split(/[\\/]/).map((part) => part.replace(/[$()*+.?[\]^{|}]/g, '\\$&').replaceAll(' ', '\\\\? '));
  return new RegExp(`(?<![\\w.])${parts.join('[\\\\/]{1,2}')}(?![\\w-]|\\.\\w)`, 'g');
}
