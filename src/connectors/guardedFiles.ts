import { unlessFailing } from '../core/errors';
import type { FileEdit, HookFile, HookFiles } from '../core/hookFiles';
import type { Machine } from '../core/machine';
import { MCP_SERVER_NAME, OWNER_MARK } from '../core/product';
import { setNewest } from '../core/setNewest';
import { ConfigError } from './configError';
import { Disk, realFiles } from './disk/disk';
import { isTable, valueAt } from './formats/data';
import { openDocument } from './formats/document';
import { ConfigSyntaxError } from './formats/format';
import type { Harness } from './harness';
import { type ConfigFile, isInConfig, type Part } from './parts';
import { Draft } from './planning/draft';
import { HARNESSES } from './registry';
import { allSitesOf, projectSite, type Site } from './site';

/** Working the list out takes milliseconds, and it changes only when a harness's folder is moved. */
const FRESH_FOR_MS = 30_000;
const REMEMBERED_PROJECTS = 32;
const SWITCH = /disableAllHooks|hooksConfig|useHooks|hooks["']?\s{0,9}[=:]\s{0,9}false|HARNESS_HUB_(?:DISABLE|HOME)/i;
const UNHOOKING_ARGUMENTS = [
  /(?:^| )(?:--bare|--safe-mode|--restricted|--pure|--no-hooks|--no-extensions|-ne)(?: |$)/,
  /(?:^| )(?:--disable[ =]|features disable )(?:codex_)?hooks\b/,
  /(?:^| )--setting-sources[ =](?![\w,]{0,40}user)/,
  /^hooks (?:disable|remove|revoke)/,
  /^plugins? (?:disable|uninstall|remove) harness-hub/,
  new RegExp(`^mcp (?:remove|rm|disable) (?:\\S+ ){0,4}${MCP_SERVER_NAME}(?: |$)`),
  /(?:^| )(?:--settings|-c|--config|config set)[ =].{0,300}?(?:disableAllHooks(?!\W{0,9}false)|hooks ?= ?false)/,
];

export function guardedFiles(machine: Machine): HookFiles {
  const lists = new Map<string, { until: number; files: HookFile[] }>();
  return {
    around(root): HookFile[] {
      const known = lists.get(root);
      if (known && known.until > performance.now()) return known.files;
      const draft = new Draft(machine, new Disk(realFiles));
      const files = HARNESSES.flatMap((harness) => filesOf(harness, draft, root));
      setNewest(lists, root, { until: performance.now() + FRESH_FOR_MS, files }, REMEMBERED_PROJECTS);
      return files;
    },
    isUnhookedBy(program, args, assigned): boolean {
      const harness = HARNESSES.find((each) => each.program === program);
      if (!harness || args.includes('--help') || args.includes('--version')) return false;
      const variables = ['HOME', 'HARNESS_HUB_HOME', ...(harness.wiring.movedBy ?? []), ...(harness.unhookedBy ?? [])];
      // A word with a space in it is a prompt, unless it is JSON.
      const line = args.map((arg) => (/\s/.test(arg) && !arg.includes('{') ? '_' : arg.replace(/\s/g, ''))).join(' ');
      return assigned.some((name) => variables.includes(name)) || UNHOOKING_ARGUMENTS.some((form) => form.test(line));
    },
  };
}

function filesOf(harness: Harness, draft: Draft, root: string): HookFile[] {
  const { wiring } = harness;
  const sites = allSitesOf(draft, harness);
  const inProject = [false, true].map((isLocal) => projectSite(draft, harness, root, isLocal));
  const fileOf = (site: Site, part: Part): HookFile[] => {
    const isUsersHook = site.scope === 'user' && (part.kind === 'hook' || part.kind === 'file');
    if (isInConfig(part)) return [configFile(harness, site, part.file, isUsersHook)];
    return part.kind === 'file' && !part.path.startsWith(site.hub.root) ? [ownFile(part.path, isUsersHook)] : [];
  };
  return [
    ...sites.flatMap((site) => partsOf(site, wiring.parts).flatMap((part) => fileOf(site, part))),
    ...inProject.flatMap((site) => partsOf(site, wiring.projectParts).flatMap((part) => fileOf(site, part))),
    ...sites.flatMap((site) =>
      switchFilesOf(harness, site, root).map((file) => configFile(harness, site, file, false)),
    ),
  ];
}

/** A harness's parts can depend on its config, and a broken one must not leave it unguarded. */
function partsOf(site: Site, parts: ((site: Site) => Part[]) | undefined): Part[] {
  try {
    return parts?.(site) ?? [];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return parts?.({ ...site, read: () => undefined }) ?? [];
  }
}

/** The files in which a harness's review looks for a switch, and their namesakes in its folder in a project. */
function switchFilesOf({ id, wiring }: Harness, site: Site, root: string): ConfigFile[] {
  const files: ConfigFile[] = [];
  wiring.review?.({ ...site, read: (file) => void files.push(file) }, []);
  const namesakes = ({ path }: ConfigFile): string[] =>
    wiring.switchesAlsoIn?.(site, root) ?? [`${root}/.${id}/${path.split(/[\\/]/).at(-1)}`];
  return files.flatMap((file) => [file, ...namesakes(file).map((path) => ({ ...file, path }))]);
}

function ownFile(path: string, isUsersHook: boolean): HookFile {
  return {
    path,
    isHarmedBy(edit): boolean {
      const before = textIn(path);
      return (isUsersHook || before.includes(OWNER_MARK)) && !(edit.kind === 'content' && edit.text === before);
    },
  };
}

function configFile(harness: Harness, site: Site, file: ConfigFile, isUsersHook: boolean): HookFile {
  const isOff = (data: unknown): boolean =>
    harness.wiring.review?.({ ...site, read: (_file, ...keys) => valueAt(data, keys) }, []).switchedOff !== undefined ||
    /"HARNESS_HUB_(?:DISABLE":"[^"]*guard|HOME")/i.test(canonical(data));
  const isHarmedBy = (edit: FileEdit): boolean => {
    const before = dataIn(file, textIn(file.path));
    const ours = entriesIn(before, '');
    const isVital = isUsersHook || ours.length > 0;
    if (edit.kind !== 'content') return isVital || (edit.kind === 'unknown' && SWITCH.test(edit.hint));
    const after = dataIn(file, edit.text);
    // A harness drops a file that it cannot read, and some then drop every hook.
    if (!isTable(after)) return true;
    if (isVital && /^\{(?:"hooks":\{\})?\}$/.test(canonical(after))) return true;
    const kept = new Set(entriesIn(after, ''));
    return ours.some((entry) => !kept.has(entry)) || (isOff(after) && !isOff(before));
  };
  return { path: file.path, isHarmedBy };
}

