import { setTimeout as delay } from 'node:timers/promises';
import type { Approval } from '../core/activity';
import { HubClosing } from '../core/errors';
import type { Answer, Question } from '../core/findings';

const EDITOR_RETURNS_WITHIN_MS = 1500;
const LOOK_EVERY_MS = 50;

/** The questions that wait for the user, and whether any editor is there to show them. */
export class Inbox {
  private readonly waiting = new Map<
    string,
    { question: Question; settle(answer?: Answer): void; fail(error: Error): void }
  >();
  /** For each editor, what makes it read the questions again. */
  private readonly editors = new Set<() => void>();
  private isClosed = false;

  /** A hub that runs in an editor can count on it, also in the moment before that has connected. */
  constructor(
    private readonly isInEditor: boolean,
    private readonly onAsked: (approval: Approval) => void,
    private readonly wasAsked: (id: string) => boolean,
  ) {}

  get isAttended(): boolean {
    return this.isInEditor || this.editors.size > 0;
  }

  /** A hook that an earlier hub sent on may arrive before the editor that shows its question has found this one. */
  async isAttendedFor(id: string): Promise<boolean> {
    if (this.isAttended || !this.wasAsked(id)) return this.isAttended;
    for (let waited = 0; waited < EDITOR_RETURNS_WITHIN_MS && !this.isAttended; waited += LOOK_EVERY_MS) {
      await delay(LOOK_EVERY_MS);
      if (this.isClosed) throw new HubClosing();
    }
    return this.isAttended;
  }

  /** Oldest first. */
  get questions(): Question[] {
    return [...this.waiting.values()].map(({ question }) => question);
  }

  /** An editor shows the questions until the signal. */
  attend(remind: () => void, signal: AbortSignal): void {
    this.editors.add(remind);
    signal.addEventListener('abort', () => {
      this.editors.delete(remind);
      if (!this.isAttended) this.withdrawAll();
    });
  }

  /** Undefined when the question expires, its asker leaves, or the last editor closes. */
  ask(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
    const { call, findings, ...approval } = question;
    if (!this.isAttended || signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve, fail) => {
      const settle = (answer?: Answer): void => {
        clearTimeout(timer);
        this.waiting.delete(question.id);
        resolve(answer);
      };
      const timer = setTimeout(settle, Date.parse(question.expires) - Date.now());
      signal.addEventListener('abort', () => settle());
      this.waiting.set(question.id, { question, settle, fail });
      if (this.wasAsked(question.id)) for (const remind of this.editors) remind();
      else this.onAsked(approval);
    });
  }

  /** False if it is no longer waiting. */
  answer(id: string, answer: Answer): boolean {
    const entry = this.waiting.get(id);
    entry?.settle(answer);
    return entry !== undefined;
  }

  /** The hooks that wait are sent on to the next hub, which asks again. */
  close(): void {
    this.isClosed = true;
    for (const { fail } of this.waiting.values()) fail(new HubClosing());
    this.withdrawAll();
  }

  private withdrawAll(): void {
    for (const { settle } of this.waiting.values()) settle();
  }
}
