import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Filters } from '../../core/records';
import { clip, oneLine, printable } from '../../core/text/text';
import { labelOf } from '../../memory/recordLabel';
import { sessionLine, summaryLines, turnText } from '../../memory/sessionText';
import { thisCaller, thisHub } from '../thisHub';

interface Output {
  readonly json?: boolean;
}

type SearchOptions = Output & Filters & { readonly limit: number; readonly allProjects?: boolean };

const EXCERPT_LENGTH = 300;

export async function search(query: string, { limit, json, allProjects, ...given }: SearchOptions): Promise<void> {
  const filters = { ...given, file: given.file && resolve(given.file) };
  const records = await thisHub().call('search', { caller: thisCaller(), query, limit, filters, allProjects });
  const entries = records.map((record) => {
    const place = record.project ? `, in ${oneLine(record.project)}` : '';
    return `${labelOf(record)}${place}\n  ${clip(oneLine(record.text), EXCERPT_LENGTH)}`;
  });
  console.log(json ? JSON.stringify(records) : entries.join('\n') || (await nothingFound(given.harness)));
}

async function nothingFound(harness: string | undefined): Promise<string> {
  if (!harness) return 'Nothing found.';
  const ids = (await import('../../connectors/registry')).HARNESSES.map(({ id }) => id);
  return ids.includes(harness) ? 'Nothing found.' : `Nothing found. The harnesses' ids are ${ids.join(', ')}.`;
}

export async function sessions({ limit, json }: Output & { limit: number }): Promise<void> {
  const found = (await thisHub().call('sessions', { caller: thisCaller(), limit })).sessions;
  console.log(json ? JSON.stringify(found) : found.map(sessionLine).join('\n') || 'No session yet.');
}

export async function show(id: string, { turns, json }: Output & { turns?: boolean }): Promise<void> {
  const detail = await thisHub().call('session', {
    caller: thisCaller(),
    id,
    limit: turns ? Number.MAX_SAFE_INTEGER : 0,
  });
  const recalled = detail.recalled.map(
    ({ time, tokens, text }) => `\nRecalled at ${time}, about ${tokens} tokens:\n${text}`,
  );
  const lines = [...summaryLines(detail.summary), ...recalled, '', ...detail.turns.map(turnText)];
  console.log(json ? JSON.stringify(detail) : printable(lines.join('\n').trimEnd()));
}

export async function remember(
  text: string,
  { json, personal, pin }: Output & { personal?: boolean; pin?: boolean },
): Promise<void> {
  const note = await thisHub().call('remember', { caller: thisCaller(), text, personal, pinned: pin });
  console.log(json ? JSON.stringify(note) : `Stored as ${note.id}.`);
}

export async function exportAll({ personal }: { personal?: boolean }): Promise<void> {
  let after: string | undefined;
  do {
    const page = await thisHub().call('export', { caller: thisCaller(), after, personal });
    const text = page.records.map((record) => `${JSON.stringify(record)}\n`).join('');
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    after = page.next;
  } while (after !== undefined);
}
