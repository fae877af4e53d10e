import { readFileSync, writeFileSync } from 'node:fs';
import initSqlJs from 'sql.js';
import { messageOf } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/privateFiles';
import { refuseNewerFormat, STORE_FORMAT } from './format';

const { Database } = await initSqlJs({ wasmBinary: readFileSync(new URL('sql-wasm.wasm', import.meta.url)) as never });

/** A database's records as JSON, in order. Of a damaged one, those that could be read and what is wrong. */
export function readDatabase(file: string): { lines: string[]; damage?: string } {
  const bytes = readFileSync(file);
  const lines: string[] = [];
  let damage: string | undefined;
  let format = 0;
  const database = new Database(bytes);
  try {
    const pragma = (name: string): unknown => database.exec(`PRAGMA ${name}`)[0]?.values[0]?.[0];
    format = Number(pragma('user_version'));
    const rows = database.prepare('SELECT record FROM records ORDER BY position');
    while (rows.step()) lines.push(String(rows.get()[0]));
    if (pragma('quick_check') !== 'ok') damage = 'it fails the integrity check';
  } catch (error) {
    damage = messageOf(error);
  } finally {
    database.close();
  }
  refuseNewerFormat(file, format);
  return { lines, damage };
}

/** Always a new file, so that no free page can keep the text of a forgotten record. */
export function writeDatabase(file: string, lines: Iterable<string>): void {
  const database = new Database();
  try {
    database.run(`PRAGMA user_version = ${STORE_FORMAT};
      CREATE TABLE records (position INTEGER PRIMARY KEY, record TEXT NOT NULL);
      BEGIN`);
    const insert = database.prepare('INSERT INTO records (record) VALUES (?)');
    for (const line of lines) insert.run([line]);
    database.run('COMMIT');
    writeFileSync(file, database.export(), { mode: PRIVATE_FILE, flush: true });
  } finally {
    database.close();
  }
}
