import { join } from 'node:path';

const NEEDED_TO_START_PROGRAMS = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'TEMP', 'TMP'];

/** All that a process under test may see: a scratch home, and enough to find programs. */
export function clearedEnvironment(home: string): Record<string, string> {
  const kept = NEEDED_TO_START_PROGRAMS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const windows = {
    USERPROFILE: home,
    APPDATA: join(home, 'AppData/Roaming'),
    LOCALAPPDATA: join(home, 'AppData/Local'),
  };
  return { ...Object.fromEntries(kept), HOME: home, ...(process.platform === 'win32' && windows) };
}
