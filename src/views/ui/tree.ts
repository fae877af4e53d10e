import * as vscode from 'vscode';
import type { Row } from './rows';
import { updateInPlace } from './updateInPlace';

/** A view of rows. */
export class Tree {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  private rows: readonly Row[] | undefined;
  private readonly waiting: ((rows: Row[]) => void)[] = [];

  constructor(id: string) {
    this.view = vscode.window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => row,
        getChildren: (row) => (row ? (row.lazy?.read() ?? [...row.children]) : this.roots()),
      },
    });
  }

  /** Redraws only the rows that differ, since a redraw takes away the tooltip or button under the pointer. */
  show(rows: readonly Row[]): void {
    if (!this.rows) {
      this.rows = rows;
      for (const answer of this.waiting.splice(0)) answer([...rows]);
      return;
    }
    const updated = updateInPlace(this.rows, rows);
    if (!updated) this.rows = rows;
    if (updated?.length !== 0) this.changed.fire(updated);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  /** Waits for the first rows. Answering with none would show the text for an empty view, and cost another round trip. */
  private roots(): Row[] | Promise<Row[]> {
    return this.rows ? [...this.rows] : new Promise((answer) => this.waiting.push(answer));
  }
}
