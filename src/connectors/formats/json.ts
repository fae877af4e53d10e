import { createScanner, getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ConfigSyntaxError } from './format';
import { type Container, type JsonTree, type Member, treeEditing } from './jsonTree';
import { eolOf, lineNumberAt, type Span } from './splices';
import type { Syntax } from './syntax';

export const json = jsonSyntax({ strict: true });

/** JSON with comments and trailing commas. */
export const jsonc = jsonSyntax({ strict: false });

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidCommentToken: 'a comment is not allowed in strict JSON',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'a string is not closed on its line',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  EndOfFileExpected: 'there is more text after the top-level value',
  InvalidEscapeCharacter: 'a string has an invalid escape (a backslash must be written twice)',
  InvalidUnicode: 'a string has an invalid \\u escape',
  InvalidCharacter: 'a string holds a tab or another control character',
};

function jsonSyntax({ strict }: { strict: boolean }): Syntax {
  return { maxMegabytes: 200, parse: (text) => parse(text, strict), ...treeEditing(scannedTree) };
}

function parse(text: string, strict: boolean): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The slower parser knows comments, and says where a fault is.
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, {
      disallowComments: strict,
      allowTrailingComma: !strict,
      allowEmptyContent: true,
    });
    if (errors[0]) throw syntaxError(text, errors[0]);
    // The clone turns objects that have no prototype into plain ones.
    return root ? structuredClone(getNodeValue(root)) : {};
  }
}

function syntaxError(text: string, { error, offset, length }: ParseError): ConfigSyntaxError {
  const at = (cause: string, where = offset): ConfigSyntaxError =>
    new ConfigSyntaxError(cause, lineNumberAt(text, where));
  const code = printParseErrorCode(error);
  const contentEnd = text.trimEnd().length;
  if (offset >= contentEnd || (code === 'UnexpectedEndOfString' && offset + length >= contentEnd)) {
    return at('the file is cut off before its end', contentEnd);
  }
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset))) {
    return at('a trailing comma is not allowed in strict JSON', before.length);
  }
  return at(CAUSES[code] ?? `unexpected ${JSON.stringify(text.slice(offset, offset + Math.min(length, 1)))}`);
}

/** Scans one container at a time, since a tree of a large state file would take many times the file's size. */
function scannedTree(text: string): JsonTree {
  const containers = new Map<number, Container>();
  return {
    text,
    eol: eolOf(text),
    rootStart: tokenFrom(text, 0)?.start,
    commentsIn: (span) => commentsIn(text, span),
    containerAt(start): Container {
      const container = containers.get(start) ?? scanContainer(text, start);
      containers.set(start, container);
      return container;
    },
  };
}

function scanContainer(text: string, start: number): Container {
  const items: Member[] = [];
  let key: Span | undefined;
  for (let token = tokenFrom(text, start + 1); token; token = tokenFrom(text, token.end)) {
    const character = text.charAt(token.start);
    if (character === ',' || character === ':') continue;
    if (character === '}' || character === ']') return { start, end: token.end, items };
    if (text[start] === '{' && !key) {
      key = token;
      continue;
    }
    if (character === '{' || character === '[') token = { start: token.start, end: containerEnd(text, token.start) };
    const name: string | number = key ? JSON.parse(text.slice(key.start, key.end)) : items.length;
    items.push({ key: name, start: (key ?? token).start, end: token.end, valueStart: token.start });
    key = undefined;
  }
  throw new Error('A container in valid JSON has no end.');
}

/** Several times quicker than the scanner, which decodes every string that it passes. */
function containerEnd(text: string, start: number): number {
  const bracketsAndWhatHidesThem = /[[\]{}]|"[^"\\]*(?:\\.[^"\\]*)*"|\/\/[^\r\n]*|\/\*.*?\*\//gs;
  bracketsAndWhatHidesThem.lastIndex = start;
  let depth = 0;
  for (const { 0: found, index } of text.matchAll(bracketsAndWhatHidesThem)) {
    if (found === '{' || found === '[') depth++;
    else if ((found === '}' || found === ']') && --depth === 0) return index + 1;
  }
  return text.length;
}

function tokenFrom(text: string, offset: number): Span | undefined {
  return tokensFrom(text, offset).next().value;
}

function* tokensFrom(text: string, offset: number, { withTrivia = false } = {}): Generator<Span, undefined> {
  const scanner = createScanner(text, !withTrivia);
  scanner.setPosition(offset);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    yield { start: scanner.getTokenOffset(), end: scanner.getPosition() };
  }
}

function commentsIn(text: string, span: Span): Span[] {
  const comments: Span[] = [];
  for (const token of tokensFrom(text, span.start, { withTrivia: true })) {
    if (token.start >= span.end) break;
    if (text[token.start] === '/') comments.push(token);
  }
  return comments;
}
