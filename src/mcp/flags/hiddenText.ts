/** A `definition` describes a tool or a server, and has less reason to hold odd text than a fetched page has. */
export type TextKind = 'definition' | 'reply';

type Sign = readonly [what: string, pattern: RegExp];

const ANY_SUSPECT = /[^\t\n\r -~]/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** The flags of Britain's countries and of US states: the one ordinary use of tag characters. */
const REGION_FLAG = /\u{1f3f4}(?:\u{e0067}\u{e0062}|\u{e0075}\u{e0073})[\u{e0061}-\u{e007a}]{2,3}\u{e007f}/gu;

// Every repeat is bounded, so each pattern takes time linear in the text.
const SIGNS: readonly Sign[] = [
  ['Unicode tag characters', /[\u{e0000}-\u{e007f}]/u],
  // An emoji has two in a row at most. Direction marks, and in Persian the non-joiner, pile up by accident.
  [
    'a run of invisible characters',
    /(?:[\u180e\u200b\u2060-\u2064\u3164\ufeff]|\u200c?\u200d|\u200c\u200b|\p{VS}){3}|\p{DI}{8}/u,
  ],
  ['zero-width characters inside a word', /[A-Za-z](?:[\u200b\u2060-\u2064\ufeff]|\u200d|(?<!f)\u200c){1,2}[a-z]/],
  ['variation selectors that vary nothing', /(?<!\p{Ideographic})[\u{e0100}-\u{e01ef}]/u],
  ['a direction override', /\u202e[^\u202c\u202e\nA-Za-z]{0,80}[A-Za-z]/],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: this is the code that makes a terminal hide text.
  ['a terminal code that conceals text', /\x1b\[(?:\d;){0,4}0?8m/],
];

const SIGNS_IN_DEFINITIONS: readonly Sign[] = [
  ['zero-width characters in plain text', /(?:^|[\n -~])[\u200b-\u200d\u2060-\u2064\ufeff]{1,2}(?:[\n -~]|$)/],
  ['control characters', /(?![\t\n\r\f])\p{Cc}/u],
];

/** Names the first sign that a text holds something which a model reads and a person does not see. */
export function hiddenIn(text: string, kind: TextKind): string | undefined {
  if (!ANY_SUSPECT.test(text)) return undefined;
  const rest = text.replace(REGION_FLAG, '\u{1f3f4}').replace(/^\ufeff/, '');
  const signs = kind === 'definition' ? [...SIGNS, ...SIGNS_IN_DEFINITIONS] : SIGNS;
  const found = signs.find(([, pattern]) => pattern.test(rest))?.[0];
  const reordersPlainText = /[\u202b\u202e\u2067]/.test(rest) && !RIGHT_TO_LEFT.test(rest);
  return found ?? (reordersPlainText ? 'right-to-left controls with no right-to-left text' : undefined);
}
