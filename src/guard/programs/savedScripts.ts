// Shell scripts and package.json scripts that were on disk before the call.
import { posix } from 'node:path';
import { parseStoredLine } from '../../core/files/storedLine';
import { isKnown, NOTHING, type Value } from '../../core/shell/value';
import { isSystemFile } from '../files/kinds';
import { secretKindOf } from '../files/secrets';
import { whereIs } from '../files/site';
import type { Changes, Invocation } from './invocation';

const LARGEST = { script: 64 << 10, manifest: 1 << 20 };
/** By the shown path: what was installed, and not written for the work at hand. */
const INSTALLED = /^(?:~\/\.|\/(?:usr|opt|nix|snap|Applications)\/)|(?:^|\/)(?:node_modules|\.?venv)\//;
const OTHER_LANGUAGE = /^#!(?!.*\b(?:ba|da|z|k|a)?sh\b)|\0/;

export function runSavedFile(file: Value, run: Invocation, changes: Changes): Value {
  const { places } = run.inspection;
  const { path, remote } = whereIs(file.text, run);
  const name = places.shown(path);
  if (remote || INSTALLED.test(name) || isSystemFile(path) || !places.exists(path)) return NOTHING;
  // The text of a secret must not end up in a finding.
  const text = secretKindOf(places.real(path), places) ? undefined : places.textOf(path, LARGEST.script);
  if (text === undefined || OTHER_LANGUAGE.test(text)) return NOTHING;
  return run.script({ text }, { ...changes, savedAs: name, variables: [['BASH_SOURCE', file]] });
}

/** As `npm run` does, with the scripts before and after it. */
export function runPackageScript(name: string, args: readonly Value[], run: Invocation): void {
  const { folder, scripts } = (!run.remote && manifestAbove(run.cwd, run)) || {};
  if (typeof scripts?.[name] !== 'string') return;
  for (const each of [`pre${name}`, name, `post${name}`]) {
    const text = scripts[each];
    if (typeof text !== 'string') continue;
    const parameters = [{ text: 'sh' }, ...(each === name ? args : [])];
    const source = { text: parameters.length > 1 ? `${text} "$@"` : text };
    run.script(source, { cwd: folder, parameters, savedAs: `the package script ${each}` });
  }
}

function manifestAbove(
  start: string,
  { inspection: { places, written } }: Invocation,
): { folder: string; scripts?: Record<string, unknown> } | undefined {
  for (let folder = start; isKnown(folder); folder = posix.dirname(folder)) {
    const file = posix.join(folder, 'package.json');
    if (written.has(file) || places.exists(file)) {
      const text = written.get(file)?.text ?? places.textOf(file, LARGEST.manifest) ?? '';
      return { folder, scripts: parseStoredLine<{ scripts?: Record<string, unknown> }>(text)?.scripts };
    }
    if (folder === '/') break;
  }
  return undefined;
}
