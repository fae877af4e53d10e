import type { Machine } from '../core/machine';
import { KEPT_NODE_OPTIONS } from '../core/processes/usersEnvironment';
import { OWNER_MARK } from '../core/product';
import type { RuntimeRecord } from '../core/runtime';

/** The files of the `bin` folder on Windows, by name. With no Perl to count on, every hook runs the Node client. */
export function windowsLaunchers(machine: Machine, runtime: RuntimeRecord): Record<string, string> {
  const recorded = [runtime.editor, runtime.node].flatMap((path) => (path ? inBatchFile(path, machine.home) : []));
  const launcher = (script: string): string =>
    [
      '@echo off',
      `rem ${OWNER_MARK}: generated, so edits are lost.`,
      'setlocal',
      'set "HARNESS_HUB_HOME=%~dp0.."',
      'set "ELECTRON_RUN_AS_NODE=1"',
      `if defined NODE_OPTIONS set "${KEPT_NODE_OPTIONS}=%NODE_OPTIONS%"`,
      'set "NODE_OPTIONS="',
      // Otherwise a node.exe in the project's folder would be run.
      'set "NoDefaultCurrentDirectoryInExePath=1"',
      'set "HUB_NODE=node.exe"',
      ...recorded.map((path) => `if exist "${path}" set "HUB_NODE=${path}"`),
      `"%HUB_NODE%" "%~dp0..\\runtime\\${runtime.build}\\${script}" %*`,
      'if %errorlevel% equ 9009 echo No Node.js found. Install Node.js 20.10 or later.>>"%~dp0..\\hub.log"',
      'exit /b %errorlevel%',
      '',
    ].join('\r\n');
  return { 'harness-hub.cmd': launcher('cli.mjs'), 'hook.cmd': launcher('hook.mjs') };
}

/** A batch file is read in the console's code page, so the user's name, which may not fit it, stays a variable. */
function inBatchFile(path: string, home: string): string {
  const escaped = (text: string): string => text.replaceAll('%', '%%');
  const isInHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
  return isInHome ? `%USERPROFILE%${escaped(path.slice(home.length))}` : escaped(path);
}
