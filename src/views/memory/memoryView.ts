import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Suggestion } from '../../memory/experience/suggestions';
import type { Context } from '../context';
import { suggestionRow } from '../skills/skillRows';
import { setContext } from '../ui/commands';
import { trustedRoots } from '../ui/folders';
import { literal } from '../ui/literal';
import { oneAtATime } from '../ui/oneAtATime';
import { failureRow, groupRows, Row } from '../ui/rows';
import { Tree } from '../ui/tree';
import { type Failure, failureOf } from '../wiring/failure';
import { restrictionsOf } from './captureState';
import type { MemoryLink } from './memoryLink';
import { importRow, listRow, noteRow, restrictionRow, reuniteRow, sessionRow } from './memoryRows';
import { movedProjects } from './reunite';

interface Listing {
  readonly root: string;
  readonly rows: readonly Row[];
  readonly isEmpty?: boolean;
  readonly mayHaveMoved?: boolean;
}

const PAGE = 50;
/** New rows would make the editor start over with those that it is still drawing. */
const SUGGEST_AFTER_MS = 300;

/** The notes and sessions of each trusted folder. It reads them only while it can be seen. */
export class MemoryView {
  private readonly tree = new Tree('harnessHub.memory');
  private readonly refresh = oneAtATime(() => this.draw());
  private readonly suggest = oneAtATime(() => this.readSuggestions());
  private readonly listeners: vscode.Disposable;
  /** How many rows of each list the user has asked for. */
  private readonly lengths = new Map<string, number>();
  /** By folder. They take longer to work out than all else, so the view is drawn without waiting for them. */
  private readonly suggestions = new Map<string, Suggestion[] | Failure>();
  private suggesting: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: Context,
    private readonly memory: MemoryLink,
  ) {
    this.listeners = vscode.Disposable.from(
      memory.onDidChange(this.refresh),
      this.tree.view.onDidChangeVisibility(this.refresh),
    );
  }

  showMore(list: string): Promise<void> {
    this.lengths.set(list, this.lengthOf(list) + PAGE);
    return this.refresh();
  }

  dispose(): void {
    clearTimeout(this.suggesting);
    vscode.Disposable.from(this.listeners, this.tree).dispose();
  }

  private async draw(): Promise<void> {
    if (!this.tree.view.visible) return;
    const listings = await Promise.all(
      trustedRoots().map((root) =>
        this.listingOf(root).catch((error): Listing => ({ root, rows: [failureRow(failureOf(error))] })),
      ),
    );
    const isEmpty = listings.every((listing) => listing.isEmpty);
    this.tree.show(isEmpty ? [] : listings.flatMap((each) => (listings.length > 1 ? folderRow(each) : each.rows)));
    // The welcome content has no place for the rows that say this.
    const restrictions = restrictionsOf(this.context.monitor.survey?.memory).map(({ label }) => label);
    this.tree.view.description = isEmpty ? literal([...new Set(restrictions)].join(', ')) : '';
    setContext('memoryIs', welcomeFor(listings));
    clearTimeout(this.suggesting);
    this.suggesting = setTimeout(this.suggest, SUGGEST_AFTER_MS);
  }

  private async readSuggestions(): Promise<void> {
    for (const folder of trustedRoots()) {
      const found = await this.memory.read({ folder }, 'suggestions', {}).catch(failureOf);
      if (isDeepStrictEqual(found, this.suggestions.get(folder) ?? [])) continue;
      this.suggestions.set(folder, found);
      void this.refresh();
    }
  }

  private async listingOf(root: string): Promise<Listing> {
    const { memory } = this;
    const place = { folder: root };
    const [notesId, sessionsId] = [`notes ${root}`, `sessions ${root}`];
    const [notes, { sessions, total }] = await Promise.all([
      memory.read(place, 'notes', {}),
      memory.read(place, 'sessions', { limit: this.lengthOf(sessionsId) }),
    ]);
    const hasNoneOfItsOwn = total === 0 && notes.every(({ personal }) => personal);
    const mayHaveMoved = hasNoneOfItsOwn && (await movedProjects(memory, root)).length > 0;
    const restrictions = restrictionsOf(this.context.monitor.survey?.memory).filter((each) => each.root === root);
    const noteRows = notes.slice(0, this.lengthOf(notesId)).map((note) => noteRow(root, note));
    const sessionRows = total > 0 ? sessions.map((session) => sessionRow(root, session)) : [importRow(root)];
    const found = this.suggestions.get(root) ?? [];
    const suggested = 'message' in found ? [failureRow(found)] : found.map((each) => suggestionRow(root, each));
    const rows = [
      ...restrictions.map((restriction) => restrictionRow(root, restriction)),
      ...(mayHaveMoved ? [reuniteRow(root)] : []),
      listRow({ id: notesId, label: 'Notes', icon: 'notebook', rows: noteRows, total: notes.length }),
      ...groupRows({ id: `suggestions ${root}`, label: 'Suggested Skills', icon: 'lightbulb' }, suggested),
      listRow({ id: sessionsId, label: 'Sessions', icon: 'history', rows: sessionRows, total }),
    ];
    return { root, rows, isEmpty: total + notes.length === 0, mayHaveMoved };
  }

  private lengthOf(list: string): number {
    return this.lengths.get(list) ?? PAGE;
  }
}

function folderRow({ root, rows }: Listing): Row {
  const icon = new vscode.ThemeIcon('root-folder');
  return new Row({ id: root, label: basename(root), icon, subjects: [root], children: rows, expanded: true });
}

/** Chooses the welcome content, which shows only while there are no rows. */
function welcomeFor(listings: readonly Listing[]): string {
  if (listings.length === 0) return 'folderless';
  return listings.some(({ mayHaveMoved }) => mayHaveMoved) ? 'maybeMoved' : 'empty';
}
