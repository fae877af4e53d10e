import {
  type CST,
  type Document,
  isCollection,
  isPair,
  isScalar,
  type ParsedNode,
  Parser,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import { beforeBreak, lineStart, type Source, type Span, sourceWith } from './splices';
import type { YamlStyle } from './yamlText';

export interface Outline extends Source {
  /** Undefined when the file holds no value. */
  readonly root: ParsedNode | undefined;
  /** The anchors that an alias refers to. */
  readonly sharedAnchors: ReadonlySet<string>;
  readonly style: YamlStyle;
}

/** A mapping's key with its value, or a list's item with its dash. */
export interface Entry extends Span {
  readonly key: string | number;
  /** Where a value would go: after the colon or dash, and any anchor or tag. */
  readonly slot: number;
  /** Undefined when nothing is written. */
  readonly value: ParsedNode | undefined;
}

const TRIVIA = new Set(['space', 'newline', 'comment', 'comma']);

/** One edit's check parses the very text that the next edit starts from. */
let lastParse: WeakRef<{ readonly text: string; readonly document: Document.Parsed }> | undefined;

export function parseYaml(text: string): Document.Parsed {
  const last = lastParse?.deref();
  if (last?.text === text) return last.document;
  // The parser's own check for equal keys takes quadratic time, and only those on an edited path matter.
  const options = { merge: true, uniqueKeys: false, keepSourceTokens: true, prettyErrors: false };
  const document = parseDocument(text, { ...options, logLevel: 'error' });
  // A number would round a long id. The parser's own option makes every integer a BigInt.
  if (LONG_INTEGER.test(text)) visit(document, { Scalar: (_, scalar) => keepDigits(scalar) });
  lastParse = new WeakRef({ text, document });
  return document;
}

const LONG_INTEGER = /\d{16}/;

function keepDigits(scalar: Scalar): void {
  const { value, source = '' } = scalar;
  if (typeof value === 'number' && !Number.isSafeInteger(value) && /^[-+]?\d+$/.test(source))
    scalar.value = BigInt(source);
}

export function outlineOf(text: string): Outline {
  const document = parseYaml(text);
  const sharedAnchors = new Set<string>();
  const indents: { unit?: string; listIndent?: string } = {};
  visit(document, {
    Alias: (_, alias) => void sharedAnchors.add(alias.source),
    Collection(_, node, parents): void {
      const parent = parents.at(-2);
      if (node.flow || !isPair(parents.at(-1)) || !isCollection(parent)) return;
      const indent = ' '.repeat(
        Math.max(0, columnAt(text, node.range?.[0] ?? 0) - columnAt(text, parent.range?.[0] ?? 0)),
      );
      indents[node.srcToken?.type === 'block-seq' ? 'listIndent' : 'unit'] ??= indent;
    },
  });
  const unit = indents.unit || indents.listIndent || '  ';
  return {
    ...sourceWith(text, () => commentsUnder([...new Parser().parse(text)])),
    root: written(document.contents),
    sharedAnchors,
    style: { unit, listIndent: indents.listIndent ?? unit },
  };
}

/** Empty for anything but a collection. */
export function entriesOf(text: string, node: ParsedNode | undefined): Entry[] {
  return isCollection(node) ? node.items.map((_, index) => entryAt(text, node, index)) : [];
}

/** A value's text, without the comments and blank lines that the parser counts into a block. */
export function spanOf(text: string, node: ParsedNode): Span {
  const [start, end] = node.range;
  if (isCollection(node) && !node.flow) return { start, end: entryAt(text, node, node.items.length - 1).end };
  return { start, end: beforeBreak(text, end) };
}

export function written(node: ParsedNode | null | undefined): ParsedNode | undefined {
  return node && node.range[0] < node.range[1] ? node : undefined;
}

export function columnAt(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

function entryAt(text: string, collection: Extract<ParsedNode, { items: unknown }>, index: number): Entry {
  const item = collection.items[index];
  const pair = isPair<ParsedNode, ParsedNode>(item) ? item : undefined;
  const value = written(pair ? pair.value : (item as ParsedNode));
  const tokens: CST.CollectionItem | undefined = collection.srcToken?.items[index];
  const marks = [...(tokens?.start ?? []), ...(tokens?.sep ?? [])].filter(({ type }) => !TRIVIA.has(type));
  const start = Math.min(marks[0]?.offset ?? Infinity, (pair?.key ?? value)?.range[0] ?? Infinity);
  const slot = Math.max(start, pair?.key.range[1] ?? 0, ...marks.map(({ offset, source }) => offset + source.length));
  const key = pair ? String(isScalar(pair.key) ? (pair.key.source ?? pair.key.value) : pair.key) : index;
  return { key, start, slot, end: value ? spanOf(text, value).end : slot, value };
}

function commentsUnder(token: unknown): Span[] {
  if (typeof token !== 'object' || token === null) return [];
  const { type, offset, source } = token as CST.SourceToken;
  return type === 'comment'
    ? [{ start: offset, end: offset + source.length }]
    : Object.values(token).flatMap(commentsUnder);
}
