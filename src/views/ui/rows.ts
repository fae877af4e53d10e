import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Failure } from '../wiring/failure';
import { openCommand } from './documents';
import { literal } from './literal';
import { withTilde } from './words';

export interface RowOptions {
  /** Unique in its tree and the same after a refresh, so that the row stays open or closed. */
  readonly id?: string;
  readonly label: string;
  readonly description?: string;
  /** Plain lines. The label and description by default, which a narrow side bar cuts off. */
  readonly tooltip?: readonly string[];
  readonly icon: vscode.ThemeIcon;
  /** What a command that is invoked on the row acts on. */
  readonly subjects?: readonly string[];
  /** The commands that package.json may offer on the row. */
  readonly actions?: readonly string[];
  readonly opens?: { readonly file?: string; readonly line?: number };
  /** The command that a click invokes on the row. */
  readonly runs?: string;
  readonly children?: readonly Row[];
  /** Children that are read only while the row is open, and again when the revision changes. */
  readonly lazy?: { readonly revision: string; read(): Promise<Row[]> };
  readonly expanded?: boolean;
}

/** A row of any of our trees. Its text is always shown literally. */
export class Row extends vscode.TreeItem {
  readonly subjects: readonly string[];
  readonly children: readonly Row[];
  readonly lazy: RowOptions['lazy'];

  constructor({ label, description = '', tooltip, opens, children = [], expanded, ...rest }: RowOptions) {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    super(literal(withTilde(label)), children.length === 0 && !rest.lazy ? None : expanded ? Expanded : Collapsed);
    // A row that should now be open would stay closed if the editor took it for the same row.
    this.id = rest.id && `${this.collapsibleState}:${rest.id}`;
    this.description = literal(withTilde(description));
    const lines = (tooltip ?? [label, description]).map(withTilde).map(literal);
    this.tooltip = lines.join('\n').trim();
    // A screen reader would get the tooltip alone, which may be only a path.
    const spoken = new Set([`${this.label}`, this.description, ...lines]);
    this.accessibilityInformation = { label: [...spoken].filter(Boolean).join(', ') };
    this.iconPath = rest.icon;
    this.contextValue = rest.actions?.join(' ');
    this.subjects = rest.subjects ?? [];
    if (opens?.file) this.command = openCommand(opens.file, opens.line);
    if (rest.runs) this.command = { title: '', command: `harnessHub.${rest.runs}`, arguments: [...this.subjects] };
    this.children = children;
    this.lazy = rest.lazy;
  }
}

export const ICONS = {
  good: new vscode.ThemeIcon('pass-filled', new vscode.ThemeColor('testing.iconPassed')),
  ready: new vscode.ThemeIcon('pass'),
  warning: new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
  error: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
  waiting: new vscode.ThemeIcon('unverified', new vscode.ThemeColor('list.warningForeground')),
  changed: new vscode.ThemeIcon('diff-modified', new vscode.ThemeColor('list.warningForeground')),
  off: new vscode.ThemeIcon('circle-large-outline'),
};

/** An open group, which says how many rows it has unless it has a description. With none there is no group. */
export function groupRows(
  { icon, ...group }: Pick<RowOptions, 'id' | 'label' | 'description'> & { readonly icon: string },
  children: readonly Row[],
): Row[] {
  if (children.length === 0) return [];
  const defaults = { id: group.label, description: `${children.length}` };
  return [new Row({ ...defaults, ...group, icon: new vscode.ThemeIcon(icon), children, expanded: true })];
}

/** Words that are too long for the side bar, which a click shows whole. */
export function sentenceRow(sentence: string, icon: vscode.ThemeIcon): Row {
  return new Row({ label: sentence, icon, subjects: [sentence], runs: 'showSentence' });
}

/** A failure, led by its cause: the path that its message starts with would fill the row. */
export function failureRow({ message, file, line }: Failure): Row {
  return new Row({
    label: message.replace(`${file}:${line}: `, ''),
    description: file && `${basename(file)}:${line}`,
    tooltip: [message],
    icon: ICONS.error,
    ...(file ? { opens: { file, line } } : { subjects: [message], runs: 'showSentence' }),
  });
}
