import { valueAt } from '../../connectors/formats/data';
import { openDocument } from '../../connectors/formats/document';
import type { Machine } from '../../core/machine';
import { type HubPaths, hubPaths } from '../../core/paths';
import { isInside, projectOf, realPath } from '../../core/project';
import { changeMemorySetting, editSettings, memorySettingPath } from '../../core/settings/changeSetting';
import type { MemorySettings } from '../../core/settings/settings';
import { SettingsFile } from '../../core/settings/settingsFile';

export interface MemoryState {
  readonly isPausedEverywhere: boolean;
  readonly projects: readonly ProjectMemoryState[];
}

interface ProjectMemoryState extends MemorySettings {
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
    this.remove(scope, 'capture');
    if (scope && !this.inForce(scope).capture) changeMemorySetting(this.paths, scope, 'capture', true);
  }

  /** Undefined lifts the project's own limit. Returns the limit that is then in force. */
  limit(root: string, harnesses: string[] | undefined): readonly string[] | undefined {
    const scope = projectOf(root).root;
    if (harnesses) changeMemorySetting(this.paths, scope, 'harnesses', harnesses);
    else this.remove(scope, 'harnesses');
    return this.inForce(root).harnesses;
  }

  /** Not with jsonc-parser, whose removal drops the comments nearby and breaks on a trailing comma. */
  private remove(folder: string | undefined, name: keyof MemorySettings): void {
    const path = memorySettingPath(folder, name);
    editSettings(this.paths, (text) => {
      const document = openDocument('jsonc', text);
      return valueAt(document.data, path) === undefined ? text : document.edit([{ kind: 'remove', path }]).text;
    });
  }

  private inForce(folder: string): MemorySettings {
    return this.settings.inForce(folder, projectOf(folder)).memory;
  }
}
