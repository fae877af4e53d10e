import { setTimeout as delay } from 'node:timers/promises';
import type { HubEvent } from '../../core/events';
import type { Patience } from '../../core/patience';
import type { Project } from '../../core/project';
import { setNewest } from '../../core/setNewest';
import { withoutRecall } from '../../core/text/recallBlock';
import { requestIn } from '../../core/text/request';
import { withoutPrivate } from '../../core/text/sanitize';
import type { Library } from '../library';
import type { Injection, RecalledLine } from '../store/recallLog';
import { bearingOn } from './bearing';
import { blockOf, fitting, tokensIn } from './budget';
import { digestOf } from './digest';

export type LostEvent = Pick<HubEvent, 'id' | 'kind' | 'harness' | 'session' | 'subagent' | 'time'>;

const TOKENS = { digest: 580, prompt: 390, leastReminder: 220 };
const MOST_WAITING_PROMPTS = 200;
const LONGEST_WAITING_PROMPT = 20_000;
const LONGEST_WAIT_FOR_INDEX_MS = 3000;
const NO_RECALL = /<no-recall\s*\/?>/i;

/** One session's part of the recall log, as one event writes to it. */
interface SessionLog {
  history(): readonly Injection[];
  note(kind: Injection['kind'], lines?: RecalledLine[]): void;
}

/** Decides what each session is told. Harnesses differ in which hooks can carry text, so each part takes its first chance. */
export class Recall {
  /** By session, a prompt whose own hook could not inject, or came while an index was being rebuilt. */
  private readonly waitingPrompts = new Map<string, string>();

  constructor(private readonly library: Library) {}

  /** `budget` is for the whole session, in tokens. */
  async textFor(event: HubEvent, project: Project, budget: number, patience: Patience): Promise<string | undefined> {
    if (event.subagent || event.kind === 'subagent-start') return undefined;
    const prompt = this.promptAt(event);
    const mark = markOf(event);
    if (!mark && !event.can.includes('inject')) return undefined;

    const isWhole = budget > 0 && (await this.isWhole(event, project, patience));
    const { recalls } = this.library.projects.open(project.key);
    const { id, harness, session } = event;
    const log: SessionLog = {
      history: () => recalls.of(harness, session),
      note: (kind, lines = []) =>
        recalls.add({ event: id, harness, session, time: new Date(event.time).toISOString(), kind, lines }),
    };
    const given = (): Injection[] => log.history().filter((injection) => injection.event === id);

    // A retried event finds its entries, and so gets the same reply.
    if (given().length === 0) {
      if (mark) log.note(mark);
      if (!isOff(log.history()) && this.isOffElsewhere(event)) log.note('off');
      const isOn = budget > 0 && event.can.includes('inject') && !isOff(log.history());
      if (isOn && isWhole) this.tell(event, prompt, project, budget, log);
      else if (isOn) this.postpone(event, prompt, log);
    }
    return blockOf(given().flatMap(({ lines }) => lines)) || undefined;
  }

  /** What the event was told may be told again, and a digest that was lost takes the next chance. */
  takeBack({ id, kind, harness, session, subagent, time }: LostEvent, project: Project): void {
    if (subagent) return;
    const { recalls } = this.library.projects.open(project.key);
    recalls.remove(recalls.of(harness, session).filter((each) => each.event === id && isText(each)));
    if (kind === 'session-start')
      recalls.add({ event: '', harness, session, time: new Date(time).toISOString(), kind: 'missed', lines: [] });
  }

  /** A session can move on to another project, whose log then takes the mark over. */
  private isOffElsewhere({ harness, session }: HubEvent): boolean {
    return this.library.projects.openRecallLogs().some((log) => isOff(log.of(harness, session)));
  }

  private tell(event: HubEvent, prompt: string | undefined, project: Project, budget: number, log: SessionLog): void {
    if (isDigestDue(event, log.history())) log.note('digest', this.digest(event, project, log.history(), budget));
    const lines = prompt ? this.bearing(prompt, event, project, log.history(), budget) : [];
    if (lines.length > 0) log.note('prompt', lines);
  }

  private postpone(event: HubEvent, prompt: string | undefined, { history, note }: SessionLog): void {
    if (isDigestDue(event, history()) && history().at(-1)?.kind !== 'missed') note('missed');
    if (prompt) this.keepWaiting(event, prompt);
  }

