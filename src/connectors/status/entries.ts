import { basename } from 'node:path';
import { OWNER_MARK } from '../../core/product';
import { isInside } from '../../core/project';
import { type Payload, textOf } from '../dialect';
import { inShell, type ProgramLaunch } from '../launchers/launch';
import { pluginProbe } from '../launchers/pluginLoader';
import { type Hooks, isInConfig, type Part } from '../parts';
import type { Draft } from '../planning/draft';
import { findPermission, permissionAddress, permissionName } from '../planning/entries';
import { findOurs } from '../planning/recognize';
import { without } from '../planning/reconcile';
import type { EntryStatus } from '../report';
import { isPlaced } from '../skills/placing';

/** Our entries that these parts have on disk now. */
export function entriesAmong(draft: Draft, parts: readonly Part[]): EntryStatus[] {
  return without(draft, parts, []).flatMap((part) => entriesOfPart(draft, part));
}

function entriesOfPart(draft: Draft, part: Part): EntryStatus[] {
  const { kind } = part;
  if (!isInConfig(part)) {
    const isThere =
      part.kind === 'skill'
        ? isPlaced(draft, part)
        : !isInside(draft.paths.root, part.path) && draft.disk.mentions(part.path, OWNER_MARK);
    const probe = part.kind === 'file' && part.isPlugin && { run: pluginProbe(part.path) };
    return isThere ? [{ kind, name: basename(part.path), file: part.path, line: 1, ...probe }] : [];
  }
  const document = draft.document(part.file);
  const file = part.file.path;
  if (part.kind === 'permission') {
    const path = findPermission(document.data, part);
    const isOurs = draft.manifest.configs[draft.disk.resolve(file)]?.permissions.includes(permissionAddress(part));
    return path && isOurs ? [{ kind, name: permissionName(part), file, line: document.lineOf(path) }] : [];
  }
  return findOurs(document.data, part, draft).map(({ name, path, value }) => ({
    kind,
    name,
    file,
    // Finding a line parses the file again, and most callers want none.
    get line(): number {
      return document.lineOf(path);
    },
    ...(part.kind === 'hook' ? commandOf(draft, part, value) : { run: programOf(value) }),
  }));
}

function commandOf({ machine }: Draft, { runs }: Hooks, handler: Payload): Pick<EntryStatus, 'command' | 'run'> {
  const { field = 'command', form = 'command' } = runs ?? {};
  const command = textOf(handler[field]);
  if (form !== 'program') return { command, run: inShell(machine, command, form) };
  const run = programOf(handler);
  return { command: [run.command, ...run.args].join(' '), run };
}

function programOf(entry: Payload): ProgramLaunch {
  const [command = '', ...args] = [entry.command, entry.args ?? []].flat().map(textOf);
  return { command, args };
}
