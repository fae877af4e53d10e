import { type Machine, pathsOf } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { PROJECT_FLAG, SENTINEL } from '../../core/product';
import type { Dialect } from '../dialect';
import {
  anyPosixLine,
  cmdLauncher,
  cmdLine,
  gitBashLauncher,
  gitBashLine,
  type HubPlace,
  hubPlaceOf,
  inEitherShell,
  posixLauncher,
  posixLine,
  posixQuoted,
  posixReply,
  powerShellLauncher,
  powerShellLine,
  USUAL_PLACE,
  wordsOf,
} from './shellLines';

/**
 * The ways in which a harness can start our hook for one event. Whatever fails, each gives the neutral reply and
 * exit 0. Codex and Hermes tie trust to this text, so it must never vary.
 */
export interface HookLaunch {
  readonly event: string;
  /** For the platform's usual shell: sh, bash, zsh or fish, or on Windows PowerShell. */
  readonly command: string;
  /** This and `powershell` are for a file that holds both. With the hub in the home, no platform changes them. */
  readonly posix: string;
  readonly powershell: string;
  /** For `cmd /c`. It has no double quotes, but for any in the neutral reply. */
  readonly cmd: string;
  /** For a POSIX shell on Windows. */
  readonly gitBash: string;
  /** For a harness that splits a line into arguments itself, and uses no shell. */
  readonly words: string;
  /** For a harness that takes a program and its arguments. */
  readonly program: ProgramLaunch;
  readonly seconds: number;
}

export type HookForm = Exclude<keyof HookLaunch, 'event' | 'seconds'>;
export type ProgramLaunch = { readonly command: string; readonly args: readonly string[] };

type Forms = Pick<HookLaunch, HookForm>;

const POWERSHELL_OPTIONS = ['-NoProfile', '-NonInteractive', '-Command'];

export function hookLaunches(machine: Machine, id: string, dialect: Dialect | undefined): HookLaunch[] {
  const hub = hubPlaceOf(machine);
  const forms = machine.platform === 'win32' ? windowsForms : posixForms;
  return launchesOf(dialect, (event, neutral) => forms(hub, [id, event, SENTINEL], neutral));
}

/** For a project's config, which everyone on every platform must be able to commit and run. */
export function portableHookLaunches(id: string, dialect: Dialect | undefined): HookLaunch[] {
  return launchesOf(dialect, (event, neutral) => {
    const args = [id, event, PROJECT_FLAG, SENTINEL];
    const forms = posixForms(USUAL_PLACE, args, neutral);
    const gitBash = anyPosixLine(USUAL_PLACE, args.join(' '), neutral);
    // No line works in both cmd and sh without quotes. To cmd this one is a label, which does nothing.
    return { ...forms, command: inEitherShell(gitBash, forms.powershell), gitBash, cmd: `:; ${forms.posix}` };
  });
}

export function serverLaunch(machine: Machine, id: string): ProgramLaunch {
  return launcherCall(machine, 'harness-hub', ['mcp', '--harness', id, SENTINEL]);
}

export function launcherCall(machine: Machine, name: string, args: string[]): ProgramLaunch {
  const file = launcherFile(machine, name);
  // A batch file needs cmd, which would strip the quotes from a path that came first.
  if (machine.platform === 'win32') return { command: 'cmd', args: ['/d', '/c', 'call', file, ...args] };
  const hub = hubPlaceOf(machine);
  if (!hub.isFromHome) return { command: file, args };
  return { command: 'sh', args: ['-c', `exec ${posixLauncher(hub, name)} "$@"`, name, ...args] };
}

/** What runs a hook's line as the harness would. */
export function inShell(machine: Machine, line: string, form: Exclude<HookForm, 'program'> = 'command'): ProgramLaunch {
  if (form === 'words') {
    const [command = '', ...args] = wordsOf(line);
    return { command, args };
  }
  if (machine.platform !== 'win32') return { command: '/bin/sh', args: ['-c', line] };
  if (form === 'cmd') return { command: 'cmd', args: ['/d', '/s', '/c', line] };
  if (form === 'command' || form === 'powershell') return inPowerShell(line);
  // The `bash` on PATH is often WSL's.
  return { command: `${machine.env.ProgramFiles ?? 'C:\\Program Files'}\\Git\\bin\\bash.exe`, args: ['-c', line] };
}

/** Every way in which a command can name this machine's launchers. */
export function launcherSpellings(machine: Machine): string[] {
  const hub = hubPlaceOf(machine);
  const inShells =
    machine.platform === 'win32'
      ? [powerShellLauncher(hub), cmdLauncher(hub), gitBashLauncher(hub)]
      : [posixLauncher(hub, 'hook'), posixLauncher(hub, 'harness-hub')];
  return [...inShells, launcherFile(machine, 'hook'), launcherFile(machine, 'harness-hub')];
}

function launchesOf(dialect: Dialect | undefined, formsOf: (event: string, neutral?: string) => Forms): HookLaunch[] {
  return Object.entries(dialect?.points ?? {}).map(([event, point]) => {
    const neutral = point.reply({}, {});
    return { event, seconds: point.timeoutSeconds, ...formsOf(event, neutral && JSON.stringify(neutral)) };
  });
}

function posixForms(hub: HubPlace, args: string[], neutral: string | undefined): Forms {
  const lines = linesOf(hub, args, neutral);
  const program = { command: 'sh', args: ['-c', posixLine(hub, '"$@"', neutral), 'hook', ...args] };
  return { ...lines, command: lines.posix, program, words: asWords(program, posixQuoted) };
}

function windowsForms(hub: HubPlace, args: string[], neutral: string | undefined): Forms {
  const lines = linesOf(hub, args, neutral);
  // PowerShell joins its arguments again, so the sentinel can be one of them.
  const [before = '', after = ''] = powerShellLine(hub, '\0', neutral).split(' \0 ');
  const program = inPowerShell(before, ...args, after);
  // If WSL shares the file, sh would exit with 2 on bare PowerShell, and that blocks the tool.
  const command = inEitherShell(posixReply(neutral), lines.powershell);
  return { ...lines, command, program, words: asWords(program, JSON.stringify) };
}

function linesOf(
  hub: HubPlace,
  args: string[],
  neutral: string | undefined,
): Pick<Forms, 'posix' | 'powershell' | 'cmd' | 'gitBash'> {
  const words = args.join(' ');
  return {
    posix: posixLine(hub, words, neutral),
    powershell: powerShellLine(hub, words, neutral),
    cmd: cmdLine(hub, words, neutral),
    gitBash: gitBashLine(hub, words, neutral),
  };
}

function inPowerShell(...script: string[]): ProgramLaunch {
  return { command: 'powershell', args: [...POWERSHELL_OPTIONS, ...script] };
}

function asWords({ command, args }: ProgramLaunch, quoted: (word: string) => string): string {
  return [command, ...args].map((word) => (/^[\w=.-]+$/.test(word) ? word : quoted(word))).join(' ');
}

export function launcherFile(machine: Machine, name: string): string {
  return pathsOf(machine).join(hubPaths(machine).bin, machine.platform === 'win32' ? `${name}.cmd` : name);
}
