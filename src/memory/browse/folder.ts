import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Machine } from '../../core/machine';
import { DEFAULT_HUB_FOLDER, hubPaths } from '../../core/paths';
import { isInside, realPath } from '../../core/project';
import type { ShellStart } from '../../core/shell/script';

/** How answers spell the folder. It works wherever the hub's own folder is. */
export const SHOWN_FOLDER = `~/${DEFAULT_HUB_FOLDER}/memory`;

/** Knows the spellings of the folder in which memory appears. */
export class MemoryFolder {
  readonly variables: ShellStart['variables'];
  private readonly places: string[];
  private readonly parentNames: string[];

  constructor(machine: Machine) {
    const { root, memory } = hubPaths(machine);
    this.variables = { HOME: machine.home, HARNESS_HUB_HOME: root };
    const spellings = [memory, join(machine.home, DEFAULT_HUB_FOLDER, 'memory')];
    // The home or the hub's folder may be a link, and an agent may have learned where it leads.
    this.places = [...new Set([...spellings, ...spellings.map((each) => join(realPath(dirname(each)), 'memory'))])];
    this.parentNames = [...this.places.map((place) => basename(dirname(place))), 'HARNESS_HUB_HOME'];
  }

  /** A test quick enough for every tool call. Only what passes it is parsed. */
  mayBeNamedIn(texts: readonly string[]): boolean {
    const has = (word: string): boolean => texts.some((text) => text.includes(word));
    return has('memory') && this.parentNames.some(has);
  }

  /** The path from the folder, with forward slashes. Empty for the folder itself, and undefined outside it. */
  locate(path: string, cwd: string): string | undefined {
    const whole = resolve(cwd, path);
    const place = this.places.find((each) => isInside(each, whole));
    return place && relative(place, whole).replaceAll(sep, '/');
  }

  /** No shell expands a file tool's path, but models write it as if one did. */
  expand(path: string): string {
    return path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/])/, () => this.variables.HOME);
  }
}
