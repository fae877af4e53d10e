import { parseArgs } from 'node:util';
import { CommandFailed, matchInTime, Unmodelled } from './failures';
import { type Options, optionsOf } from './options';

export interface Grep {
  readonly pattern: string;
  readonly options: Options;
  readonly paths: string[];
  /** The lines that it prints of these. */
  filter(lines: readonly string[]): string[];
}

const VALUE_LETTERS = [...'emABCgt'];
const KNOWN = `rRnHhiSlcvwFEPIs${VALUE_LETTERS.join(':')}:`;
const SHORT_FORMS: Readonly<Record<string, string>> = {
  '--recursive': '-r',
  '--ignore-case': '-i',
  '--line-number': '-n',
  '--files-with-matches': '-l',
  '--fixed-strings': '-F',
  '--glob': '-g',
};
/** These change nothing here. */
const IDLE_OPTION = /^--(?:colou?r(?:=\w+)?|no-heading|hidden|include=\*\.md)$/;
/** Roughly any script's letters. `\p{L}` needs the `u` flag, which refuses patterns that grep takes. */
const WORD = String.raw`[\w\u00c0-\u1fff\u3040-\ud7ff]`;

export function isGrep(program: string): boolean {
  return ['grep', 'egrep', 'fgrep', 'rg'].includes(program);
}

/** The paths among the arguments, whatever options stand between them. */
export function grepOperands(args: readonly string[]): string[] {
  const options = Object.fromEntries(VALUE_LETTERS.map((short) => [short, { short, type: 'string' as const }]));
  const { values, positionals } = parseArgs({ args: shortened(args), options, strict: false });
  return positionals.slice('e' in values || 'files' in values ? 0 : 1);
}

export function grepOf(program: string, args: readonly string[]): Grep {
  const options = optionsOf(shortened(args), KNOWN);
  const patterns = options.has('e') ? options.valuesOf('e') : options.operands.slice(0, 1);
  const filter = (lines: readonly string[]): string[] => {
    const expression = expressionOf(program, patterns, options);
    const hits = matchInTime(() => lines.map((line) => expression.test(line.normalize()) !== options.has('v')));
    if (options.has('c')) return [String(hits.filter(Boolean).length)];
    const reach = (letter: string): number => Number(options.valuesOf(letter)[0] ?? options.valuesOf('C')[0] ?? 0);
    const [before, after] = [reach('B'), reach('A')];
    const shown = hits.map(() => false);
    const counted = hits
      .flatMap((isHit, at) => (isHit ? at : []))
      .slice(0, Number(options.valuesOf('m')[0] ?? Infinity));
    let end = 0;
    for (const at of counted) {
      shown.fill(true, Math.max(end, at - before), at + after + 1);
      end = at + after + 1;
    }
    return lines.flatMap((line, at) => (shown[at] ? `${options.has('n') ? `${at + 1}:` : ''}${line}` : []));
  };
  if (patterns.length === 0) throw new Unmodelled('it has no pattern');
  return { pattern: patterns.join(' '), options, paths: grepOperands(args), filter };
}

function shortened(args: readonly string[]): string[] {
  return args.filter((arg) => !IDLE_OPTION.test(arg)).map((arg) => (arg.startsWith('--') && SHORT_FORMS[arg]) || arg);
}

function expressionOf(program: string, patterns: readonly string[], options: Options): RegExp {
  const isFixed = program === 'fgrep' || options.has('F');
  const isBasic = program === 'grep' && !options.has('E') && !options.has('P');
  if (!isFixed && patterns.some((pattern) => /\[:\w+:\]|\\[<>]/.test(pattern))) {
    throw new Unmodelled('its pattern has a POSIX class or word edge');
  }
  const source = patterns
    .map(isFixed ? escaped : isBasic ? fromBasic : String)
    .join('|')
    .normalize();
  try {
    return new RegExp(
      options.has('w') ? `(?<!${WORD})(?:${source})(?!${WORD})` : source,
      options.has('i') || options.has('S') ? 'i' : '',
    );
  } catch {
    throw new CommandFailed('The pattern is not a valid regular expression.');
  }
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** In a basic expression these signs are special only after a backslash. */
function fromBasic(pattern: string): string {
  return pattern.replace(
    /\\([|(){}+?])|\\.|([|(){}+?])/g,
    (all, special, plain) => special ?? (plain ? `\\${plain}` : all),
  );
}
