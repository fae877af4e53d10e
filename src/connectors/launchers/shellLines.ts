import { type Machine, pathsOf } from '../../core/machine';
import { DEFAULT_HUB_FOLDER, hubPaths } from '../../core/paths';

/** The hub's folder as a command names it. People share configs between machines, so it is from the home if it can be. */
export interface HubPlace {
  /** With forward slashes when it starts from the home. */
  readonly path: string;
  readonly isFromHome: boolean;
}

/** Runs the hook launcher. Whatever fails, it prints the neutral reply, if there is one, and exits with 0. */
type ShellLine = (hub: HubPlace, args: string, neutral: string | undefined) => string;

export const USUAL_PLACE: HubPlace = { path: DEFAULT_HUB_FOLDER, isFromHome: true };

export function hubPlaceOf(machine: Machine): HubPlace {
  const { relative, isAbsolute, sep } = pathsOf(machine);
  const { root } = hubPaths(machine);
  const steps = relative(machine.home, root);
  const isOutside = !steps || isAbsolute(steps) || steps.split(sep)[0] === '..';
  return isOutside ? { path: root, isFromHome: false } : { path: steps.replaceAll(sep, '/'), isFromHome: true };
}

/** No redirection silences fish about a missing program. `test` and `printf` are built in, and start no process. */
export const posixLine: ShellLine = (hub, args, neutral) =>
  `${posixCall('-x', posixLauncher(hub, 'hook'), args)} || ${posixReply(neutral)}`;

export const gitBashLine: ShellLine = (hub, args, neutral) =>
  `${posixCall('-f', gitBashLauncher(hub), args)} || ${posixReply(neutral)}`;

/** For a POSIX shell on any platform. */
export const anyPosixLine: ShellLine = (hub, args, neutral) =>
  `${posixCall('-x', posixLauncher(hub, 'hook'), args)} && exit; ${gitBashLine(hub, args, neutral)}`;

export const powerShellLine: ShellLine = (hub, args, neutral) => {
  const otherwise = neutral ? ` ${powerShellQuoted(neutral)} ` : '';
  return `try { & ${powerShellLauncher(hub)} ${args} 2>$null; if ($LASTEXITCODE) { throw } } catch {${otherwise}}; exit 0`;
};

/** `cd` alone takes a path with spaces and no quotes. Errors are not sent to `nul`, which sh would make a file of. */
export const cmdLine: ShellLine = (hub, args, neutral) =>
  `${cmdLauncher(hub)} ${args} || ${neutral ? `echo ${neutral}& ` : ''}exit 0`;

/**
 * One line of which a POSIX shell runs the first half and PowerShell the second. A backslash escapes the quote only in
 * the former, so only PowerShell sees `<#` open a comment. Its end, `#>`, starts one for the POSIX shell.
 */
export function inEitherShell(posix: string, powerShell: string): string {
  return String.raw`echo "\" <# " >/dev/null; ${posix} #> >$null; ${powerShell}`;
}

export function posixReply(neutral: string | undefined): string {
  return neutral ? `printf %s ${posixQuoted(neutral)}` : 'true';
}

export function posixLauncher({ path, isFromHome }: HubPlace, name: string): string {
  const file = `${path}/bin/${name}`;
  if (!isFromHome) return posixQuoted(file);
  return /^[\w./-]+$/.test(file) ? `"$HOME/${file}"` : `"$HOME"/${posixQuoted(file)}`;
}

export function gitBashLauncher(hub: HubPlace): string {
  return posixLauncher(withSlashes(hub), 'hook.cmd');
}

export function powerShellLauncher(hub: HubPlace): string {
  const file = `${withSlashes(hub).path}/bin/hook.cmd`;
  return hub.isFromHome ? `($HOME + ${powerShellQuoted(`/${file}`)})` : powerShellQuoted(file);
}

export function cmdLauncher({ path, isFromHome }: HubPlace): string {
  const escaped = path.replaceAll('/', '\\').replace(/[&|<>^()%]/g, '^$&');
  return `cd /d ${isFromHome ? '%USERPROFILE%\\' : ''}${escaped}&& call bin\\hook.cmd`;
}

/** Backslashes go outside the quotes too, because fish reads them as escapes inside. */
export function posixQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

/** The words of a command line, by the POSIX rules for quotes, up to a comment. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:[^\s'"\\;&|()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs) ?? [];
  const comment = words.findIndex((word) => /^#(?!>)/.test(word));
  return words.slice(0, comment < 0 ? undefined : comment).map(unquoted);
}

function unquoted(word: string): string {
  return word.replace(
    /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
    (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\])/g, '$1'),
  );
}

function posixCall(test: string, launcher: string, args: string): string {
  return `test ${test} ${launcher} && ${launcher} ${args} 2>/dev/null`;
}

function withSlashes(hub: HubPlace): HubPlace {
  return { ...hub, path: hub.path.replaceAll('\\', '/') };
}

/** PowerShell also takes the typographic single quotes for quotes. */
function powerShellQuoted(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
