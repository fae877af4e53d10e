import { CONTAINERS } from './containers';
import { DATABASES } from './databases';
import { DESTRUCTIVE } from './destructive';
import { FILE_PROGRAMS } from './fileCommands';
import { FINDERS } from './finders';
import { git, patch } from './git';
import { INTERPRETERS } from './interpreters';
import type { Program } from './invocation';
import { NETWORK } from './network';
import { PACKAGE_MANAGERS } from './packages';
import { TEXT_PROGRAMS } from './text';
import { WRAPPERS } from './wrappers';

const GROUPS = [
  { git, patch },
  WRAPPERS,
  CONTAINERS,
  INTERPRETERS,
  FINDERS,
  FILE_PROGRAMS,
  TEXT_PROGRAMS,
  NETWORK,
  PACKAGE_MANAGERS,
  DATABASES,
  DESTRUCTIVE,
];

/** Several groups can each know a side of one program. */
const PROGRAMS = new Map<string, Program>();
for (const [name, program] of GROUPS.flatMap((group) => Object.entries<Program>(group))) {
  const other = PROGRAMS.get(name);
  PROGRAMS.set(name, other ? (run) => [other(run), program(run)].find(Boolean) : program);
}

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
export function programNamed(name: string): Program | undefined {
  return PROGRAMS.get(name) ?? PROGRAMS.get(name.slice(0, 40).replace(/(?<=^mkfs)\..*|(?<=^newfs)_.*|[\d.]+$/, ''));
}
