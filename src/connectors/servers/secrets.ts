// A server's entry is mostly settings and credentials, so this is stricter than the redaction of prose.
import { REDACTED, redact } from '../../core/text/redact';
import type { Definition, Named } from './definition';
import { Inexpressible, literalValue, plainText, type Value } from './values';

const SECRET_NAME =
  /key(?!board|word|cloak)|token(?!s|iz)|secret|pass(?!ive|through)|pwd|auth(?!or(?!iz))|credential|cookie|session|bearer|signature|(?<![a-z])(?:pat|dsn|sig|pw|jwt)(?![a-z])/i;
const HEADER_FLAG = /^(?:-H|--headers?)$/;
/** A reference may have a scheme before it. */
const SWITCH_OR_REFERENCE =
  /^(?:true|false|[01]|(?:(?:bearer|basic|token) )?(?:\$\{(?:\w+(?::-)?|(?:env|input):\w[\w.-]*)\}|\$\w+)|)$/i;
/** `name=value` or `Name: value`. A bare colon counts only straight after the word, unlike in `auth-mcp:latest`. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:${SECRET_NAME.source})(?:[\w.-]{0,40}(?:=|: |["']: ?)|(?:orization)?:(?!//))["']?)((?:(?:bearer|basic|token) )?[^\s&;"']+)`,
  'gi',
);
/** A flag and its value inside one argument, as after `sh -c`. */
const INNER_FLAG = /(?<= )(--?[\w-]{1,60}) +(["']?)(?!-)([^\s"']+)/g;
/** In a connection string a password runs to the next semicolon, spaces and all. */
const CONNECTION_PASSWORD = /(?<=; ?(?:password|pwd)=)[^;]+/gi;
/** After `-u`. Docker takes a user and a group there. */
const USER_AND_PASSWORD = /^(?!\d+:\d+$|(\w+):\1$)[^:$]+:(?!\$)./;
/** Oracle's `user/password@database`. As an argument, that form is also a package's version. */
const SLASHED_LOGIN = /^\w+\/[^\s/@$]+@[\w./:-]+$/;
const URL_USER = /(?<=:\/\/)[^\s/@]{1,400}(?=@)/g;
/** A commit or an image digest is random too, but follows one of these marks. */
const LONG_WORD = /(?<![\w+@#-]|sha256:)[\w+-]{16,}/g;
const QUERY_VALUE = /(?<=[?&][\w.-]{1,80}=)(?!\$)[^&\s]+/g;
const SHELL_WORD = /(?:[^\s"']|"[^"]*"|'[^']*'|["'])+/g;

/** The definition as it may be shown: no value of a variable or header, and nothing else that looks secret. */
export function masked(definition: Definition): Definition {
  const texts = maskedWords(definition.words.map(plainText)).map((text) => text.replace(QUERY_VALUE, REDACTED));
  return {
    ...definition,
    words: definition.words.map((word, index) => (texts[index] === plainText(word) ? word : [texts[index] ?? ''])),
    named: definition.named.map(([name, value]) => [name, value.map(maskedPiece)]),
  };
}

/** A shell command as it may be shown. */
export function maskedCommand(command: string): string {
  return maskedWords(redact(command).match(SHELL_WORD) ?? []).join(' ');
}

/** The definition as it may be committed, with a note for each secret that became a reference. Throws Inexpressible. */
export function withoutSecrets(server: string, definition: Definition): { definition: Definition; notes: string[] } {
  const texts = [...definition.words, definition.cwd ?? []].map(plainText);
  const place = maskedWords(texts).findIndex((text, index) => text !== texts[index]);
  const isLocal = definition.transport === 'stdio';
  if (place >= 0) {
    const where = isLocal ? (place === 0 ? 'command' : `argument ${place}`) : 'URL';
    throw new Inexpressible(
      `Its ${where} seems to hold a secret, which must not go into a project's file. Put a reference to a variable there first.`,
    );
  }
  const notes: string[] = [];
  const named = definition.named.map(([name, value]): Named[0] => {
    const text = plainText(value);
    if (!isSecret(name, text) && !SLASHED_LOGIN.test(text)) return [name, value];
    const scheme = isLocal ? '' : (/^(?:bearer|basic|token) /i.exec(text)?.[0] ?? '');
    const variable = variableName(isLocal ? name : `${server}_${scheme ? 'token' : name}`.toUpperCase());
    notes.push(`${name} looks secret, so the project's file refers to the variable ${variable}. Set that variable.`);
    return [name, [...literalValue(scheme), { variable }]];
  });
  return { definition: { ...definition, named }, notes };
}

function maskedWords(words: readonly string[]): string[] {
  return words.map((word, index) => {
    const [twoBack = '', previous = ''] = [words[index - 2], words[index - 1]];
    const isFlag = /^-[\w-]+$/.test(previous) && !word.startsWith('--');
    const isHeaderName = HEADER_FLAG.test(twoBack) && /^[\w-]+$/.test(previous);
    const name = previous === '-k' ? 'key' : previous;
    if (/^(?:-u|--user)$/.test(previous) && !word.includes('://') && USER_AND_PASSWORD.test(word)) return REDACTED;
    return (isFlag || isHeaderName) && isSecret(name, word) ? REDACTED : maskedText(word);
  });
}

function maskedText(text: string): string {
  return redact(text.replace(CONNECTION_PASSWORD, (value) => (givesNothingAway(value) ? value : REDACTED)))
    .replace(URL_USER, (user) => (/^\w{1,12}$|(?:^|:)\$\{\w+\}$/.test(user) ? user : REDACTED))
    .replace(ASSIGNMENT, (whole, lead: string, value: string) => (givesNothingAway(value) ? whole : lead + REDACTED))
    .replace(INNER_FLAG, (whole, flag: string, quote: string, value: string) =>
      SECRET_NAME.test(flag) && !givesNothingAway(value) ? `${flag} ${quote}${REDACTED}` : whole,
    )
    .replace(LONG_WORD, (word) => (isRandom(word) ? REDACTED : word));
}

function isSecret(name: string, text: string): boolean {
  return (SECRET_NAME.test(name) && !givesNothingAway(text)) || maskedText(text) !== text;
}

/** `$ecret` is more likely a password than a variable, whose names are in capitals. */
function givesNothingAway(value: string): boolean {
  return SWITCH_OR_REFERENCE.test(value) && !/\$\w*[a-z]/.test(value);
}

function isRandom(word: string): boolean {
  const turns = (pattern: RegExp): number => word.match(pattern)?.length ?? 0;
  // Names such as `n8n-k8s-ec2-server` mix letters and digits too, but only in short pieces.
  const hasLongPiece = word.split(/[_-]/).some((piece) => piece.length >= 7 && /\d/.test(piece));
  return (hasLongPiece && turns(/[a-z]\d|\d[a-z]/gi) >= 3) || turns(/[a-z][A-Z]/g) > word.length / 5;
}

function maskedPiece(piece: Value[0]): Value[0] {
  if (typeof piece === 'string') return /^(?:bearer|basic|token) $/i.test(piece) ? piece : REDACTED;
  return 'variable' in piece && piece.fallback ? { ...piece, fallback: REDACTED } : piece;
}

function variableName(words: string): string {
  return words.replace(/\W/g, '_').replace(/^\d/, '_$&');
}
