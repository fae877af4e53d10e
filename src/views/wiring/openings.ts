import { type Opening, openingOf, type Way } from '../../connectors/running/opening';
import type { Environment, Machine } from '../../core/machine';
import type { Handoff } from '../../relay/handoff/handoff';

/** An opening that can cross to another thread. Its `env` is only what it adds to a terminal's. */
export type PreparedOpening =
  Exclude<Opening, { kind: 'terminal' }> | Omit<Extract<Opening, { kind: 'terminal' }>, 'dispose'>;

/** Prepares the launch of a hand-off, and keeps its files until it is released. */
export class Openings {
  private readonly disposals = new Map<string, () => void>();

  constructor(private readonly machine: Machine) {}

  prepare({ id, to, folder }: Handoff, prompt: string, way: Way): PreparedOpening {
    const opening = openingOf(this.machine, to, folder, prompt, way);
    if (opening.kind !== 'terminal') return opening;
    const { dispose, env, ...launch } = opening;
    this.disposals.set(id, dispose);
    // The extension host's own variables would turn any Electron program into Node.
    const added: Environment = Object.fromEntries(
      Object.entries(env).filter(([name, value]) => this.machine.env[name] !== value),
    );
    return { ...launch, env: added };
  }

  release(id: string): void {
    this.disposals.get(id)?.();
    this.disposals.delete(id);
  }
}
