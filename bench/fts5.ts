import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { STOP_WORDS } from '../src/memory/search/stopWords';

const quoted = (text) => `'${text.replaceAll('\0', ' ').replaceAll("'", "''")}'`;

/** SQLite's own FTS5 with the Porter stemmer, in memory, in a running `sqlite3` that is asked over a pipe. */
export class Fts5 {
  private readonly child;
  private readonly lines;

  constructor(sandbox) {
    this.child = spawn('sqlite3', ['-bail', ':memory:'], { env: sandbox.env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    this.child.stdin.write(
      "CREATE VIRTUAL TABLE records USING fts5(id UNINDEXED, text, tokenize = 'porter unicode61');\n",
    );
  }

  async add(records) {
    const rows = records.map(({ id, text }) => `(${quoted(id)}, ${quoted(text)})`);
    await this.ask(`INSERT INTO records VALUES ${rows.join(',')}; SELECT 0;`);
  }

  optimize() {
    return this.ask("INSERT INTO records(records) VALUES ('optimize'); SELECT 0;");
  }

  /** Any of the query's words, by BM25. It is spared our stop words too, which makes it both faster and better. */
  async search(query, limit) {
    const words = (query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !STOP_WORDS.has(word));
    const match = [...new Set(words)].map((word) => `"${word}"`).join(' OR ') || '""';
    const best = `SELECT id, text FROM records WHERE records MATCH ${quoted(match)} ORDER BY rank LIMIT ${limit}`;
    return JSON.parse(await this.ask(`SELECT json_group_array(json_object('id', id, 'text', text)) FROM (${best});`));
  }

  async close() {
    this.child.stdin.end();
    await once(this.child, 'exit');
  }

  private async ask(sql) {
    this.child.stdin.write(`${sql}\n`);
    return (await this.lines.next()).value;
  }
}
