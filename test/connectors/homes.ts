import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Connectors } from '../../src/connectors/connectors';
import { useSandbox } from '../support/useSandbox';

export const SETTINGS = '.claude/settings.json';
export const STATE = '.claude.json';
export const HOOKS = '.codex/hooks.json';
export const CONFIG = '.codex/config.toml';

export const onWindows = process.platform === 'win32';

/** A sandbox with these files in its home, and the connectors for it. Anything but text is written as JSON. */
export function useHome(files = {}, { homeName = 'home', fileSystem = undefined, harnesses = undefined } = {}) {
  const sandbox = useSandbox({ homeName });
  const connectors = new Connectors(sandbox.machine, fileSystem, harnesses);
  const put = (path, content) =>
    sandbox.write(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : pretty(content));
  for (const [path, content] of Object.entries(files)) put(path, content);
  const data = (path) => JSON.parse(sandbox.read(path).replace(/^\ufeff/, ''));
  return Object.assign(sandbox, {
    connectors,
    data,
    at: (path) => join(sandbox.home, path),
    status: (id) => connectors.statuses().find((status) => status.id === id),
    /** Rewrites a JSON file as another program would, losing its layout. */
    rewrite(path, change) {
      const value = data(path);
      change(value);
      put(path, value);
    },
    /** All that is in the home, apart from the hub's own folder. */
    snapshot: () => snapshot(sandbox.home, (name) => !name.startsWith('.harness-hub')),
  });
}

export function pretty(value) {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function group(command, fields = {}) {
  return { ...fields, hooks: [{ type: 'command', command }] };
}

export function snapshot(folder, include = (_name) => true) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    return stats.isDirectory() ? snapshot(path) : `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}`;
  };
  const names = readdirSync(folder).filter(include);
  return Object.fromEntries(names.map((name) => [name, describe(join(folder, name))]));
}
