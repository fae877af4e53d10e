import type { ServerShape } from './index';

/** A string from a server's entry, with its references apart from its text, so that no harness's syntax is in it. */
export type Value = readonly Piece[];
type Piece = string | Reference | Placeholder;

/** Stands for an environment variable, which we never read. */
interface Reference {
  readonly variable: string;
  readonly fallback?: string;
}

/** Something that only its own harness can fill in, such as `${input:key}`. */
interface Placeholder {
  readonly placeholder: string;
}

/** The target has no way to say what the source says. The message gives the reason, and never a value. */
export class Inexpressible extends Error {}

const NAME = String.raw`(?<variable>[A-Za-z_]\w*)`;
const REFERENCES = {
  '${NAME}': String.raw`\$\{${NAME}(?::-(?<fallback>[^{}]*))?\}`,
  '${env:NAME}': String.raw`\$\{env:${NAME}\}`,
  '{env:NAME}': String.raw`\{env:${NAME}\}`,
  '${{ secrets.NAME }}': String.raw`\$\{\{ *secrets\.${NAME} *\}\}`,
};
const BARE_REFERENCE = String.raw`\$(?<bare>[A-Za-z_]\w*)`;
const PLACEHOLDER =
  /(?<placeholder>\$\{(?:(?:input|config|command):[^{}]*|workspace[A-Z][\w:]*|userHome|pathSeparator|\/|CLAUDE_(?:PROJECT_DIR|PLUGIN_\w+))\}|\$?\{file:[^{}]*\}|\$\{\{ *inputs\.[^{}]*\}\})/;

/** Where we write no reference, people still write VS Code's, and some versions fill those in. */
export function parseValue(text: string, { reference = '${env:NAME}', bareReferences }: ServerShape): Value {
  if (reference === 'by-name') return literalValue(text);
  const forms = [PLACEHOLDER.source, REFERENCES[reference], ...(bareReferences ? [BARE_REFERENCE] : [])];
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of text.matchAll(new RegExp(forms.join('|'), 'g'))) {
    const { placeholder, bare = '', variable = bare, fallback } = match.groups ?? {};
    pieces.push(...literalValue(text.slice(end, match.index)));
    pieces.push(placeholder ? { placeholder } : { variable, ...(fallback !== undefined && { fallback }) });
    end = match.index + match[0].length;
  }
  return [...pieces, ...literalValue(text.slice(end))];
}

export function literalValue(text: string): Value {
  return text === '' ? [] : [text];
}

/** The value in a harness's own syntax. */
export function wordValue(value: Value, { reference, defaults }: ServerShape): string {
  const word = (piece: Piece): string => {
    if (typeof piece === 'string') return piece;
    if ('placeholder' in piece) {
      throw new Inexpressible(`It uses ${piece.placeholder}, which only the harness that it comes from can fill in.`);
    }
    const { variable, fallback } = piece;
    const lead = `It refers to the variable ${variable}`;
    if (!reference) throw new Inexpressible(`${lead}, and this harness has no way to refer to one.`);
    if (fallback !== undefined && !defaults) {
      throw new Inexpressible(`${lead} with a default value, which this harness cannot express.`);
    }
    if (reference === 'by-name') {
      throw new Inexpressible(
        `${lead} where this harness cannot: it passes on only a variable under its own name, a whole header or a bearer token.`,
      );
    }
    return reference.replace('NAME', () => (fallback === undefined ? variable : `${variable}:-${fallback}`));
  };
  return value.map(word).join('');
}

/** The value as we show it, whichever harness it came from. */
export function plainText(value: Value): string {
  const text = (piece: Piece): string => {
    if (typeof piece === 'string') return piece;
    if ('placeholder' in piece) return piece.placeholder;
    return `\${${piece.variable}${piece.fallback === undefined ? '' : `:-${piece.fallback}`}}`;
  };
  return value.map(text).join('');
}

/** The variable's name, if the value is this lead and then one reference with no default. */
export function soleVariable(value: Value, lead = ''): string | undefined {
  const last = value.at(-1);
  const isSole = typeof last === 'object' && 'variable' in last && last.fallback === undefined;
  return isSole && plainText(value.slice(0, -1)) === lead ? last.variable : undefined;
}
