import { rmSync } from 'node:fs';
import type { Environment, Machine } from '../../core/machine';
import type { Harness, Headless } from '../harness';
import { findHarness, HARNESSES } from '../registry';
import { type AttachedLaunch, attachedLaunch } from './attachedLaunch';
import { promptArgument } from './opening';
import { findProgram, programOf, searchPath } from './programs';
import { PLAIN_ID } from './resume';

export interface HeadlessLaunch extends AttachedLaunch {
  /** What to write to its stdin. */
  readonly input: string;
}

export type WorkerHarness = Harness & { readonly headless: Headless };

/** Throws, with the reason, for a harness that cannot be a worker. */
export function workerHarness(id: string): WorkerHarness {
  const harness = findHarness(id);
  if (harness && canWork(harness)) return harness;
  const refused = harness?.headless && 'refused' in harness.headless ? harness.headless.refused : undefined;
  const problem = harness
    ? `${harness.name} cannot be a worker. ${refused ?? 'It has no headless mode that is known to keep to your permissions.'}`
    : `There is no harness "${id}".`;
  const others = HARNESSES.filter(canWork).map((each) => each.id);
  throw new Error(`${problem} These can be workers: ${others.join(', ')}.`);
}

/** The ids of those that can be workers and whose programs are on PATH. */
export function workerHarnesses(machine: Machine, folder: string): string[] {
  const path = searchPath(machine, folder);
  return HARNESSES.filter((each) => canWork(each) && findProgram(machine, path, each.program ?? '')).map(
    ({ id }) => id,
  );
}

export function canResume({ headless }: WorkerHarness, session: string | undefined): boolean {
  return headless.resume !== undefined && PLAIN_ID.test(session ?? '');
}

/** How to run one prompt with nobody watching. It throws rather than run a harness that the guard may not hear. */
export function headlessLaunch(
  machine: Machine,
  harness: WorkerHarness,
  { folder, prompt, session }: { folder: string; prompt: string; session?: string },
): HeadlessLaunch {
  const { headless } = harness;
  const args = (session && headless.resume?.(session)) || headless.args;
  const program = programOf(machine, harness, folder);
  const carried = headless.promptIsArgument ? promptArgument(machine, program, folder, prompt) : undefined;
  let launch: AttachedLaunch | undefined;
  const dispose = (): void => {
    if (carried?.file) rmSync(carried.file, { force: true });
    launch?.dispose();
  };
  try {
    launch = attachedLaunch(machine, harness, carried ? [...args, carried.prompt] : args, folder);
    if (launch.warnings.length > 0) {
      throw new Error(
        `${harness.name} might run without the guard, so it was not started. ${launch.warnings.join(' ')}`,
      );
    }
    return { ...launch, env: { ...launch.env, ...headless.env }, input: carried ? '' : prompt, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** An environment that no longer says which session it came from, so that a harness started in it is its own. */
export function withoutSessionMarks(env: Environment): Environment {
  const marks = new Set(HARNESSES.flatMap(({ shellVariable, sessionMarks = [] }) => [shellVariable, ...sessionMarks]));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !marks.has(name)));
}

function canWork(harness: Harness): harness is WorkerHarness {
  return harness.headless !== undefined && 'args' in harness.headless;
}
