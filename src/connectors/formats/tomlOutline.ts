import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { ConfigSyntaxError, type DataPath } from './format';
import { type Source, type Span, sourceWith } from './splices';

/** A TOML file as a flat list of what it states, each with its full path. */
export interface Outline extends Source {
  readonly statements: readonly (Header | Pair)[];
}

/** A `[table]` or `[[array]]` line. */
export interface Header extends Span {
  readonly kind: 'header';
  readonly path: DataPath;
}

/** A key with its value, or an element of an inline array. */
export interface Pair extends Span {
  readonly kind: 'pair';
  readonly path: DataPath;
  /** The path of the section or inline value that it is written in. */
  readonly scope: DataPath;
  readonly value: AST.TOMLContentNode;
}

export function outlineOf(text: string): Outline {
  const program = parseWithPositions(text);
  const statements = program.body[0].body.flatMap((node): (Header | Pair)[] => {
    if (node.type === 'TOMLKeyValue') return [pairOf(node, [])];
    const path = node.resolvedKey;
    const header: Header = { kind: 'header', path, start: node.range[0], end: node.key.range[1] };
    return [header, ...node.body.map((pair) => pairOf(pair, path))];
  });
  return { ...sourceWith(text, () => program.comments.map(spanOf)), statements };
}

/** What an inline table or array holds. */
export function pairsInside({ path, value }: Pair): Pair[] {
  if (value.type === 'TOMLInlineTable') return value.body.map((pair) => pairOf(pair, path));
  if (value.type !== 'TOMLArray') return [];
  return value.elements.map((item, index) => ({
    kind: 'pair',
    path: [...path, index],
    scope: path,
    value: item,
    ...spanOf(item),
  }));
}

export function spanOf({ range: [start, end] }: { range: [number, number] }): Span {
  return { start, end };
}

function pairOf(node: AST.TOMLKeyValue, scope: DataPath): Pair {
  const keys = node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
  return { kind: 'pair', path: [...scope, ...keys], scope, value: node.value, ...spanOf(node) };
}

function parseWithPositions(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    throw error instanceof ParseError ? new ConfigSyntaxError(error.message, error.lineNumber) : error;
  }
}
