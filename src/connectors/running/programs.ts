// Finding a harness's own program, and starting it with no shell.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { unlessFailing } from '../../core/errors';
import type { Machine } from '../../core/machine';
import { type Ran, runProgram } from '../../core/processes/programs';
import { isInside, realPath } from '../../core/project';
import type { Harness } from '../harness';
import type { ProgramLaunch } from '../launchers/launch';

/** What cmd.exe would act on in the arguments of a batch file. */
const SPECIAL_TO_CMD = /["%!^&|<>\r\n]/;

/** The harness's program, which must be on PATH and outside the project. */
export function programOf(machine: Machine, harness: Harness, folder: string): string {
  const file = findProgramOf(machine, harness, folder);
  if (!file) throw new Error(`${harness.name}'s program, ${harness.program}, is not on PATH.`);
  return file;
}

/** The same, or undefined where there is none. */
export function findProgramOf(machine: Machine, { program }: Harness, folder: string): string | undefined {
  return program && findProgram(machine, searchPath(machine, folder), program);
}

/** A project must not get a program of its own run, whether through `.` or through its `node_modules/.bin`. */
export function searchPath({ env, home }: Machine, project: string): string[] {
  const here = realPath(project);
  const isProject = !isInside(here, realPath(home));
  const isSafe = (folder: string): boolean => isAbsolute(folder) && !(isProject && isInside(here, realPath(folder)));
  // A copy of the environment, as a thread has, keeps the case that Windows gave the name.
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(isSafe);
}

export function findProgram({ platform }: Machine, folders: readonly string[], name: string): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  const isProgram = (file: string): boolean => {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  };
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((file) => unlessFailing(() => isProgram(file)));
}

/** Runs a program away from any project, whose config or plugins it might load. The arguments must be our own. */
export function runAside(
  machine: Machine,
  file: string,
  args: string[],
  limits: { readonly seconds: number; readonly mostOutput?: number },
): Promise<Ran> {
  const env = { ...machine.env, PATH: searchPath(machine, process.cwd()).join(delimiter) };
  const launch = launchOf(machine, file, args);
  return runProgram(launch.command, launch.args, { ...limits, env, cwd: dirname(file) });
}

/** Only cmd.exe can run a batch file, so its arguments must be ones that cmd.exe leaves alone. */
export function withoutShell(machine: Machine, file: string, args: string[]): ProgramLaunch {
  const special = isBatchFile(file) && [file, ...args].map((arg) => SPECIAL_TO_CMD.exec(arg)?.[0]).find(Boolean);
  if (special) {
    throw new Error(
      `${file} is a batch file, and cmd.exe would act on the ${JSON.stringify(special)} in its arguments. Connect the harness and start it yourself.`,
    );
  }
  return launchOf(machine, file, args);
}

export function isBatchFile(file: string): boolean {
  return /\.(?:cmd|bat)$/i.test(file);
}

function launchOf({ env }: Machine, file: string, args: string[]): ProgramLaunch {
  if (!isBatchFile(file)) return { command: file, args };
  return { command: env.ComSpec ?? 'cmd', args: ['/d', '/c', 'call', file, ...args] };
}
