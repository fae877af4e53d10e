export const REDACTED = '[redacted]';

/** Replaces whatever looks like a credential. Every pattern runs in time linear in the text. */
export function redact(text: string): string {
  // Colour codes stand between a name and its value, so they go where there is something to hide.
  const plain = text.replace(COLOUR, '');
  const hidden = redactPlain(plain);
  return hidden === plain ? text : hidden;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes start with one.
const COLOUR = /\x1b\[[\d;]*[mK]/g;

function redactPlain(text: string): string {
  return text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(KNOWN_TOKEN, REDACTED)
    .replace(
      AFTER_A_LEAD,
      (_whole, ...groups: unknown[]) => `${groups.find((group) => group !== undefined)}${REDACTED}`,
    )
    .replace(PUNCTUATED_SETTING, `$1${REDACTED}`)
    .replace(NAMED_VALUE, redactNamedValue)
    .replace(LONG_WORD, redactGeneratedValue)
    .replace(SPOKEN_VALUE, (whole, lead: string, value: string) => (looksRandom(value) ? lead + REDACTED : whole));
}

function anyOf(patterns: RegExp[]): string {
  return patterns.map((pattern) => pattern.source).join('|');
}

/** A key whose end was cut off is still a key, so this matches the body and needs no END line. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,16000}(?:-----END [A-Z0-9 ]{1,50}-----)?/g;

/** Credentials that their issuers made recognizable. */
const KNOWN_TOKEN = new RegExp(
  // In escaped text a token can follow the letter of `\n` or `%3D`. It can also be a shell's default, or in a bot's URL.
  `(?:(?<![\\w-])|(?<=\\\\[nt]|%[\\dA-F]{2}|:-|/bot))(?:${anyOf([
    /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/, // OpenAI, Anthropic and their imitators
    /[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/]{20,}/, // Stripe
    /gh[pousr]_\w{20,}|github_pat_\w{20,}/,
    /gl(?:pat|dt|rt|ptt|cbt)-[\w.-]{20,}/, // GitLab
    /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/, // AWS
    /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/, // Google
    /(?:xox[abeprs]|xapp)-[\w-]{10,}/, // Slack
    /(?:npm|hf|gsk|r8|lin_api|sbp|ntn|dop_v1|shp(?:at|ss|ca|pa)|glsa|sntry[su]|pul|figd)_[A-Za-z\d]{30,}[\w=-]*/,
    /(?:xai|pplx|tvly|pypi|tskey|dckr_pat|PMAK|NRAK)[-_](?=[\w-]{0,60}\d)[\w-]{24,}/,
    /hv[sb]\.[\w-]{24,}/, // Vault
    /SG\.[\w-]{16,}\.[\w-]{16,}/, // SendGrid
    /dapi[a-f\d]{32}|SK[a-f\d]{32}\b/, // Databricks, Twilio
    /(?:ATATT3x|sb_secret_)[\w=-]{24,}/, // Atlassian, Supabase
    /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
    /\d{8,10}:AA[\w-]{30,}/, // Telegram
    /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, // JSON Web Tokens
  ])})`,
  'g',
);

/** Credentials known by what stands before them. Each pattern captures that lead, which is kept. */
const AFTER_A_LEAD = new RegExp(
  anyOf([
    /(:\/\/[^\s/:"']{0,100}:)(?![$<{])(?:[^\s/]+|(?!\d+\/)[\w+]{1,100}\/[\w+/]{0,100}[\w+=]=?)(?=@)/,
    /(:\/\/)[a-z\d]{32,}(?=@)/,
    /(\w:)(?![$<{%])[^\s:]{1,100}(?=@tcp\()/, // Go's MySQL driver
    /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token) )(?![$<{])[\w.~+/=-]{6,}/,
    /(\bbearer )(?=[\w.~+/-]{0,60}\d)[\w.~+/=-]{16,}/,
    /(\b(?:set-)?cookie["']?: ?["']?)[\w.-]{1,60}=[^\r\n"']{8,}/,
    /(hooks\.slack\.com\/(?:services|workflows)\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/,
    /([?&](?:sig|signature|x-amz-signature|key)=)[\w%+/=-]{16,}/,
    /(\bcurl\b(?:[^\n|;]|(?<=\\)\n){0,300}? (?:-u|--user)[ =]?["']?[^\s:"']{1,100}:)(?!\$)[^\s"']+/,
    /(\bcurl\b(?:[^\n|;]|(?<=\\)\n){0,300}? (?:-u|--user)[ =]?["']?)[\w-]{16,200}(?=:(?:["'\s]|$))/, // A key as the user
    /( (?:-b|--cookie) ["']?[\w.-]{1,60}=)(?![$<{])[^\r\n"' ]{8,}/,
    /(\b(?:echo|printf) (?:-n |%s )?["']?)(?![$<{-])[^\s"'|]{4,200}(?=["']? ?\|[^\n|;]{0,200}--password-stdin)/,
    /( -(?:src|dest)?(?:store|key)pass )(?!"?\$)\S+/,
    /(\b(?:mysql|mariadb|mysqldump|mysqladmin)\b(?:[^\n|;]|(?<=\\)\n){0,300}? -p)(?!\$|\d{1,5}\b)\S+/,
    /(\bsshpass -p ?|\bredis-cli\b[^\n|;]{0,300}? -a |\b(?:docker login|mongosh|sqlcmd)\b[^\n|;]{0,300}? -p )(?!"?\$)\S+/,
    /(\b(?:(?:with|encrypted|login) password|identified (?:with \w{1,40} )?by) ')(?![$<{%])[^'\n]{1,200}(?=')/,
    /(\bdefine\( ?["']\w{0,40}password["'], ?["'])[^\s"']{1,200}/,
    /(<\w{0,40}password>)(?![${])[^\s<]{1,200}(?=<\/)/,
    /(--(?:[a-z]{1,20}-){0,3}(?:password|token|secret|api-?key)", ?\s{0,40}")(?![-<${])[^"\n]{4,200}/, // In a list
    /(\bmachine \S{1,200}\s{1,9}login \S{1,200}\s{1,9}password )\S+/,
    /(--(?:[a-z]{1,20}-){0,3}(?:password|passwd|token|secret|api-?key) )(?![-<]|"?\$)(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|\S{6,})/,
  ]),
  'gi',
);

const SECRET_WORD = anyOf([
  /pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd|secret|token|credentials?|_auth|"auth/,
  // Alone, these are also a test's verdict and the working folder.
  /\bpass(?==|["']?: ?["'])|; ?pwd(?==\w)/,
  /(?:api|access|account|private|secret|signing|encryption|master|license|client|app|auth)[_ -]?key(?:[_-](?:base|data))?/,
]);

/** `name = value` in env files, JSON, YAML, flags, queries and code. */
const NAMED_VALUE = new RegExp(
  `(${SECRET_WORD})(${anyOf([
    /: ?str(?:ing)? ?= ?(?=["'])/,
    /["']\] ?= ?(?=["'])/,
    /\\?["']?[ \t]{0,40}(?::=|=>|[:=](?![:=]))[ \t]{0,9}/,
  ])})(${anyOf([/"(?:[^"\\\n]|\\.){1,400}"/, /\\?"[^"\n]{1,8000}"/, /'[^'\n]{1,8000}'/, /[^\s"'`,;&]+/])})`,
  'gi',
);

/** In an env file the value is the rest of the line, with the marks that elsewhere end it. */
const PUNCTUATED_SETTING = /((?:PASSWORD|_PASS|SECRET|SECRET_KEY)=)(?![$<{])[^\s"'`,;&]{1,100}[,;&][^\s"'`]{1,100}$/gm;

const LONG_WORD = /\w[\w+/.-]{14,}[\w+/-]={0,2}/g;
/** Any name that hints at a secret, as in `STRIPE_KEY` or `TOKEN_PROD`, and then any syntax that leads to its value. */
const HINT_BEFORE = new RegExp(
  [
    `(?:${SECRET_WORD}|authorization|(?<=[\\w.-])(?<!(?:public|pub|cache|idempotency)[_-]?)key)`,
    /(?![\w-]{0,30}(?:id|name|file|path|hash|address)\b)(?:s|string|[_-]\w{1,30})?/.source,
    /(?:[^\w\n/.]{1,40}|["']?[:,](?: [|>]-?)?\s{1,40}["']?|\s{1,40}(?=value))/.source,
    /(?:(?:value|b|basic|bot|apikey)[^\w\n/.]{1,9})?$/.source,
  ].join(''),
  'i',
);
const HINT_REACH = 120;

/** "The password is …", as people type it in a prompt. */
const SPOKEN_VALUE =
  /(\b(?:password|passphrase|secret|token|api key)(?: for [\w.-]{1,40})? (?:is|was):? ["'`]?)([^\s"'`]{5,}[^\s"'`.,])/gi;

/** A pointer to a secret, a placeholder or a type: worth keeping, since it explains the code. */
const NOT_A_SECRET =
  /^(?:\$[{(a-z_]|[<{[(]|%\w+%|\*+$|\.{3}|(?:process\.env|os\.environ|env)\b|(?:string|str|number|int|bool|boolean|true|false|null|nil|none|undefined|required|optional|include|same-origin)\W?$)/i;
const CODE_EXPRESSION = /^[a-z_$][\w$]*(?:[([<]|(?:\??\.[a-z_$][\w$]*)+(?:[([)]|$))/i;

function redactNamedValue(whole: string, name: string, separator: string, written: string): string {
  const quote = /^\\?["']/.exec(written)?.[0] ?? '';
  const value = written.slice(quote.length, written.length - quote.length);
  if (value.length < 4 || NOT_A_SECRET.test(value)) return whole;
  const isSetting = separator === '=' && name === name.toUpperCase();
  if (!quote && !isSetting && CODE_EXPRESSION.test(value)) return whole;
  // Programmers also say "token" of lexers and models, so there a plain word is not enough.
  const isPassword = /pass|pwd/i.test(name) && (quote !== '' || !/^(?:\w*pass(?:word)?|await|new)\W?$/i.test(value));
  const isSecret = isPassword || isSetting || looksRandom(value) || (quote !== '' && !/token/i.test(name));
  return isSecret ? name + separator + quote + REDACTED + quote : whole;
}

/** A hint is weaker than a name, so the word must change between small letters, capitals and digits as no name does. */
function redactGeneratedValue(word: string, at: number, text: string): string {
  const changes = word.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
  const isGenerated = changes > Math.min(word.length / 4, 20);
  return isGenerated && HINT_BEFORE.test(text.slice(Math.max(0, at - HINT_REACH), at)) ? REDACTED : word;
}

function looksRandom(value: string): boolean {
  if (value.includes(REDACTED)) return false;
  return value.length >= 24 || (value.length >= 6 && /[a-z]/i.test(value) && /[\d!@#%^*+]/.test(value));
}
