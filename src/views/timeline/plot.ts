import type { ActivityEvent, LiveSession, Named } from '../../core/activity';
import { USER_NAME } from '../../core/messages';
import { sessionKey } from '../agents/agentText';
import { rulingText } from '../guard/guardText';
import { harnessName } from '../ui/harnessNames';
import { glimpse } from '../ui/literal';
import { facts, projectName } from '../ui/words';
import type { Lane, Mark, MarkKind } from './protocol';

/** A mark, and the latest event that it stands for. */
export interface Plotted {
  readonly mark: Mark;
  readonly event: ActivityEvent;
}

export type SessionName = Pick<Named, 'harness' | 'session' | 'name'>;
type Party = Pick<Named, 'harness' | 'session'> & { readonly name?: string };

const LONGEST = { label: 60, text: 300, session: 9 };
const YOU: Lane = { key: USER_NAME, name: 'You', detail: '', isLive: true };

/** Events as lanes and marks. A tool call, message, hand-off or worker is one mark, however many events tell of it. */
export class Plot {
  readonly lanes = new Map<string, Lane>([[YOU.key, YOU]]);
  readonly marks = new Map<string, Plotted>();

  private readonly cast: string;
  private readonly liveKeys: ReadonlySet<string>;
  private readonly names = new Map<string, string>();
  private readonly sessionsByName = new Map<string, Party>();
  /** The marks of the tool calls that have not ended. */
  private readonly calls = new Map<string, string>();

  constructor(events: readonly ActivityEvent[], live: readonly LiveSession[], known: readonly SessionName[] = []) {
    this.cast = castOf(live);
    this.liveKeys = new Set(live.filter(({ status }) => status !== 'done').map(sessionKey));
    for (const party of known) this.names.set(sessionKey(party), party.name);
    const named = events.flatMap((event) =>
      event.kind === 'message' ? [event.from, event.to] : event.kind === 'worker' ? [event.to] : [],
    );
    for (const party of [...named, ...live]) {
      if (!party.session) continue;
      this.names.set(sessionKey(party), sessionName(party.name));
      this.sessionsByName.set(sessionName(party.name), party);
    }
    for (const event of events) this.take(event);
  }

  /** Takes later events and gives their marks. Undefined, with nothing taken, if lanes may change and need a new plot. */
  extend(events: readonly ActivityEvent[], live: readonly LiveSession[]): Mark[] | undefined {
    if (castOf(live) !== this.cast || events.some((event) => 'to' in event)) return undefined;
    for (const event of events) this.take(event);
    const taken = new Set(events);
    return [...this.marks.values()].filter(({ event }) => taken.has(event)).map(({ mark }) => mark);
  }

  /** The marks that are new since an earlier plot, or differ from it. */
  marksSince(earlier: Plot | undefined): Mark[] {
    return [...this.marks.values()].flatMap(({ mark, event }) => {
      const old = earlier?.marks.get(mark.id);
      return old?.event === event && old.mark.lane === mark.lane && old.mark.to === mark.to ? [] : mark;
    });
  }

  private take(event: ActivityEvent): void {
    if ('recalled' in event && event.recalled) {
      const text = `${event.recalled.toLocaleString('en')} characters of memory`;
      this.put(event, 'recall', 'Recall', { id: `recall ${event.id}`, text, hasFile: false });
    }
    switch (event.kind) {
      case 'prompt':
        this.put(event, 'prompt', 'Prompt');
        break;
      case 'answer':
      case 'stop':
        this.put(event, 'answer', event.kind === 'stop' ? 'Turn ended' : 'Answer');
        break;
      case 'failure':
        this.put(event, 'failure', 'Turn failed');
        break;
      case 'before-tool':
      case 'after-tool':
        this.putCall(event, event.status === 'failed');
        break;
      case 'decision':
        if (event.verdict === 'deny') this.put(event, 'denial', facts(rulingText(event), event.rules.join(', ')));
        break;
      case 'message': {
        const [lane, to] = [this.laneOf(event.from, event), this.laneOf(event.to, event)];
        this.put(event, 'message', `Message (${event.state})`, { id: `message ${event.message}`, lane, to });
        break;
      }
      case 'handoff': {
        const to = event.state === 'failed' ? undefined : this.laneOf({ session: '', ...event.to }, event);
        const label = to ? `Hand-off (${event.state})` : `Hand-off to ${harnessName(event.to.harness)} failed`;
        this.put(event, 'handoff', label, { id: `handoff ${event.handoff}`, lane: this.originOf(event), to });
        break;
      }
      case 'worker': {
        const ends = { lane: this.originOf(event), to: this.laneOf(event.to, event) };
        this.put(event, 'handoff', `Task (${event.state})`, { id: `worker ${event.worker}`, ...ends });
      }
    }
  }

  private putCall(event: ActivityEvent, hasFailed: boolean): void {
    const name = glimpse(event.tool?.name ?? '', LONGEST.label);
    const call = [event.harness, event.session, event.subagent, name, event.text].join('\0');
    const id = (event.kind === 'after-tool' && this.calls.get(call)) || event.id;
    if (event.kind === 'before-tool') this.calls.set(call, id);
    else this.calls.delete(call);
    this.put(event, hasFailed ? 'failure' : 'tool', hasFailed ? `${name} failed` : name, { id });
  }

  private put(event: ActivityEvent, kind: MarkKind, label: string, own: Partial<Mark> = {}): void {
    const { id = event.id, lane = this.laneOf(event, event) } = own;
    const first = this.marks.get(id)?.mark;
    const mark = {
      id,
      kind,
      lane,
      time: first?.time ?? Date.parse(event.time),
      label: event.subagent ? `${label} (subagent)` : label,
      text: glimpse(event.text ?? '', LONGEST.text) || (first?.text ?? ''),
      hasFile: fileOf(event) !== undefined,
      ...own,
    };
    this.marks.set(id, { mark, event });
  }

  /** What no session handed over, the user did. */
  private originOf(event: ActivityEvent): string {
    return event.session ? this.laneOf(event, event) : YOU.key;
  }

  /** A worker is known only by its name until its session starts, and a hand-off's target only by its harness. */
  private laneOf(party: Party, { project }: ActivityEvent): string {
    if (party.harness === USER_NAME) return YOU.key;
    const { harness, session } = party.session ? party : (this.sessionsByName.get(party.name ?? '') ?? party);
    const key = sessionKey({ harness, session: session || (party.name ?? '') });
    if (!this.lanes.has(key)) {
      const name = this.names.get(key) ?? party.name ?? `${harness} ${glimpse(session, LONGEST.session)}`.trim();
      const detail = facts(harnessName(harness), projectName(project));
      this.lanes.set(key, { key, name, detail, isLive: this.liveKeys.has(key) });
    }
    return key;
  }
}

/** The file that a call read or changed. A search names folders, which do not open. */
export function fileOf(event: ActivityEvent): string | undefined {
  const action = event.tool?.action;
  return 'files' in event && (action === 'read' || action === 'write') ? event.files?.[0] : undefined;
}

/** All that lanes show of the live sessions. */
function castOf(live: readonly LiveSession[]): string {
  return JSON.stringify(
    live.map(({ name, harness, session, status }) => [name, harnessName(harness), session, status === 'done']),
  );
}

/** A subagent shares the lane of its session. */
function sessionName(name: string): string {
  return name.replace(/\/.*/, '');
}
