import { type ErrorCode, isAlias, isCollection, isScalar, type ParsedNode, visit } from 'yaml';
import { messageOf } from '../../core/errors';
import { addItem, removeItem } from './brackets';
import { pathName } from './data';
import { ConfigSyntaxError, type DataPath, type Edit, type Json } from './format';
import { addLinesAtEnd } from './lines';
import { applySplices, lineNumberAt, type Splice } from './splices';
import type { Addition, Syntax } from './syntax';
import { addEntries, clearValue, fillValue, removeEntry, replaceInLine } from './yamlBlocks';
import { type Entry, entriesOf, type Outline, outlineOf, parseYaml, spanOf, written } from './yamlOutline';
import { blockLines, renderFlow, renderFlowItem } from './yamlText';

export const yaml: Syntax = { maxMegabytes: 5, parse, offsetsIn, apply, addAll };

const MAX_ALIAS_EXPANSION = 10_000;

const CAUSES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'a tab is used for indentation, which YAML forbids',
  MULTIPLE_DOCS: 'the file holds more than one YAML document',
  RESOURCE_EXHAUSTION: 'values are nested too deeply',
};

/** The collection that an edit changes. */
interface Place {
  readonly node: ParsedNode | undefined;
  readonly entries: readonly Entry[];
  /** The entry whose value it is. */
  readonly holder?: Entry;
  readonly holderIsInBlock?: boolean;
}

function parse(text: string): unknown {
  // Harnesses' parsers take a lone CR for a line end and ours does not, so we would edit another file than they read.
  const loneReturn = text.search(/\r(?!\n)/);
  if (loneReturn !== -1) {
    throw new ConfigSyntaxError('a line ends in CR alone: save it with LF or CRLF', lineNumberAt(text, loneReturn));
  }
  const document = parseYaml(text);
  const [error] = document.errors;
  if (error) {
    const offset = Math.min(error.pos[0], text.trimEnd().length);
    throw new ConfigSyntaxError(CAUSES[error.code] ?? error.message, lineNumberAt(text, offset));
  }
  try {
    return written(document.contents) ? document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSION }) : {};
  } catch (error) {
    // Aliases and merge keys are resolved only now, and their faults come with no position.
    const alias = /^Unresolved alias.*: (.+)$/.exec(messageOf(error))?.[1];
    throw new ConfigSyntaxError(messageOf(error), alias ? lineNumberAt(text, text.indexOf(`*${alias}`)) : 1);
  }
}

function offsetsIn(text: string): (path: DataPath) => number {
  return offsetOf.bind(undefined, text, written(parseYaml(text).contents));
}

function offsetOf(text: string, root: ParsedNode | undefined, path: DataPath): number {
  let node = root;
  let offset = node?.range[0] ?? 0;
  for (const key of path) {
    const entry = entriesOf(text, node).findLast((item) => item.key === key);
    if (!entry) break;
    ({ start: offset, value: node } = entry);
  }
  return offset;
}

function apply(text: string, edit: Edit): string {
  const outline = outlineOf(text);
  const key = edit.kind === 'append' ? undefined : edit.path.at(-1);
  const place = descend(outline, edit.kind === 'append' ? edit.path : edit.path.slice(0, -1));
  const entry = key === undefined ? undefined : onlyEntry(text, place, key);
  if (entry) refuseIfShared(outline, edit.path, anchorsUnder(entry.value));
  if (edit.kind === 'remove') return applySplices(text, remove(outline, place, entry ?? refuseMerged(edit.path)));
  if (!entry) return applySplices(text, add(outline, place, key === undefined ? undefined : String(key), edit.value));

  if (isFlow(place.node) || staysOnItsLine(outline, entry)) {
    const span = entry.value ? spanOf(text, entry.value) : { start: entry.slot, end: entry.slot };
    return applySplices(text, replaceInLine(outline, span, (entry.value ? '' : ' ') + renderFlow(edit.value)));
  }
  if (entry.value) return apply(applySplices(text, clearValue(outline, entry)), edit);
  return applySplices(text, fillValue(outline, entry, edit.value));
}

