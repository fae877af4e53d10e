// Editing for JSON and its relatives, given where their members lie.
import { addItem, type Brackets, type NewItem, removeItem, replaceValue } from './brackets';
import { pathName } from './data';
import { ConfigSyntaxError, type DataPath, type Edit, type Json } from './format';
import { type JsonStyle, type Quoting, renderJson, renderMember } from './jsonText';
import { addLinesAtEnd } from './lines';
import { applySplices, indentAt, lineNumberAt, type Source, type Span, type Splice, startsLine } from './splices';
import type { Addition, Syntax } from './syntax';

export interface JsonTree extends Source {
  /** Undefined when the file holds no value. */
  readonly rootStart: number | undefined;
  readonly quoting?: Quoting;
  /** The object or array whose opening bracket is at `start`. */
  containerAt(start: number): Container;
}

export interface Container extends Brackets {
  readonly items: readonly Member[];
}

/** An object's key with its value, or an array's element. */
export interface Member extends Span {
  readonly key: string | number;
  readonly valueStart: number;
}

export function treeEditing(treeOf: (text: string) => JsonTree): Pick<Syntax, 'offsetsIn' | 'apply' | 'addAll'> {
  return {
    offsetsIn: (text) => offsetOf.bind(undefined, treeOf(text)),
    apply: (text, edit) => applySplices(text, splicesFor(treeOf(text), edit)),
    addAll: (text, additions) => applySplices(text, additions.flatMap(addMembers.bind(undefined, treeOf(text)))),
  };
}

function offsetOf(tree: JsonTree, path: DataPath): number {
  let offset = tree.rootStart ?? 0;
  let valueStart = offset;
  for (const key of path) {
    if (!/[[{]/.test(tree.text.charAt(valueStart))) break;
    const member = tree.containerAt(valueStart).items.findLast((item) => item.key === key);
    if (!member) break;
    ({ start: offset, valueStart } = member);
  }
  return offset;
}

function splicesFor(tree: JsonTree, edit: Edit): Splice[] {
  const root = tree.rootStart === undefined ? undefined : tree.containerAt(tree.rootStart);
  const style = styleOf(tree, root);
  const key = edit.kind === 'append' ? undefined : edit.path.at(-1);
  if (!root) {
    if (edit.kind !== 'set') return [];
    return [addLinesAtEnd(tree, [renderJson({ [String(key)]: edit.value }, style, '')])];
  }

  const { container, opensUp } = descend(tree, root, edit.kind === 'append' ? edit.path : edit.path.slice(0, -1));
  const member = key === undefined ? undefined : onlyMember(tree, container, key);
  if (edit.kind === 'remove') return member ? removeItem(tree, container, member) : [];
  if (member) {
    const indent = startsLine(tree.text, member.start) ? indentAt(tree.text, member.start) : undefined;
    return replaceValue(
      tree,
      member,
      { start: member.valueStart, end: member.end },
      renderJson(edit.value, style, indent),
    );
  }
  return addItem(tree, container, newItem([[key, edit.value]], style, opensUp));
}

function addMembers(tree: JsonTree, { path, members }: Addition): Splice[] {
  const root = tree.containerAt(tree.rootStart ?? 0);
  const { container, opensUp } = descend(tree, root, path);
  return addItem(tree, container, newItem(members, styleOf(tree, root), opensUp));
}

function newItem(
  members: readonly (readonly [string | number | undefined, Json])[],
  style: JsonStyle,
  opensUp: boolean,
): NewItem {
  const separator = `,${style.space}`;
  const render = (indent: string | undefined): string =>
    members
      .map(([key, value]) => renderMember(key, value, style, indent))
      .join(indent === undefined ? separator : `,${style.eol}${indent}`);
  return { render, unit: style.unit, separator, opensUp };
}

/** The container at `path`. If empty, it opens up onto several lines where it starts a line's value. */
function descend(tree: JsonTree, root: Container, path: DataPath): { container: Container; opensUp: boolean } {
  let found = { container: root, opensUp: true };
  for (const key of path) {
    const member = onlyMember(tree, found.container, key);
    if (!member) throw new Error(`there is no ${pathName(path)}`);
    found = { container: tree.containerAt(member.valueStart), opensUp: startsLine(tree.text, member.start) };
  }
  return found;
}

/** Programs disagree on which of two equal keys counts, so neither is safe to edit. */
function onlyMember(tree: JsonTree, container: Container, key: string | number): Member | undefined {
  const [member, duplicate] = container.items.filter((item) => item.key === key);
  if (!duplicate) return member;
  throw new ConfigSyntaxError(`duplicate key ${pathName([key])}`, lineNumberAt(tree.text, duplicate.start));
}

function styleOf({ text, eol, quoting }: JsonTree, root: Container | undefined): JsonStyle {
  const first = root?.items[0];
  const indented = root?.items.find(({ start }) => startsLine(text, start));
  return {
    eol,
    unit: root && indented ? indentAt(text, indented.start).slice(indentAt(text, root.start).length) : '  ',
    space: first && text[first.valueStart - 1] === ':' ? '' : ' ',
    ...quoting,
  };
}
