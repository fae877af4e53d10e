// What is wrong with the hub's folder right now. It is looked up and not recorded, since a full disk records nothing.
import { accessSync, closeSync, constants, existsSync, openSync, readFileSync, readSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, unlessMissing } from '../errors';
import type { HubPaths } from '../paths';
import { teamFile } from '../team';
import { isNewer, newerFileText } from './ownFormat';
import { namesIn } from './privateFiles';
import { parseStoredLine } from './storedLine';

const LEAST_FREE_BYTES = 1 << 20;
const HEADER_BYTES = 100;
const MEANWHILE = 'The guard still works, but new events and messages may not be kept.';

/** A sentence or two for each trouble. */
export function fileTroubles(paths: HubPaths): string[] {
  if (!existsSync(paths.root)) return [];
  const filesIn = (folder: string, ending: string): string[] =>
    namesIn(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
  const wholeFiles = [
    join(paths.state, 'workers.json'),
    teamFile(paths),
    ...filesIn(join(paths.gateway, 'servers'), '.json'),
  ];
  return [
    diskTrouble(paths.root),
    ...filesIn(paths.state, '.jsonl').map((file) => unlessMissing(() => logTrouble(file))),
    ...wholeFiles.map((file) => unlessMissing(() => stateTrouble(file))),
  ].flatMap((trouble) => trouble ?? []);
}

function diskTrouble(root: string): string | undefined {
  try {
    accessSync(root, constants.W_OK);
  } catch (error) {
    return `${root} cannot be written to (${messageOf(error)}). ${MEANWHILE}`;
  }
  const { blocks, bavail, bsize } = statfsSync(root);
  // Some network file systems report no size at all.
  return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES
    ? `The disk that holds ${root} is full. ${MEANWHILE}`
    : undefined;
}

function logTrouble(file: string): string | undefined {
  const [descriptor, head] = [openSync(file, 'r'), Buffer.alloc(HEADER_BYTES)];
  try {
    const [header = ''] = head.toString('utf8', 0, readSync(descriptor, head)).split('\n');
    return isNewer(parseStoredLine(header)) ? newerFileText(file) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function stateTrouble(file: string): string | undefined {
  const state = parseStoredLine(readFileSync(file, 'utf8'));
  if (!state) return `${file} is damaged, and what it held is not in use. Restore or remove it.`;
  return isNewer(state) ? newerFileText(file) : undefined;
}
