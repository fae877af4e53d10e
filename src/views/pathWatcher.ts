import { unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 1000;

/**
 * Reports changes to a changing set of paths. It polls their metadata, off the main thread, because a config is often
 * missing, replaced by a rename or a link into a dotfiles folder, and change events lose track of each of those.
 */
export class PathWatcher {
  private watched = new Set<string>();

  constructor(private readonly onChange: () => void) {}

  /** Replaces the set. A new path counts as changed, since it may have been between its last reading and now. */
  watch(paths: readonly string[]): void {
    const wanted = new Set(paths);
    const added = [...wanted].filter((path) => !this.watched.has(path));
    for (const path of this.watched) if (!wanted.has(path)) unwatchFile(path, this.onChange);
    for (const path of added) watchFile(path, { interval: POLL_MS, persistent: false }, this.onChange);
    this.watched = wanted;
    if (added.length > 0) this.onChange();
  }

  dispose(): void {
    this.watch([]);
  }
}
