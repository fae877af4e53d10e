import { type Machine, pathsOf } from '../core/machine';
import { hubPaths } from '../core/paths';
import { SENTINEL } from '../core/product';
import type { Dialect } from './dialect';

/** How a harness starts our hook for one event. Codex ties trust to this text, so it must never vary. */
export interface HookLaunch {
  readonly event: string;
  /** For sh, bash, zsh and fish, or on Windows for PowerShell. Whatever fails, it gives the neutral reply and exit 0. */
  readonly command: string;
  /** For a harness that uses no shell. */
  readonly program: ProgramLaunch;
  readonly seconds: number;
}

export type ProgramLaunch = { readonly command: string; readonly args: readonly string[] };

type ShellLine = (args: string, neutral: string | undefined) => string;

export function hookLaunches(machine: Machine, id: string, dialect: Dialect | undefined): HookLaunch[] {
  const line = (machine.platform === 'win32' ? powerShellLine : posixLine)(machine);
  const call = launcherCall(machine, 'hook', []);
  return Object.entries(dialect?.points ?? {}).map(([event, point]) => {
    const neutral = point.reply({}, {});
    const args = [id, event, SENTINEL];
    return {
      event,
      command: line(args.join(' '), neutral && JSON.stringify(neutral)),
      program: { ...call, args: [...call.args, ...args] },
      seconds: point.timeoutSeconds,
    };
  });
}

export function serverLaunch(machine: Machine, id: string): ProgramLaunch {
  return launcherCall(machine, 'harness-hub', ['mcp', '--harness', id, SENTINEL]);
}

/** The shell that runs a hook's `command`. */
export function inShell(machine: Machine, command: string): ProgramLaunch {
  return machine.platform === 'win32'
    ? { command: 'powershell', args: ['-NoProfile', '-NonInteractive', '-Command', command] }
    : { command: '/bin/sh', args: ['-c', command] };
}

function posixLine(machine: Machine): ShellLine {
  const launcher = posixLauncher(machine, 'hook');
  return (args, neutral) => {
    // No redirection silences fish about a missing program. `test` and `printf` are built in, and start no process.
    const otherwise = neutral ? `printf %s ${posixQuoted(neutral)}` : 'true';
    return `test -x ${launcher} && ${launcher} ${args} 2>/dev/null || ${otherwise}`;
  };
}

function powerShellLine(machine: Machine): ShellLine {
  const { absolute, fromHome } = locate(machine, 'hook.cmd');
  const launcher = fromHome ? `($HOME + ${powerShellQuoted(`\\${fromHome}`)})` : powerShellQuoted(absolute);
  return (args, neutral) => {
    const otherwise = neutral ? ` ${powerShellQuoted(neutral)} ` : '';
    return `try { & ${launcher} ${args} 2>$null; if ($LASTEXITCODE) { throw } } catch {${otherwise}}; exit 0`;
  };
}

export function launcherCall(machine: Machine, name: string, args: string[]): ProgramLaunch {
  if (machine.platform === 'win32') {
    // A batch file needs cmd, which would strip the quotes from a path that came first.
    return { command: 'cmd', args: ['/d', '/c', 'call', locate(machine, `${name}.cmd`).absolute, ...args] };
  }
  const { absolute, fromHome } = locate(machine, name);
  if (!fromHome) return { command: absolute, args };
  return { command: 'sh', args: ['-c', `exec ${posixLauncher(machine, name)} "$@"`, name, ...args] };
}

/** People share configs between machines, so a launcher in the home is named from there. */
function locate(machine: Machine, name: string): { absolute: string; fromHome?: string } {
  const { join, relative, isAbsolute, sep } = pathsOf(machine);
  const absolute = join(hubPaths(machine).bin, name);
  const fromHome = relative(machine.home, absolute);
  return isAbsolute(fromHome) || fromHome.startsWith(`..${sep}`) ? { absolute } : { absolute, fromHome };
}

function posixLauncher(machine: Machine, name: string): string {
  const { absolute, fromHome } = locate(machine, name);
  if (!fromHome) return posixQuoted(absolute);
  return /^[\w./-]+$/.test(fromHome) ? `"$HOME/${fromHome}"` : `"$HOME"/${posixQuoted(fromHome)}`;
}

/** Backslashes go outside the quotes too, because fish reads them as escapes inside. */
function posixQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

/** PowerShell also takes the typographic single quotes for quotes. */
function powerShellQuoted(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
