import type { Payload } from '../dialect';

/** The part of `node:sqlite` that is used. The typings of the oldest Node that we run on lack it. */
interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: true; timeout: number },
  ) => { prepare(sql: string): { iterate(): Iterable<Payload> }; close(): void };
}

export const NO_SQLITE = `Its history is in SQLite, which Node ${process.versions.node} cannot read. Import from the editor, or with Node 22.13 or later.`;

const BUSY_PATIENCE_MS = 5000;

export function hasSqlite(): boolean {
  return sqlite() !== undefined;
}

/** One row at a time, and read-only, so the harness may be running. */
export function* queryRows(file: string, sql: string): Generator<Payload> {
  const engine = sqlite();
  if (!engine) throw new Error(NO_SQLITE);
  const database = new engine.DatabaseSync(file, { readOnly: true, timeout: BUSY_PATIENCE_MS });
  try {
    yield* database.prepare(sql).iterate();
  } finally {
    database.close();
  }
}

/** Text as an SQL value, in characters that mean nothing to SQL or to a shell. A query may go to another program. */
export function sqlText(text: string): string {
  return `CAST(x'${Buffer.from(text).toString('hex')}' AS TEXT)`;
}

function sqlite(): Sqlite | undefined {
  return process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;
}
