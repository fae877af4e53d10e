import picomatch from 'picomatch';
import type { Project } from '../../core/project';
import type { MemoryRecord, SessionHeading } from '../../core/records';
import { plural } from '../../core/text/text';
import type { Reading } from '../reading';
import { labelOf } from '../recordLabel';
import { termsOf } from '../search/terms';
import { summaryLines, turnText } from '../sessionText';
import { CommandFailed, matchInTime, Unmodelled } from './failures';
import { SHOWN_FOLDER } from './folder';

const FOLDERS = ['notes', 'sessions', 'records'];
const LIMITS = { sessions: 300, turns: 5000, recordsRead: 10_000, hits: 20, excerpt: 240, line: 1000, slug: 48 };
/** A name is `<any words>.<id>.md` or `<id>.md`, so it still works after its words have changed. */
const FILE = /^(notes|sessions|records)\/(?:[^./]*\.)?([^./]+)\.md$/;
const LONG_LINE = new RegExp(`.{${LIMITS.line}}(?=.)`, 'gu');

/** One project's memory as folders and files, for the length of one tool call. Paths start from the memory folder. */
export class Tree {
  /** What the answer should add about the limits that it met. */
  readonly remarks = new Set<string>();
  private readonly listings = new Map<string, string[]>([['', FOLDERS]]);
  private recordsRead = 0;

  constructor(
    private readonly reading: Reading,
    private readonly project: Project,
  ) {}

  isFolder(path: string): boolean {
    return path === '' || FOLDERS.includes(path);
  }

  /** The paths in a folder, newest first. */
  async list(folder: string): Promise<string[]> {
    const paths = this.listings.get(folder) ?? (await this.filesIn(folder));
    this.listings.set(folder, paths);
    return paths;
  }

  /** The path itself and all that lies below it. */
  async walk(path: string, depth = Infinity): Promise<string[]> {
    const below = this.isFolder(path) && depth > 0 ? await this.list(path) : [];
    return [path, ...(await Promise.all(below.map((each) => this.walk(each, depth - 1)))).flat()];
  }

  /** The paths that a glob matches, or the one that a plain path names. */
  async expand(glob: string): Promise<string[]> {
    if (this.isFolder(glob)) return [glob];
    const { isGlob, base } = picomatch.scan(glob);
    if (!isGlob) return this.recordOf(glob).then(() => [glob]);
    const paths = await this.walk(base);
    const isMatch = picomatch(glob);
    const matches = matchInTime(() => paths.filter((path) => isMatch(path)));
    if (matches.length === 0) throw missing(glob);
    return matches;
  }

  /** Long lines are folded, so that any part of a file can be asked for by its lines. */
  async read(path: string): Promise<string[]> {
    const record = await this.recordOf(path);
    const texts = path.startsWith('sessions/') ? await this.sessionText(record) : this.recordText(record);
    return texts.join('\n').trimEnd().replace(LONG_LINE, '$&\n').split('\n');
  }

  /** The ranked search, each hit with its own path and an excerpt. */
  async search(query: string, folder: string): Promise<{ path: string; line: string }[]> {
    const terms = new Set(termsOf(query));
    if (terms.size === 0) throw new Unmodelled('its pattern has no word by which to search a folder');
    const filters = folder === 'notes' ? { kind: 'note' as const } : {};
    const search = { query, filters, limit: LIMITS.hits, excerptLength: LIMITS.excerpt };
    const records = await this.reading.search(this.project, search, () => false);
    this.remarks.add(
      `A folder is searched by the pattern's words, best ${LIMITS.hits} first, and not as a regular expression.`,
    );
    // The ranker also brings a match's neighbours, which would look wrong coming from grep.
    return records
      .filter(({ text }) => termsOf(text).some((term) => terms.has(term)))
      .filter(({ kind }) => folder !== 'sessions' || kind !== 'note')
      .map((record) => ({ path: pathOf(record), line: `${labelOf(record)}: ${record.text}` }));
  }

  private async filesIn(folder: string): Promise<string[]> {
    if (folder === 'notes') return (await this.reading.notes(this.project)).map(pathOf);
    if (folder === 'records') {
      this.remarks.add('records/ is not listed. Any id that memory shows can be read as records/<id>.md.');
      return [];
    }
    const { sessions, total } = await this.reading.sessions(this.project, { limit: LIMITS.sessions });
    if (total > sessions.length)
      this.remarks.add(`Only the newest ${sessions.length} of ${total} sessions are listed. grep searches all.`);
    return sessions.map(sessionPathOf);
  }

  private async recordOf(path: string): Promise<MemoryRecord> {
    const [, folder, id = ''] = FILE.exec(path) ?? [];
    const [record] = await this.reading.get(this.project, [unescapedId(id)]);
    const belongs = folder === 'sessions' ? record?.session : folder === 'records' || record?.kind === 'note';
    if (!record || !belongs) throw missing(path);
    return record;
  }

  private recordText(record: MemoryRecord): string[] {
    const session = record.session ? [`Session: ${shown(`sessions/${escapedId(record.id)}.md`)}`] : [];
    return [labelOf(record), ...session, '', record.text];
  }

  private async sessionText({ id }: MemoryRecord): Promise<string[]> {
    if (this.recordsRead >= LIMITS.recordsRead) throw new Unmodelled('it reads too many sessions at once');
    const { summary, turns } = await this.reading.session(this.project, id, { limit: LIMITS.turns });
    this.recordsRead += turns.length;
    const left = summary.records - turns.length;
    if (left > 0)
      this.remarks.add(`The file leaves out the last ${plural(left, 'record')}. memory_get pages through all.`);
    return [...summaryLines(summary), '', ...turns.map(turnText)];
  }
}

export function shown(path: string): string {
  return path ? `${SHOWN_FOLDER}/${path}` : SHOWN_FOLDER;
}

function missing(path: string): Error {
  return new CommandFailed(`${shown(path)}: No such file or directory`);
}

function pathOf({ id, kind, text }: MemoryRecord): string {
  return kind === 'note' ? `notes/${slugOf(text)}.${escapedId(id)}.md` : `records/${escapedId(id)}.md`;
}

function sessionPathOf({ id, time, harness, goal }: SessionHeading): string {
  return `sessions/${time.slice(0, 10)}-${slugOf(`${harness} ${goal}`)}.${escapedId(id)}.md`;
}

/** Letters, digits and hyphens, since the agent will put the name in a command. */
function slugOf(text: string): string {
  const start = [...text.normalize().slice(0, 2 * LIMITS.slug)].slice(0, LIMITS.slug).join('');
  return (
    start
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-') ?? 'untitled'
  );
}

/** An imported record's id can hold any character. */
function escapedId(id: string): string {
  return id.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function unescapedId(name: string): string {
  return name.replace(/%([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
