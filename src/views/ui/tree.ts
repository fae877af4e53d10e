import * as vscode from 'vscode';
import type { Row } from './rows';
import { updateInPlace } from './updateInPlace';

/** A view of rows. */
export class Tree {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  private rows: readonly Row[] = [];

  constructor(id: string) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => row?.lazy?.read() ?? [...(row?.children ?? this.rows)],
      },
    });
  }

  /** Redraws only the rows that differ, since a redraw takes away the tooltip or button under the pointer. */
  show(rows: readonly Row[]): void {
    const updated = updateInPlace(this.rows, rows);
    if (!updated) this.rows = rows;
    if (updated?.length !== 0) this.changed.fire(updated);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
