import { existsSync } from 'node:fs';
import type { Machine } from '../../core/machine';
import { type Project, projectOf } from '../../core/project';
import type { SessionHeading } from '../../core/records';
import { findHarness } from '../registry';
import { findProgramOf } from './programs';

export interface ResumeLaunch {
  readonly name: string;
  readonly program: string;
  readonly args: string[];
  readonly folder: string;
}

/** Nothing that a program could read as an option or a path, or that cmd.exe would act on for a batch file. */
export const PLAIN_ID = /^\w[\w.:-]*$/;

/** How to take up a session again where it ran. An imported session can claim any id and folder, so both are checked. */
export function resumeLaunch(
  machine: Machine,
  { harness: id, session, cwd }: Pick<SessionHeading, 'harness' | 'session' | 'cwd'>,
  project: Project,
): ResumeLaunch {
  const harness = findHarness(id);
  if (!harness?.resume || !harness.program) {
    throw new Error(`There is no known way to resume a session of ${harness?.name ?? id} by its id.`);
  }
  if (!PLAIN_ID.test(session)) {
    throw new Error(`The session's id, "${session}", could be read as an option or a command, so it was not resumed.`);
  }
  const folder = cwd ?? project.root;
  if (!existsSync(folder)) throw new Error(`The session's folder is gone: ${folder}`);
  const { key, root } = projectOf(folder);
  if (key !== project.key) throw new Error(`The session's folder is not part of its project: ${folder}`);
  const program = findProgramOf(machine, harness, root);
  if (!program) throw new Error(`${harness.name}'s program, ${harness.program}, is not on the editor's PATH.`);
  return { name: harness.name, program, args: harness.resume(session), folder };
}
