import { changeMemorySetting } from '../../core/changeSetting';
import type { Machine } from '../../core/machine';
import { type HubPaths, hubPaths } from '../../core/paths';
import { isInside, projectOf, realPath } from '../../core/project';
import type { MemorySettings } from '../../core/settings';
import { SettingsFile } from '../../core/settingsFile';

export interface MemoryState {
  readonly isPausedEverywhere: boolean;
  readonly projects: readonly ProjectMemoryState[];
}

export interface ProjectMemoryState extends MemorySettings {
  readonly root: string;
  /** The folders in it that are paused while the rest is captured. */
  readonly pausedFolders: readonly string[];
}

/** Reads and changes the settings that say what memory captures, and for whom. */
export class MemorySwitches {
  private readonly paths: HubPaths;
  private readonly settings: SettingsFile;

  constructor(machine: Machine) {
    this.paths = hubPaths(machine);
    this.settings = new SettingsFile(machine);
  }

  state(roots: readonly string[]): MemoryState {
    const paused = this.settings.folders().filter((folder) => !this.inForce(folder).capture);
    const projects = roots.map((root) => {
      const memory = this.inForce(root);
      const pausedFolders = paused.filter((folder) => memory.capture && isInside(realPath(root), folder));
      return { ...memory, root, pausedFolders };
    });
    return { isPausedEverywhere: !this.settings.forUser().memory.capture, projects };
  }

  /** With no folder, everywhere. Returns the folders in that scope whose own setting keeps capture on. */
  pause(folder: string | undefined): string[] {
    const scope = folder && realPath(folder);
    changeMemorySetting(this.paths, scope, 'capture', false);
    return this.settings.folders().filter((each) => (!scope || isInside(scope, each)) && this.inForce(each).capture);
  }

  /** Leaves a folder no setting of its own where that will do, so that a later pause of everything reaches it. */
  resume(folder: string | undefined): void {
    const scope = folder && realPath(folder);
    changeMemorySetting(this.paths, scope, 'capture', undefined);
    if (scope && !this.inForce(scope).capture) changeMemorySetting(this.paths, scope, 'capture', true);
  }

  /** Undefined lifts the project's own limit. Returns the limit that is then in force. */
  limit(root: string, harnesses: string[] | undefined): readonly string[] | undefined {
    changeMemorySetting(this.paths, projectOf(root).root, 'harnesses', harnesses);
    return this.inForce(root).harnesses;
  }

  private inForce(folder: string): MemorySettings {
    return this.settings.inForce(folder, projectOf(folder)).memory;
  }
}
