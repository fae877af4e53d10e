import type { HubEvent } from '../../core/events';
import type { Project } from '../../core/project';
import { withoutRecall } from '../../core/recallBlock';
import { withoutPrivate } from '../../core/sanitize';
import type { Library } from '../library';
import type { Injection, RecalledLine } from '../store/recallLog';
import { bearingOn } from './bearing';
import { blockOf, fitting, tokensIn } from './budget';
import { digestOf } from './digest';

export type LostEvent = Pick<HubEvent, 'id' | 'kind' | 'harness' | 'session' | 'subagent' | 'time'>;

const TOKENS = { digest: 580, prompt: 390, leastReminder: 220 };
const MOST_WAITING_PROMPTS = 200;
const NO_RECALL = /<no-recall\s*\/?>/i;

/** Decides what each session is told. Harnesses differ in which hooks can carry text, so each part takes its first chance. */
export class Recall {
  /** By session, a prompt whose own hook could not inject. */
  private readonly waitingPrompts = new Map<string, string>();

  constructor(private readonly library: Library) {}

  /** `budget` is for the whole session, in tokens. */
  textFor(event: HubEvent, project: Project, budget: number): string | undefined {
    if (event.subagent || event.kind === 'subagent-start') return undefined;
    const prompt = this.promptAt(event);
    const mark = markOf(event);
    if (!mark && !event.can.includes('inject')) return undefined;

    const { recalls } = this.library.projects.open(project.key);
    const note = (kind: Injection['kind'], lines: RecalledLine[] = []): void =>
      recalls.add({
        event: event.id,
        harness: event.harness,
        session: event.session,
        time: new Date(event.time).toISOString(),
        kind,
        lines,
      });
    const history = (): readonly Injection[] => recalls.of(event.harness, event.session);
    const given = (): Injection[] => history().filter((injection) => injection.event === event.id);

    // A retried event finds its entries, and so gets the same reply.
    if (given().length === 0) {
      if (mark) note(mark);
      const isOn = budget > 0 && event.can.includes('inject') && !history().some(({ kind }) => kind === 'off');
      if (isOn && isDigestDue(event, history())) {
        note('digest', this.digest(event, project, history(), budget));
      }
      const lines = isOn && prompt ? this.bearing(prompt, event, project, history(), budget) : [];
      if (lines.length > 0) note('prompt', lines);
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
    const key = `${event.harness}\0${event.session}`;
    const prompt = event.kind === 'prompt' ? withoutPrivate(withoutRecall(event.text)) : this.waitingPrompts.get(key);
    this.waitingPrompts.delete(key);
    if (prompt && !event.can.includes('inject')) {
      if (this.waitingPrompts.size >= MOST_WAITING_PROMPTS) this.waitingPrompts.clear();
      this.waitingPrompts.set(key, prompt.slice(0, 20_000));
    }
    return prompt;
  }
}

function isText({ kind }: Injection): boolean {
  return kind === 'digest' || kind === 'prompt';
}

function markOf(event: HubEvent): 'off' | 'compacted' | undefined {
  if (event.kind === 'prompt') return NO_RECALL.test(withoutRecall(event.text)) ? 'off' : undefined;
  return event.kind === 'compaction' || (event.kind === 'session-start' && event.reason === 'compact')
    ? 'compacted'
    : undefined;
}

/** A session that was under way before we heard of it has its context, and gets no digest until that is compacted. */
function isDigestDue(event: HubEvent, history: readonly Injection[]): boolean {
  const isFresh =
    event.kind === 'session-start' ||
    !event.injectsAtStart ||
    history.some(({ kind }) => kind === 'compacted' || kind === 'missed');
  return isFresh && !sinceCompaction(history).some(({ kind }) => kind === 'digest');
}

function sinceCompaction(history: readonly Injection[]): readonly Injection[] {
  return history.slice(history.findLastIndex(({ kind }) => kind === 'compacted') + 1);
}

function spentOn(history: readonly Injection[]): number {
  return history.reduce((sum, { lines }) => sum + tokensIn(blockOf(lines)), 0);
}