  /** Whether every record can be found. A session's start and a prompt wait a little for that, and nothing else does. */
  private async isWhole({ kind }: HubEvent, project: Project, patience: Patience): Promise<boolean> {
    const rebuilding = this.library.rebuilding(project);
    if (!rebuilding || (kind !== 'session-start' && kind !== 'prompt')) return !rebuilding;
    patience.extend();
    const ms = Math.min(LONGEST_WAIT_FOR_INDEX_MS, (patience.until - Date.now()) / 2);
    return Promise.race([rebuilding.then(() => true), delay(Math.max(0, ms), false, { ref: false })]);
  }

  private digest(event: HubEvent, project: Project, history: readonly Injection[], budget: number): RecalledLine[] {
    const sources = this.library.sourcesNow(project);
    const own = sources[0]?.catalog.findSession(event.harness, event.session);
    const isReminder = history.some(({ kind }) => kind === 'compacted');
    // What was spent before a compaction is gone from the context, so the reminder is never crowded out.
    const left = isReminder ? Math.max(budget - spentOn(history), Math.min(TOKENS.leastReminder, budget)) : budget / 2;
    return digestOf(sources, own, isReminder, Math.min(TOKENS.digest, left));
  }

  private bearing(
    prompt: string,
    event: HubEvent,
    project: Project,
    history: readonly Injection[],
    budget: number,
  ): RecalledLine[] {
    const reserve = Math.min(TOKENS.leastReminder, budget / 4);
    const left = Math.min(TOKENS.prompt, budget - reserve - spentOn(history));
    if (left <= tokensIn(blockOf([{ ids: [], text: '' }]))) return [];
    const sources = this.library.sourcesNow(project).map((source) => {
      const { catalog } = source;
      const own = catalog.findSession(event.harness, event.session);
      return {
        ...source,
        accept: (position: number) => catalog.sessionAt(position) !== own,
      };
    });
    const told = sinceCompaction(history).flatMap(({ lines }) => lines);
    return fitting(bearingOn(prompt, sources, told, new Date(event.time)), left);
  }

  /** The prompt that has not had its recall yet. It waits for a later event if this one cannot inject. */
  private promptAt(event: HubEvent): string | undefined {
    const key = sessionKeyOf(event);
    const prompt =
      event.kind === 'prompt' ? requestIn(withoutPrivate(withoutRecall(event.text))) : this.waitingPrompts.get(key);
    this.waitingPrompts.delete(key);
    if (prompt && !event.can.includes('inject')) this.keepWaiting(event, prompt);
    return prompt;
  }

  private keepWaiting(event: HubEvent, prompt: string): void {
    setNewest(this.waitingPrompts, sessionKeyOf(event), prompt.slice(0, LONGEST_WAITING_PROMPT), MOST_WAITING_PROMPTS);
  }
}

function sessionKeyOf({ harness, session }: HubEvent): string {
  return `${harness}\0${session}`;
}

function isText({ kind }: Injection): boolean {
  return kind === 'digest' || kind === 'prompt';
}

function isOff(history: readonly Injection[]): boolean {
  return history.some(({ kind }) => kind === 'off');
}

function markOf(event: HubEvent): 'off' | 'compacted' | undefined {
  if (event.kind === 'prompt') return NO_RECALL.test(withoutRecall(event.text)) ? 'off' : undefined;
  return event.kind === 'compaction' || (event.kind === 'session-start' && event.reason === 'compact')
    ? 'compacted'
    : undefined;
}

/** A session that was under way before we heard of it has its context, and gets no digest until that is compacted. */
function isDigestDue(event: HubEvent, history: readonly Injection[]): boolean {
  const isOwed = history.some(({ kind }) => kind === 'compacted' || kind === 'missed');
  const isFresh = event.kind === 'session-start' || !event.injectsAtStart || isOwed;
  return isFresh && !sinceCompaction(history).some(({ kind }) => kind === 'digest');
}

function sinceCompaction(history: readonly Injection[]): readonly Injection[] {
  return history.slice(history.findLastIndex(({ kind }) => kind === 'compacted') + 1);
}

function spentOn(history: readonly Injection[]): number {
  return history.reduce((sum, { lines }) => sum + tokensIn(blockOf(lines)), 0);
}
