import { readFileSync, writeFileSync } from 'node:fs';
import initSqlJs from 'sql.js';
import { messageOf } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { refuseNewerFormat, STORE_FORMAT } from './format';
import type { PackedLines } from './packedLines';
import { release } from './release';

const { Database } = await initSqlJs({ wasmBinary: readFileSync(new URL('sql-wasm.wasm', import.meta.url)) as never });

/** A guess on the high side at a database's size, for each byte of its records. */
const ROOM_PER_BYTE = 1.5;

/** Hands over a database's records as JSON, in order. Of a damaged one, those that can be read, and says what is wrong. */
export function readDatabase(file: string, take: (line: string) => void): string | undefined {
  const bytes = readFileSync(file);
  let damage: string | undefined;
  let format = 0;
  const database = new Database(bytes);
  try {
    const pragma = (name: string): unknown => database.exec(`PRAGMA ${name}`)[0]?.values[0]?.[0];
    format = Number(pragma('user_version'));
    const rows = database.prepare('SELECT record FROM records ORDER BY position');
    while (rows.step()) take(String(rows.get()[0]));
    if (pragma('quick_check') !== 'ok') damage = 'it fails the integrity check';
  } catch (error) {
    damage = messageOf(error);
  } finally {
    database.close();
    release(bytes);
  }
  refuseNewerFormat(file, format);
  return damage;
}

/** Always a new file, so that no free page can keep the text of a forgotten record. */
export function writeDatabase(file: string, lines: PackedLines): void {
  const room = emptyDatabase(ROOM_PER_BYTE * lines.bytes.length);
  const database = new Database(room);
  try {
    database.run('BEGIN');
    const insert = database.prepare('INSERT INTO records (record) VALUES (?)');
    for (const line of lines) insert.run([line]);
    database.run('COMMIT');
    const bytes = database.export();
    writeFileSync(file, bytes, { mode: PRIVATE_FILE, flush: true });
    release(bytes);
  } finally {
    database.close();
    release(room);
  }
}

/** Followed by room to grow into, since sql.js copies its whole file for each eighth that it gains. */
function emptyDatabase(spareBytes: number): Buffer<ArrayBuffer> {
  const database = new Database();
  try {
    database.run(`PRAGMA user_version = ${STORE_FORMAT};
      CREATE TABLE records (position INTEGER PRIMARY KEY, record TEXT NOT NULL)`);
    const empty = database.export();
    const room = Buffer.alloc(empty.length + Math.ceil(spareBytes));
    room.set(empty);
    return room;
  } finally {
    database.close();
  }
}