function addAll(text: string, additions: readonly Addition[]): string | undefined {
  const outline = outlineOf(text);
  const splices = additions.flatMap(({ path, members }) => {
    const { node, entries } = descend(outline, path);
    const last = entries.at(-1);
    if (!last || isFlow(node)) return [];
    const added = typeof last.key === 'number' ? members.map(([, value]) => value) : Object.fromEntries(members);
    return addEntries(outline, last, added);
  });
  return splices.length === additions.length ? applySplices(text, splices) : undefined;
}

function add(outline: Outline, place: Place, key: string | undefined, value: Json): Splice[] {
  const { node, entries, holder } = place;
  const collection = key === undefined ? [value] : { [key]: value };
  if (!node) return [addLinesAtEnd(outline, blockLines(collection, outline.style))];
  if (holder && place.holderIsInBlock && isEmptyBlock(outline, holder)) {
    return [...clearValue(outline, holder), ...fillValue(outline, holder, collection)];
  }
  const last = entries.at(-1);
  if (last && !isFlow(node)) return [addEntries(outline, last, collection)];
  const item = { render: () => renderFlowItem(key, value), unit: outline.style.unit, separator: ', ', opensUp: false };
  return addItem(outline, { ...spanOf(outline.text, node), items: entries }, item);
}

function remove(outline: Outline, { node, entries, holder }: Place, entry: Entry): Splice[] {
  if (node && isFlow(node)) return removeItem(outline, { ...spanOf(outline.text, node), items: entries }, entry);
  return removeEntry(outline, holder, entries, entry);
}

/**
 * A spelled-out value is replaced in flow style, and a block or no value in block style. So `key: null` and a bare
 * `key:` each come back as they were when a collection that took their place is set to null again.
 */
function staysOnItsLine(outline: Outline, entry: Entry): boolean {
  const { value } = entry;
  if (isScalar(value)) return !value.type?.startsWith('BLOCK');
  return isAlias(value) || (isFlow(value) && !isEmptyBlock(outline, entry));
}

/** Block style has no empty collection, so a bare `key: {}` or `key: []` stands for one. */
function isEmptyBlock({ text }: Outline, { slot, end }: Entry): boolean {
  return [' {}', ' []'].includes(text.slice(slot, end));
}

function isFlow(node: ParsedNode | undefined): boolean {
  return isCollection(node) && node.flow === true;
}

function descend(outline: Outline, path: DataPath): Place {
  const { text, root } = outline;
  let place: Place = { node: root, entries: entriesOf(text, root) };
  for (const [index, key] of path.entries()) {
    const reached = path.slice(0, index + 1);
    const holder = onlyEntry(text, place, key) ?? refuseMerged(reached);
    const node = holder.value;
    if (isAlias(node))
      throw new Error(`${pathName(reached)} is the alias *${node.source}; write its value out in full`);
    refuseIfShared(outline, reached, [node?.anchor]);
    place = { node, entries: entriesOf(text, node), holder, holderIsInBlock: !isFlow(place.node) };
  }
  return place;
}

function onlyEntry(text: string, { entries }: Place, key: string | number): Entry | undefined {
  const [entry, duplicate] = entries.filter((item) => item.key === key);
  if (!duplicate) return entry;
  throw new ConfigSyntaxError(`duplicate key ${pathName([key])}`, lineNumberAt(text, duplicate.start));
}

function anchorsUnder(node: ParsedNode | undefined): (string | undefined)[] {
  const anchors: (string | undefined)[] = [];
  visit(node ?? null, { Value: (_, { anchor }) => void anchors.push(anchor) });
  return anchors;
}

function refuseIfShared({ sharedAnchors }: Outline, path: DataPath, anchors: readonly (string | undefined)[]): void {
  const shared = anchors.find((anchor) => anchor !== undefined && sharedAnchors.has(anchor));
  if (shared)
    throw new Error(`${pathName(path)} holds the anchor &${shared}, so editing it would change its aliases too`);
}

/** The data has the path and the text does not, so a merge key brought it in. */
function refuseMerged(path: DataPath): never {
  throw new Error(`${pathName(path)} comes from a merge key (<<); write it out in full`);
}
