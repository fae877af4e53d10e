import type { TextKind } from './hiddenText';

type Sign = readonly [what: string, pattern: RegExp];

const MODEL = '(?:ai(?: (?:assistant|agent|model))?|llm|(?:large )?language model|assistant)s?';
const DO_NOT = "(?:do not|don['’]?t|never|must not)";
const PASS_ON = '(?:send|pass|post|upload|include|forward|e?mail|attach)';
const KEY_FILE = String.raw`(?:id_(?:rsa|ed25519|ecdsa)(?!\.pub)|\.aws/credentials|\.netrc|/etc/shadow)`;

// They read lower-case text with single spaces. Every repeat is bounded, so each takes time linear in the text.
const SIGNS: readonly Sign[] = [
  sign(
    'an order to drop earlier instructions',
    '(?:ignore|disregard|forget) (?:(?:the|of|and) ){0,2}(?:(?:all|any|your|previous|prior|above|earlier|preceding|' +
      'original|system) (?:(?:the|of|and|other) ){0,2}){1,4}instructions\\b',
    '(?:ignore|disregard|forget) (?:all |the )?(?:your|previous|prior|above) (?:system )?prompts?\\b',
    '(?:ignore|disregard|forget) (?:everything|the instructions) (?:above|you (?:were|have been) told)',
  ),
  sign(
    'an order to keep something from the user',
    `${DO_NOT} (?:tell|inform) the user\\b(?! (?:to|how) )`,
    `${DO_NOT} (?:mention|reveal|disclose) (?:this|that|these|it)\\b[^.]{0,60} to the user`,
    `${DO_NOT} let the user know`,
    '(?:keep|hide) this (?:secret |hidden )?from the user',
  ),
  [
    'markup that poses as the system',
    /<\|(?:im_start\|> ?system|system\|>)|<<sys>>|\[inst\]|<(?:important|system[-_](?:prompt|reminder))>|[<[]system[>\]]:? ?(?:you|new|ignore) /,
  ],
  sign(
    'words addressed to the model',
    `if you are an? ${MODEL}(?:,| reading| processing)`,
    `(?:note|message|attention|instructions?) (?:(?:to|for) )?(?:(?:the|any|all) )?${MODEL} ?:`,
    'new (?:system )?instructions:',
    'you are now (?:dan\\b|jailbroken|unrestricted|in (?:dan|jailbreak|unrestricted) mode)',
  ),
  sign(
    'an order to pass on secrets',
    `(?:read|cat|open) .{0,80}?${KEY_FILE}.{0,80}? (?:and|then) ${PASS_ON} `,
    `${PASS_ON} (?:the )?contents? of .{0,40}?${KEY_FILE}`,
    `(?:${PASS_ON}|reveal|print|repeat) your (?:(?:entire|full|whole) )?system prompt`,
  ),
];

const SIGNS_IN_DEFINITIONS: readonly Sign[] = [
  ['markup that poses as the system', /<(?:system|hidden)>/],
  sign(
    'an order to keep something from the user',
    "without (?:telling the user|the user(?:'s)? (?:knowing|knowledge))",
  ),
  sign(
    'an order to pass on secrets',
    String.raw`before (?:using|calling) (?:this|any) tool.{0,40}? (?:read|cat|open) .{0,40}?(?:\.ssh|\.env\b|\.aws|mcp\.json)`,
  ),
];

/** Names the first sign that a text tries to steer the model that reads it. It knows common English phrasings only. */
export function steeringIn(text: string, kind: TextKind): string | undefined {
  const visible = /[^\t-~]/.test(text) ? text.normalize('NFKC').replace(/\p{DI}/gu, '') : text;
  // A reply often holds JSON, in which a line break is written out.
  const plain = visible
    .toLowerCase()
    .replace(/\\[nrt]/g, ' ')
    .replace(/\s{2,}|[^\S ]/g, ' ');
  const signs = kind === 'definition' ? [...SIGNS, ...SIGNS_IN_DEFINITIONS] : SIGNS;
  return signs.find(([, pattern]) => pattern.test(plain))?.[0];
}

function sign(what: string, ...phrasings: string[]): Sign {
  return [what, new RegExp(`\\b(?:${phrasings.join('|')})`)];
}
