import { pathsOf } from '../../core/machine';
import { MCP_SERVER_NAME, PROJECT_FLAG, SENTINEL } from '../../core/product';
import { objectOf, type Payload, textOf } from '../dialect';
import { membersOf, valueAt } from '../formats/data';
import type { DataPath } from '../formats/format';
import { wordsOf } from '../launchers/shellLines';
import type { Hooks, Server } from '../parts';
import type { Draft } from './draft';

/** A hook or an MCP server in a config, ours or not. */
export interface Found {
  /** Its event, or the server's name. */
  readonly name: string;
  readonly path: DataPath;
  readonly value: Payload;
  /** `elsewhere` is ours, as written for another platform or hub folder that shares the file. */
  readonly owner: 'us' | 'elsewhere' | 'other';
  /** The group that a hook is in. */
  readonly group?: { readonly path: DataPath; readonly value: Payload; readonly size: number };
}

export const NAME_IS_TAKEN = `An MCP server that is not ours is named "${MCP_SERVER_NAME}". Rename or remove it.`;

/** The fields in which harnesses keep what they run. */
const COMMAND_FIELDS = ['command', 'commandWindows', 'args', 'bash', 'powershell'];
const WINDOWS_LAUNCHER = /bin[\\/](?:hook|harness-hub)\.cmd/;
const POSIX_LAUNCHER = /bin\/(?:hook|harness-hub)(?![.\w])/;
/** For a harness that runs only script files, by their absolute paths. */
const OWN_SCRIPT = /[\\/]harness-hub\.(?:sh|ps1)$/;
/** Any other entry that names a launcher which is not this hub's is a leftover, and not another home's. */
const PRESENT_WORDING = /test -[xf] |try \{ & |cd \/d | mcp --harness /;

/** Every hook or server in a part's container, in the file's order, whatever the layout. */
export function findAll(data: unknown, part: Hooks | Server, draft: Draft): Found[] {
  const found = (name: string, path: DataPath, value: unknown, group?: Found['group']): Found => ({
    name,
    path,
    value: objectOf(value),
    owner: ownerOf(objectOf(value), draft),
    group,
  });
  return membersOf(valueAt(data, part.at)).flatMap(([key, member]) => {
    const name = typeof key === 'string' ? key : textOf(objectOf(member).name);
    if (part.kind === 'mcp') return found(name, [...part.at, key], member);
    return (Array.isArray(member) ? member : []).flatMap((item, index) => {
      const path = [...part.at, key, index];
      const { hooks } = objectOf(item);
      if (!Array.isArray(hooks)) return found(name, path, item);
      const group = { path, value: objectOf(item), size: hooks.length };
      return hooks.map((handler, place) => found(name, [...path, 'hooks', place], handler, group));
    });
  });
}

export function findOurs(data: unknown, part: Hooks | Server, draft: Draft): Found[] {
  return findAll(data, part, draft).filter(({ owner }) => owner === 'us');
}

export function labelOf(part: Hooks | Server, name: string = MCP_SERVER_NAME): string {
  return part.kind === 'hook' ? `The ${name} hook` : `The MCP server "${name}"`;
}

function ownerOf(entry: Payload, { machine, launchers }: Draft): Found['owner'] {
  const commands = COMMAND_FIELDS.map((field) => entry[field]);
  const words = commands.flatMap(argumentsOf);
  if (!words.includes(SENTINEL)) return 'other';
  const text = [...commands.flat(), ...words].map(textOf).join(' ');
  if (words.includes(PROJECT_FLAG) || launchers.some((launcher) => text.includes(launcher))) return 'us';
  if (OWN_SCRIPT.test(textOf(entry.command))) {
    return textOf(entry.command).startsWith(machine.home + pathsOf(machine).sep) ? 'us' : 'elsewhere';
  }
  const [here, there] =
    machine.platform === 'win32' ? [WINDOWS_LAUNCHER, POSIX_LAUNCHER] : [POSIX_LAUNCHER, WINDOWS_LAUNCHER];
  return (here.test(text) ? PRESENT_WORDING : there).test(text) ? 'elsewhere' : 'us';
}

/** The sentinel counts only as a whole argument: not as part of a longer word, a quoted sentence or a comment. */
function argumentsOf(command: unknown): unknown[] {
  if (Array.isArray(command)) return command;
  return textOf(command).includes(SENTINEL) ? wordsOf(textOf(command)) : [];
}
