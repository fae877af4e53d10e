import type { Question } from '../../core/findings';

/** Each resolves when its toast has closed. */
export interface Toasts {
  question(question: Question): PromiseLike<unknown>;
  /** Says that there are more. Showing it again replaces the one before. */
  overflow(): void;
}

/** VS Code drops all but three toasts in 800 ms, and shows three at most. One is left for the overflow. */
const GAP_MS = 900;
const MOST_OPEN = 2;

/** Shows questions at a pace that VS Code keeps up with. The rest take their turn as those before them are answered. */
export class ToastQueue {
  private queued: Question[] = [];
  private readonly open = new Set<string>();
  private hasUntold = false;
  private pause: NodeJS.Timeout | undefined;

  constructor(private readonly toasts: Toasts) {}

  add(question: Question): void {
    this.queued.push(question);
    this.hasUntold = true;
    this.advance();
  }

  /** Lets go of the questions that no longer wait. */
  keepOnly(ids: ReadonlySet<string>): void {
    this.queued = this.queued.filter(({ id }) => ids.has(id));
    for (const id of this.open) if (!ids.has(id)) this.open.delete(id);
    this.advance();
  }

  private advance(): void {
    const [next] = this.queued;
    if (this.pause || !next) return;
    if (this.open.size < MOST_OPEN) {
      this.queued.shift();
      this.open.add(next.id);
      void this.toasts.question(next).then(() => {
        this.open.delete(next.id);
        this.advance();
      });
    } else if (this.hasUntold) {
      this.hasUntold = false;
      this.toasts.overflow();
    } else return;
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.advance();
    }, GAP_MS);
  }
}
