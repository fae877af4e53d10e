import { once } from 'node:events';
import { clip, oneLine, plural } from '../../core/text';
import { labelOf } from '../../memory/recordLabel';
import { thisCaller, thisHub } from '../thisHub';

interface Output {
  readonly json?: boolean;
}

const EXCERPT_LENGTH = 300;

export async function search(query: string, { limit, json }: Output & { limit: number }): Promise<void> {
  const records = await thisHub().call('search', { caller: thisCaller(), query, limit });
  const entries = records.map((record) => `${labelOf(record)}\n  ${clip(oneLine(record.text), EXCERPT_LENGTH)}`);
  console.log(json ? JSON.stringify(records) : entries.join('\n') || 'Nothing found.');
}

export async function remember(text: string, { json }: Output): Promise<void> {
  const note = await thisHub().call('remember', { caller: thisCaller(), text });
  console.log(json ? JSON.stringify(note) : `Stored as ${note.id}.`);
}

export async function forget(ids: string[], { json }: Output): Promise<void> {
  const result = await thisHub().call('forget', { caller: thisCaller(), ids });
  console.log(json ? JSON.stringify(result) : `Forgot ${plural(result.forgotten.length, 'record')}.`);
  if (result.unknown.length > 0) throw new Error(`This project has no record ${oneLine(result.unknown.join(', '))}.`);
}

export async function exportAll(): Promise<void> {
  let after: string | undefined;
  do {
    const page = await thisHub().call('export', { caller: thisCaller(), after });
    const text = page.records.map((record) => `${JSON.stringify(record)}\n`).join('');
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    after = page.next;
  } while (after !== undefined);
}