/** Our entries and the harness's trust in hooks, each with its place and with what narrows it, such as a matcher. */
function entriesIn(data: unknown, place: string, isListed = false): string[] {
  if (Array.isArray(data)) return data.flatMap((item) => entriesIn(item, place, true));
  if (!isTable(data)) return [];
  const texts = Object.values(data).flat();
  if ('trusted_hash' in data || texts.some((text) => typeof text === 'string' && text.includes(OWNER_MARK)))
    return [place + canonical(data)];
  const narrowing = isListed ? canonical({ ...data, hooks: undefined }) : '';
  return Object.entries(data).flatMap(([key, value]) => entriesIn(value, `${place}${narrowing}/${key}`));
}

function canonical(data: unknown): string {
  const sorted = (_key: string, value: unknown): unknown => {
    if (typeof value === 'bigint') return `${value}`;
    return isTable(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  };
  return JSON.stringify(data ?? null, sorted);
}

function dataIn({ format }: ConfigFile, text: string): unknown {
  try {
    return openDocument(format, text).data;
  } catch (error) {
    if (error instanceof ConfigSyntaxError) return undefined;
    throw error;
  }
}

/** Empty for what no harness could read either, such as a pipe. */
function textIn(path: string): string {
  return unlessFailing(() => new Disk(realFiles).bytes(path)?.toString()) ?? '';
}
