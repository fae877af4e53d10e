import { rmSync } from 'node:fs';
import { type Opening, openingOf, pointerTo, type Way } from '../../connectors/running/opening';
import { writePromptFile } from '../../core/files/promptFiles';
import type { Environment, Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { continuedBy } from '../../relay/handoff/brief';
import type { Handoff } from '../../relay/handoff/handoff';

/** An opening that can cross to another thread. Its `env` is only what it adds to a terminal's. */
export type PreparedOpening =
  Exclude<Opening, { kind: 'terminal' }> | Omit<Extract<Opening, { kind: 'terminal' }>, 'dispose'>;

/** Prepares the launch of a hand-off, and keeps its files until it is released. */
export class Openings {
  private readonly disposals = new Map<string, () => void>();

  constructor(private readonly machine: Machine) {}

  prepare({ id, to, folder }: Handoff, prompt: string, way: Way): PreparedOpening {
    // In a terminal's arguments the editor fills in variables such as ${env:TOKEN}, and nothing escapes them.
    const needsFile = way === 'terminal' && prompt.includes('${');
    const file = needsFile && writePromptFile(hubPaths(this.machine), projectOf(folder).key, prompt);
    const removeFile = (): void => (file ? rmSync(file, { force: true }) : undefined);
    const opening = openingOf(this.machine, to, folder, file ? leadOf(prompt) + pointerTo(file) : prompt, way);
    if (opening.kind === 'impossible') removeFile();
    if (opening.kind !== 'terminal') return opening;
    const { dispose, env, ...launch } = opening;
    this.disposals.set(id, () => {
      removeFile();
      dispose();
    });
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

/** A brief keeps its first line, by which a later hand-off finds the goal. */
function leadOf(prompt: string): string {
  return continuedBy(prompt) ? prompt.slice(0, prompt.indexOf('\n') + 1) : '';
}
