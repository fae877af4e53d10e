import { renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../../core/files/privateFiles';
import type { FilePair, Rewrite } from './archivist';
import { IndexFile } from './indexFile';
import type { OpenSegment } from './segment';
import { canShed, hourOf, type Sheddable, type Shedding, type Stock } from './shedding';

/** A database that has reached either limit is sealed: it is written again only to forget. */
export const SEAL_AT = { records: 25_000, bulk: 8 << 20 } as const;

/** One step of a snapshot: write database `number` anew, with these rows of the journal's segment added. */
export type Order = Omit<Rewrite, 'drop' | 'add'> & { readonly number: number; readonly rows: readonly number[] };

/** A project's numbered databases, each with its index. */
export class Shelf {
  /** In order. A database whose index must be rebuilt has none here. */
  private readonly volumes = new Map<number, IndexFile | undefined>();

  constructor(private readonly folder: string) {
    this.removeDrafts();
    const names = new Set(namesIn(folder));
    for (const name of names) {
      const [, digits, ending] = /^(\d+)\.(db|index)$/.exec(name) ?? [];
      if (ending === 'db') this.load(Number(digits));
      else if (ending && !names.has(`${digits}.db`)) rmSync(join(folder, name));
    }
  }

  get indexes(): IndexFile[] {
    return [...this.volumes.values()].filter((index) => index !== undefined);
  }

  get isFullyIndexed(): boolean {
    return this.indexes.length === this.volumes.size;
  }

  /** What can still go into the last database. */
  get room(): { records: number; bulk: number } {
    const last = [...this.volumes.values()].at(-1);
    const room = { records: SEAL_AT.records - (last?.size ?? Infinity), bulk: SEAL_AT.bulk - (last?.bulk ?? 0) };
    return room.records > 0 && room.bulk > 0 ? room : { records: 0, bulk: 0 };
  }

  stocksOf(what: Sheddable): Stock[] {
    return [...this.volumes].flatMap(([volume, index]) => {
      if (!index) return [];
      const { traits, seconds } = index.columns;
      const bulks = new Map<number, number>();
      for (let row = 0; row < index.size; row++) {
        const hour = hourOf(seconds[row] as number);
        if (canShed(traits[row] as number, what)) bulks.set(hour, (bulks.get(hour) ?? 0) + index.lengthAt(row));
      }
      return [...bulks].map(([hour, bulk]) => ({ volume, hour, bulk }));
    });
  }

  /** The databases to write so that they hold `recent`, hide nothing, are all indexed, and have shed what they must. */
  plan(recent: OpenSegment, sheddings: ReadonlyMap<number, Shedding>): Order[] {
    const additions = new Map<number, number[]>([...sheddings.keys()].map((number) => [number, []]));
    for (const [number, index] of this.volumes) if (!index || index.hidden.size > 0) additions.set(number, []);

    let number = Math.max(0, ...this.volumes.keys());
    let { records, bulk } = this.room;
    for (let row = 0; row < recent.size; row++) {
      if (recent.hidden.has(row)) continue;
      if (records <= 0 || bulk <= 0) [number, { records, bulk }] = [number + 1, SEAL_AT];
      if (!additions.has(number)) additions.set(number, []);
      additions.get(number)?.push(row);
      records--;
      bulk -= recent.lines.lengthAt(row);
    }
    return [...additions].map(([number, rows]) => ({
      number,
      rows,
      shedding: sheddings.get(number),
      source: this.volumes.has(number) ? this.filesOf(number) : undefined,
      draft: this.filesOf(number, '.draft'),
    }));
  }

  /** Puts a finished draft in its database's place. */
  replace({ number, draft }: Order): void {
    const { database, index } = this.filesOf(number);
    this.volumes.get(number)?.close();
    if (this.volumes.has(number)) this.volumes.set(number, undefined);
    // The old index goes first, so that a crash cannot leave it beside the new database.
    rmSync(index, { force: true });
    renameSync(draft.database, database);
    this.volumes.set(number, undefined);
    renameSync(draft.index, index);
    this.load(number);
  }

  /** Makes the replacements survive a power cut. Windows cannot sync a folder. */
  async sync(): Promise<void> {
    if (process.platform === 'win32') return;
    const folder = await open(this.folder, 'r');
    await folder.sync().finally(() => folder.close());
  }

  removeDrafts(): void {
    for (const name of namesIn(this.folder))
      if (name.endsWith('.draft')) rmSync(join(this.folder, name), { force: true });
  }

  close(): void {
    for (const index of this.indexes) index.close();
    this.volumes.clear();
  }

  private load(number: number): void {
    const { database, index } = this.filesOf(number);
    this.volumes.set(number, IndexFile.open(index, database));
  }

  private filesOf(number: number, suffix = ''): FilePair {
    const stem = join(this.folder, `${number}`.padStart(6, '0'));
    return { database: `${stem}.db${suffix}`, index: `${stem}.index${suffix}` };
  }
}
