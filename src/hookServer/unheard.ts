import { type FSWatcher, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors';
import type { Unheard } from '../core/events';
import { makePrivateFolder, namesIn, writePrivateFile } from '../core/files/privateFiles';
import { hasTexts, parseStoredLine } from '../core/files/storedLine';
import { shortHash } from '../core/hash';
import { type Log, openLog } from '../core/log';
import type { HubPaths } from '../core/paths';

/** While no hub runs nothing is handed out, so it is the first notes that matter. */
const MOST_NOTES = 1000;

/**
 * Leaves word that a reply never reached the agent. A hub marks what it hands out before it replies, so if it is killed
 * in between, only the asker knows. It never throws.
 */
export function noteUnheard(paths: HubPaths, unheard: Unheard): void {
  try {
    if (namesIn(paths.unheard).length >= MOST_NOTES) return;
    const file = join(paths.unheard, `${shortHash(unheard.id)}.json`);
    writePrivateFile(file, JSON.stringify(unheard), { flush: false });
  } catch (error) {
    openLog(paths, 'client')(`Cannot note that a reply was lost: ${messageOf(error)}`);
  }
}

/** The hub's side. It watches the folder, so that no hook has to look there. */
export class UnheardNotes {
  private watcher: FSWatcher | undefined;

  constructor(
    private readonly paths: HubPaths,
    private readonly takeBack: (unheard: Unheard) => void,
    private readonly log: Log,
  ) {
    this.attempt(() => {
      makePrivateFolder(paths.unheard);
      this.watcher = watch(paths.unheard, () => this.collect()).on('error', (error) => log(messageOf(error)));
    });
    this.collect();
  }

  /** A note stays until what it names has been taken back. */
  collect(): void {
    const { unheard: folder } = this.paths;
    for (const name of this.attempt(() => namesIn(folder).filter((each) => each.endsWith('.json'))) ?? []) {
      this.attempt(() => {
        const note = parseStoredLine<Unheard>(readFileSync(join(folder, name), 'utf8'));
        if (hasTexts(note, 'id')) this.takeBack(note as Unheard);
        rmSync(join(folder, name));
      });
    }
  }

  close(): void {
    this.watcher?.close();
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.log(`Cannot follow up on lost replies: ${messageOf(error)}`);
      return undefined;
    }
  }
}
