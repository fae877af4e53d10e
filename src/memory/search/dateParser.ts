import { type Chrono, casual, type ParsedResult, type ParsingComponents } from 'chrono-node/en';

type Parser = Chrono['parsers'][number];

const OFFSET =
  /\b((?:\d+ ?(?:year|month|week|day|hour)s?,? (?:and )?){0,3}\d+(?:\.\d+)? ?[a-z]+|(?:an? )?(?:couple of|half an?|\w+) [a-z]+) (?:(ago|before|earlier)|later|after)\b/i;

let parser: Chrono | undefined;

export function parseDates(text: string, now: Date): ParsedResult[] {
  parser ??= quickToStart();
  return parser.parse(text, now);
}

/**
 * Chrono's patterns for "3 days ago" and "3 days later" take over a tenth of a second to compile, while a hook waits.
 * They are read as "-3 days" and "+3 days", for which it has a cheap one.
 */
function quickToStart(): Chrono {
  const chrono = casual.clone();
  const isCheap = (each: Parser): boolean => !/\(\?:(?:ago|later)\|/.test(each.pattern({ option: {} } as never).source);
  const offset: Parser = {
    pattern: () => OFFSET,
    extract: ({ refDate }, [, span, back]) =>
      (parseDates(`${back ? '-' : '+'}${span}`, refDate)[0]?.start as ParsingComponents | undefined) ?? null,
  };
  chrono.parsers = [...chrono.parsers.filter(isCheap), offset];
  return chrono;
}
