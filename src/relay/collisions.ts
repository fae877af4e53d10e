import { isAmong } from '../core/activity';
import { KeyedLog } from '../core/files/keyedLog';
import { statsOf } from '../core/files/looking';
import { hasTexts } from '../core/files/storedLine';
import type { Party, WorkedFile } from '../core/messages';
import type { Member, Roster } from '../core/roster';
import { age, clip } from '../core/text/text';
import type { Firing } from './push';

/** A session's latest change to a file. */
interface Edit {
  readonly path: string;
  readonly by: Party;
  /** ISO 8601. */
  readonly time: string;
  /** The event at which each other agent, by name, was told. */
  readonly told: Readonly<Record<string, string>>;
}

const MINUTE = 60_000;
/** The longest that the settings allow. */
const KEPT_MINUTES = 60;
const MOST = { edits: 5000, named: 5, pathLength: 300 };

/** Who changed which file lately. Paths are real and absolute, so two worktrees never collide. */
export class Collisions {
  private readonly log: KeyedLog<Edit>;

  constructor(
    file: string,
    private readonly roster: Roster,
  ) {
    this.log = new KeyedLog(file, isWhole);
  }

  /** Notes a change that was made, and words the warning for one that is about to be. */
  warningAt(me: Party, { event, changedFiles, settings }: Firing): string | undefined {
    const minutes = settings.collisionMinutes;
    if (minutes === 0) return undefined;
    if (event.kind === 'after-tool') {
      // A command may fail after it has made its change, or skip that and succeed.
      const wasMade = (file: string): boolean =>
        event.tool.kind === 'shell' ? hasChangedWithin(file, minutes) : event.result.status !== 'failed';
      this.note(me, changedFiles().filter(wasMade), minutes);
    }
    if (event.kind !== 'before-tool' || !event.can.some((can) => can === 'inject' || can === 'deny')) return undefined;

    const files = this.log.entries.size > 0 ? changedFiles() : [];
    if (files.length === 0) return undefined;
    const news = this.edits().filter(
      (edit) =>
        files.includes(edit.path) &&
        edit.by.mailbox !== me.mailbox &&
        (edit.told[me.name] ?? event.id) === event.id &&
        this.editorOf(edit, minutes),
    );
    if (news.length === 0) return undefined;
    this.put(news.map((edit) => ({ ...edit, told: { ...edit.told, [me.name]: event.id } })));
    const facts = news
      .slice(0, MOST.named)
      .map(({ by, path, time }) => `${by.name} (${by.harness}) changed ${clip(path, MOST.pathLength)} ${age(time)}.`);
    return `${facts.join(' ')} That session is still live. Read the file again before you change it, or agree with relay_send.`;
  }

  /** The warning at this event never arrived, so it is due again. */
  takeBack(event: string): void {
    const others = ({ told }: Edit): Edit['told'] =>
      Object.fromEntries(Object.entries(told).filter(([, at]) => at !== event));
    const edits = this.edits().filter(({ told }) => Object.values(told).includes(event));
    this.put(edits.map((edit) => ({ ...edit, told: others(edit) })));
  }

  /** Newest first. */
  workedFiles(isWanted: (by: Party) => boolean, minutesIn: (by: Member) => number): WorkedFile[] {
    const minutes = new Map<string, number>();
    return this.edits()
      .filter((edit) => {
        const editor = isWanted(edit.by) && this.editorOf(edit, KEPT_MINUTES);
        if (editor && !minutes.has(edit.by.mailbox)) minutes.set(edit.by.mailbox, minutesIn(editor));
        return editor && isWithin(edit, minutes.get(edit.by.mailbox) ?? 0);
      })
      .map(({ path, time, by: { name, harness, session } }) => ({ path, time, name, harness, session }))
      .sort((a, b) => b.time.localeCompare(a.time));
  }

  forget(project: string, sessions?: ReadonlySet<string>): void {
    const gone = this.edits().filter(({ by }) => isAmong(by, project, sessions));
    this.log.write(gone.map((edit) => ({ key: keyOf(edit) })));
    if (gone.length > 0) this.log.rewrite();
  }

  /** An agent that was told is not told again while the other keeps at the file. */
  private note(by: Party, files: readonly string[], minutes: number): void {
    if (files.length === 0) return;
    const time = new Date().toISOString();
    const edits = files.map((path) => {
      const last = this.log.entries.get(keyOf({ path, by }));
      return { path, by, time, told: last && isWithin(last, minutes) ? last.told : {} };
    });
    this.put(edits);
    const surplus = this.log.entries.size - MOST.edits;
    const gone = this.edits().filter((edit, at) => at < surplus || !isWithin(edit, KEPT_MINUTES));
    this.log.write(gone.map((edit) => ({ key: keyOf(edit) })));
  }

  /** The session that made an edit, if that is recent and the session is live. */
  private editorOf(edit: Edit, minutes: number): Member | undefined {
    const member = isWithin(edit, minutes) ? this.roster.find({ ...edit.by, subagent: undefined }) : undefined;
    return member?.isLive ? member : undefined;
  }

  private edits(): Edit[] {
    return [...this.log.entries.values()];
  }

  private put(edits: readonly Edit[]): void {
    this.log.write(edits.map((set) => ({ key: keyOf(set), set })));
  }
}

function isWhole(edit: Partial<Edit>): boolean {
  return hasTexts(edit, 'path', 'time') && hasTexts(edit.by, 'name', 'mailbox') && edit.told instanceof Object;
}

function keyOf({ path, by }: Pick<Edit, 'path' | 'by'>): string {
  return `${by.mailbox} ${path}`;
}

function hasChangedWithin(file: string, minutes: number): boolean {
  const stats = statsOf(file);
  return stats?.isFile() === true && Date.now() - stats.ctimeMs < minutes * MINUTE;
}

function isWithin({ time }: Edit, minutes: number): boolean {
  return Date.now() - Date.parse(time) < minutes * MINUTE;
}
