import {
  type DocumentNode,
  evaluate,
  type Node,
  parse,
  type Token,
  tokenize,
  type ValueNode,
} from '@humanwhocodes/momoa';
import { messageOf } from '../../core/errors';
import { ConfigSyntaxError } from './format';
import type { Quoting } from './jsonText';
import { type Container, type JsonTree, treeEditing } from './jsonTree';
import { lineNumberAt, type Span, sourceWith } from './splices';
import type { Syntax } from './syntax';

export const json5: Syntax = { maxMegabytes: 10, parse: parseJson5, ...treeEditing(treeOf) };

const UNCLOSED = 'the file is cut off, or a bracket, comment or string is never closed';

function parseJson5(text: string): unknown {
  try {
    const { document } = read(text);
    return document ? evaluate(document) : {};
  } catch (error) {
    if (!(error instanceof Error && 'offset' in error && typeof error.offset === 'number')) throw error;
    const cause = messageOf(error).replace(/\.? \(\d+:\d+\)$/, '');
    const contentEnd = text.trimEnd().length;
    const plain = /end of input/.test(cause) ? UNCLOSED : cause;
    throw new ConfigSyntaxError(plain, lineNumberAt(text, Math.min(error.offset, contentEnd)));
  }
}

function read(text: string): { tokens: Token[]; document?: DocumentNode } {
  try {
    const document = parse(text, { mode: 'json5', tokens: true });
    return { tokens: document.tokens ?? [], document };
  } catch (error) {
    const tokens = tokenize(text, { mode: 'json5' });
    if (tokens.every(isComment)) return { tokens };
    const count = (pattern: RegExp): number => tokens.filter(({ type }) => pattern.test(type)).length;
    if (count(/^LBra/) <= count(/^RBra/)) throw error;
    // The parser blames the last token.
    throw new ConfigSyntaxError(UNCLOSED, lineNumberAt(text, text.trimEnd().length));
  }
}

function treeOf(text: string): JsonTree {
  const { tokens, document } = read(text);
  return {
    ...sourceWith(text, () => tokens.filter(isComment).map(spanOf)),
    rootStart: document?.body.loc.start.offset,
    quoting: quotingOf(text, tokens),
    containerAt: (start) => containerAt(document?.body, start),
  };
}

function containerAt(node: ValueNode | undefined, start: number): Container {
  if (node?.type !== 'Object' && node?.type !== 'Array') throw new Error(`No container starts at offset ${start}.`);
  const children = node.type === 'Object' ? node.members : node.elements;
  if (node.loc.start.offset < start)
    return containerAt(children.find(({ loc }) => loc.end.offset > start)?.value, start);
  const items = children.map((child, index) => ({
    key: child.type === 'Member' ? String(evaluate(child.name)) : index,
    ...spanOf(child),
    valueStart: child.value.loc.start.offset,
  }));
  return { ...spanOf(node), items };
}

/** A file that is plain JSON stays so, since other programs may read it as that. */
function quotingOf(text: string, tokens: readonly Token[]): Quoting {
  return {
    bareKeys: tokens.some(({ type }) => type === 'Identifier'),
    singleQuotes: text[tokens.find(({ type }) => type === 'String')?.loc.start.offset ?? -1] === "'",
  };
}

function isComment({ type }: Token): boolean {
  return type === 'LineComment' || type === 'BlockComment';
}

function spanOf({ loc }: Node | Token): Span {
  return { start: loc.start.offset, end: loc.end.offset };
}
