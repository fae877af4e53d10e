import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { ZodMiniType } from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { messageOf } from '../errors';
import type { HubEvent } from '../events';
import { keepLastGood, readLastGood } from '../files/lastGood';
import type { Machine } from '../machine';
import { expandHome, type HubPaths, hubPaths } from '../paths';
import { clearProblem, reportProblem } from '../problems';
import { isInside, type Project, projectOf, realPath } from '../project';
import { namedPaths } from '../text/namedPaths';
import { type MachineSettings, mergeSettings, type Settings, settingsSchema, type WrittenSettings } from './settings';

/** A call that names more is taken to name one that is kept out. */
const MOST_PATHS_CHECKED = 200;

/** Follows the settings file. While it is invalid the last good one holds, so a typo cannot turn capture back on. */
export class SettingsFile {
  private readonly paths: HubPaths;
  private readonly lastGoodFile: string;
  private written: WrittenSettings = {};
  private version: string | undefined;

  constructor(private readonly machine: Machine) {
    this.paths = hubPaths(machine);
    this.lastGoodFile = join(this.paths.state, 'last-good-settings.json');
  }

  /** `disable` is the value of HARNESS_HUB_DISABLE for this run. */
  inForce(folder: string, project: Project, disable = ''): Settings {
    this.refresh();
    const listed = Object.entries(this.written.projects ?? {});
    const applies = listed.length > 0 ? coverageOf(folder, project) : undefined;
    const all = listed.map(([path, settings]) => ({ path: realPath(expandHome(path, this.machine.home)), settings }));
    const overrides = all.filter(({ path }) => applies?.(path)).sort((a, b) => a.path.length - b.path.length);
    // What was allowed in one project does not reach the projects in its subfolders.
    const ownOf = ({ path, settings }: (typeof all)[number]): typeof settings =>
      settings.guard?.allow && projectOf(path).key !== project.key
        ? { ...settings, guard: { ...settings.guard, allow: [] } }
        : settings;
    const layers = [this.written, ...overrides.map(ownOf)];
    const merged = mergeSettings(layers, disable.toLowerCase().split(/[\s,]+/));
    // A project has one memory, so a harness that is kept from one of its folders could read that from any other.
    let { harnesses } = merged.memory;
    for (const each of all) {
      const only = each.settings.memory?.harnesses;
      if (only && !overrides.includes(each) && projectOf(each.path).key === project.key)
        harnesses = only.filter((id) => harnesses?.includes(id) ?? true);
    }
    return harnesses ? { ...merged, memory: { ...merged.memory, harnesses } } : merged;
  }

  /** The same for an event. A call that names a file in a folder which is kept out of memory is not captured. */
  forEvent(event: HubEvent, project: Project, disable?: string): Settings {
    const settings = this.inForce(event.cwd, project, disable);
    if (!this.namesKeptOutFile(event, project)) return settings;
    return { ...settings, memory: { ...settings.memory, capture: false } };
  }

  namesKeptOutFile(event: HubEvent, project: Project): boolean {
    if (!('tool' in event)) return false;
    this.refresh();
    const names = Object.entries(this.written.projects ?? {})
      .filter(([, { memory }]) => memory?.capture === false || memory?.enabled === false)
      .map(([path]) => basename(path));
    if (names.length === 0) return false;
    const { tool, cwd } = event;
    const from = resolve(cwd, (tool.kind === 'shell' && tool.folder) || '');
    const paths = namedPaths(tool, names);
    const isKeptOut = (path: string): boolean => {
      const { capture, enabled } = this.inForce(resolve(from, expandHome(path, this.machine.home)), project).memory;
      return !capture || !enabled;
    };
    return paths.length > MOST_PATHS_CHECKED || paths.some(isKeptOut);
  }

  /** Without any project's overrides. */
  forUser(): Settings {
    this.refresh();
    return mergeSettings([this.written]);
  }

  machines(): MachineSettings {
    this.refresh();
    const { credsFile, caFile, ...rest } = this.written.machines ?? {};
    const { home } = this.machine;
    return { ...rest, credsFile: credsFile && expandHome(credsFile, home), caFile: caFile && expandHome(caFile, home) };
  }

  /** The real paths of the folders that have settings of their own. */
  folders(): string[] {
    this.refresh();
    return Object.keys(this.written.projects ?? {}).map((path) => realPath(expandHome(path, this.machine.home)));
  }

  private refresh(): void {
    const stats = statSync(this.paths.settings, { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (version === this.version) return;
    this.version = version;
    try {
      this.written = stats ? parseSettings(new TextDecoder().decode(readFileSync(this.paths.settings))) : {};
    } catch (error) {
      this.written = readLastGood(this.lastGoodFile) ?? {};
      const message = `${this.paths.settings} is not in use, and the last valid settings hold: ${messageOf(error)}`;
      reportProblem(this.paths, { subject: 'settings', message, file: this.paths.settings });
      return;
    }
    clearProblem(this.paths, 'settings');
    keepLastGood(this.lastGoodFile, this.written);
  }
}

export function parseSettings(text: string): WrittenSettings {
  return parseJsonc(text, settingsSchema, ({ projects = {} }) => {
    const relative = Object.keys(projects).find((path) => !isAbsolute(expandHome(path, '/')));
    return relative === undefined
      ? undefined
      : { path: ['projects', relative], cause: `"${relative}" is not an absolute path` };
  });
}

/** Throws an error that names the line. `faultIn` finds what the schema cannot say. */
export function parseJsonc<T>(text: string, schema: ZodMiniType<T>, faultIn?: (data: T) => Fault | undefined): T {
  const failure = (offset: number, cause: string): Error =>
    new Error(`line ${text.slice(0, offset).split('\n').length}: ${cause}`);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw failure(errors[0].offset, printParseErrorCode(errors[0].error));
  if (!tree) return schema.parse({});
  const repeated = repeatedKeyIn(tree);
  if (repeated) throw failure(repeated.offset, `duplicate key ${JSON.stringify(repeated.value)}`);

  const offsetOf = (path: PropertyKey[]): number => findNodeAtLocation(tree, path as string[])?.offset ?? 0;
  const result = schema.safeParse(getNodeValue(tree), { error: en().localeError });
  if (!result.success) {
    const { path = [], message } = result.error.issues[0] ?? {};
    throw failure(offsetOf(path), [path.join('.'), message].filter(Boolean).join(': '));
  }
  const fault = faultIn?.(result.data);
  if (fault) throw failure(offsetOf(fault.path), fault.cause);
  return result.data;
}

/** The parser would drop all that is under the first of the two, while an edit would change only that one. */
function repeatedKeyIn({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKeyIn(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
  return undefined;
}

interface Fault {
  readonly path: string[];
  readonly cause: string;
}

/** Tells whether the settings for a path apply in `folder`, which may be in another worktree of a repository there. */
function coverageOf(folder: string, project: Project): (path: string) => boolean {
  const here = realPath(folder);
  const hasWorktrees = existsSync(join(project.key, 'worktrees'));
  return (path) => {
    if (isInside(path, here) || isInside(path, project.key)) return true;
    const named = hasWorktrees ? projectOf(path) : undefined;
    return named?.key === project.key && isInside(join(project.root, path.slice(named.root.length)), here);
  };
}
