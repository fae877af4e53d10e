import { join } from 'node:path';
import type { HandoffActivity } from '../../core/activity';
import type { HubEvent } from '../../core/events';
import { readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { HubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { sanitize } from '../../core/text/sanitize';
import { oneLine } from '../../core/text/text';
import type { Handoff } from './handoff';

/** A hand-off that no session has taken up yet. */
interface Awaited {
  readonly handoff: Handoff;
  /** The hash of its prompt's first line, so that no text is kept. */
  readonly opening: string;
  readonly expires: number;
}

const AWAIT_MS = 3_600_000;
/** A harness may put some lines of its own before the prompt. */
const LINES_READ = 20;
const LONGEST_CAUSE = 300;

/** Follows each hand-off from its opening to the session that takes it up, and says so in the activity. */
export class Handoffs {
  private readonly file: string;
  private loaded: Awaited[] | undefined;

  constructor(
    paths: HubPaths,
    private readonly announce: (event: HandoffActivity) => void,
  ) {
    this.file = join(paths.state, 'handoffs.json');
  }

  opened(handoff: Handoff, prompt: string): void {
    const [opening = ''] = hashesOf(prompt);
    this.save([...this.without(handoff), { handoff, opening, expires: Date.now() + AWAIT_MS }]);
    this.tell(handoff, 'opened');
  }

  failed(handoff: Handoff, cause: string): void {
    this.save(this.without(handoff));
    this.tell(handoff, 'failed', { text: oneLine(sanitize(cause, LONGEST_CAUSE)) });
  }

  observe(event: HubEvent): void {
    if (event.kind !== 'prompt' || event.subagent || this.awaited.length === 0) return;
    const lines = hashesOf(event.text);
    const arrived = this.awaited.find(({ opening }) => lines.includes(opening))?.handoff;
    if (!arrived) return;
    this.save(this.without(arrived));
    // The harness is the one that really has it: a printed brief can be pasted into any.
    this.tell(arrived, 'arrived', { to: { harness: event.harness, session: event.session } });
  }

  private get awaited(): Awaited[] {
    this.loaded ??= readOwnJson<Awaited[]>(this.file) ?? [];
    return this.loaded.filter(({ expires }) => expires > Date.now());
  }

  private without({ id }: Handoff): Awaited[] {
    return this.awaited.filter(({ handoff }) => handoff.id !== id);
  }

  private save(awaited: Awaited[]): void {
    this.loaded = awaited;
    writePrivateFile(this.file, JSON.stringify(awaited));
  }

  private tell(
    { id, to, folder, from }: Handoff,
    state: HandoffActivity['state'],
    more?: Partial<HandoffActivity>,
  ): void {
    this.announce({
      kind: 'handoff',
      id: `${id}/${state}`,
      time: new Date().toISOString(),
      harness: from?.harness ?? 'user',
      session: from?.session ?? '',
      cwd: folder,
      project: projectOf(folder).key,
      handoff: id,
      to: { harness: to },
      state,
      ...more,
    });
  }
}

function hashesOf(prompt: string): string[] {
  const lines = prompt.trimStart().split('\n', LINES_READ).map(oneLine);
  return lines.filter(Boolean).map((line) => shortHash(line));
}
