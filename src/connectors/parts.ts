import { pathsOf } from '../core/machine';
import { assetFolder } from '../core/team';
import type { FormatName, Json } from './formats/format';
import type { HookForm, HookLaunch } from './launchers/launch';
import type { Site } from './site';
import { SKILL } from './skills/memorySkill';

/** One thing that a harness needs on disk. Parts are plain data, so the manifest can record them as written. */
export type Part = ConfigPart | OwnedFile | SkillLink | Definition;
export type ConfigPart = Hooks | Server | Permission;
export type JsonObject = { readonly [key: string]: Json };

export interface ConfigFile {
  readonly path: string;
  readonly format: FormatName;
  /** Top-level keys without which the harness rejects the file, such as `version: 1`. */
  readonly required?: JsonObject;
}

interface InConfig {
  readonly file: ConfigFile;
  /** The keys that lead to the container. */
  readonly at: readonly string[];
}

/** One item of ours in each event's list: a handler, or a group that holds it under `hooks`. */
export interface Hooks extends InConfig {
  readonly kind: 'hook';
  readonly byEvent: Readonly<Record<string, JsonObject>>;
  /** Which field of a handler this platform runs, and the form of launch in it. */
  readonly runs?: { readonly field: string; readonly form: HookForm };
}

export interface Server extends InConfig {
  readonly kind: 'mcp';
  readonly entry: JsonObject;
  /** The servers are a list of entries that each have a `name`, not a map. */
  readonly listed?: boolean;
  /** Keys of the entry that the harness adds to for the user. What it adds is kept, and is not drift. */
  readonly adjustable?: readonly string[];
  /** The tools that the entry lets run without asking, for the preview to say. */
  readonly allows?: readonly string[];
}

/** An allow rule or a switch. It cannot carry the sentinel, so it is ours only if the manifest says we added it. */
export interface Permission extends InConfig {
  readonly kind: 'permission';
  /** Without a key, the container is a list. */
  readonly key?: string;
  readonly value: Json;
}

/** A whole file of ours, such as a plugin. Its text must hold the owner mark. */
export interface OwnedFile {
  readonly kind: 'file';
  readonly path: string;
  readonly text: string;
  readonly executable?: boolean;
  /** It is the module that the harness loads. */
  readonly isPlugin?: boolean;
}

export interface SkillLink {
  readonly kind: 'skill';
  readonly path: string;
  readonly target: string;
  /** The harness follows no links, so it gets a copy. */
  readonly copy?: boolean;
}

/** A copy of a team's agent definition or command. */
export interface Definition {
  readonly kind: 'definition';
  readonly path: string;
  readonly source: string;
}

interface HookLayout {
  /** Whether an event's list holds groups of handlers, or the handlers themselves. */
  readonly grouped: boolean;
  readonly at?: readonly string[];
  readonly handler?: (launch: HookLaunch) => JsonObject;
}

/** The tools that only read or store a note. No other may ever be allowed for the user. */
export const HARMLESS_TOOLS = [
  'memory_search',
  'memory_get',
  'memory_store',
  'relay_peers',
  'relay_send',
  'relay_inbox',
  'relay_reply',
  'relay_ask',
];

/** A hook for each of the dialect's events. */
export function hooks(site: Site, file: ConfigFile, layout: HookLayout): Hooks {
  const { grouped, at = ['hooks'], handler = commandHandler } = layout;
  const items = site.hooks.map((launch) => [launch.event, grouped ? { hooks: [handler(launch)] } : handler(launch)]);
  const [first] = site.hooks;
  return {
    kind: 'hook',
    file,
    at,
    byEvent: Object.fromEntries(items),
    runs: first && formIn(handler(first), first, site),
  };
}

/** The handler for a harness that on Windows picks a shell by what is installed, unless it is told which. */
export function namingItsShell(site: Site): (launch: HookLaunch) => JsonObject {
  return (launch) => ({ ...commandHandler(launch), ...(site.platform === 'win32' && { shell: 'powershell' }) });
}

export function server(
  file: ConfigFile,
  at: readonly string[],
  entry: JsonObject,
  options?: Pick<Server, 'listed' | 'adjustable' | 'allows'>,
): Server {
  return { kind: 'mcp', file, at, entry, ...options };
}

export function allowRules(file: ConfigFile, at: readonly string[], ruleFor: (tool: string) => string): Permission[] {
  return HARMLESS_TOOLS.map((tool) => ({ kind: 'permission', file, at, value: ruleFor(tool) }));
}

/** Our own skill in the hub's folder, and a link in a folder of skills to each skill that is there. */
export function skill(site: Site, folder: string, options?: Pick<SkillLink, 'copy'>): Part[] {
  const { join } = pathsOf(site);
  const names = [...new Set([SKILL.name, ...site.skills])];
  return [
    { kind: 'file', path: join(site.hub.skills, SKILL.name, 'SKILL.md'), text: SKILL.text },
    ...names.map(
      (name): Part => ({ kind: 'skill', path: join(folder, name), target: join(site.hub.skills, name), ...options }),
    ),
  ];
}

/** The team's agent definitions and commands, in the folders for Markdown ones. A relative folder is in the root. */
export function definitions(site: Site, folders: { readonly agent?: string; readonly command?: string }): Definition[] {
  return (['agent', 'command'] as const).flatMap((kind) => {
    const [from, to] = [assetFolder(site.hub, kind), folders[kind]];
    if (!to) return [];
    const names = site.namesIn(from).filter((name) => name.endsWith('.md'));
    return names.map((name) => ({
      kind: 'definition',
      path: pathsOf(site).resolve(site.root, to, name),
      source: pathsOf(site).join(from, name),
    }));
  });
}

/** Whether it is there because of what the hub's folders of assets hold. */
export function isAsset({ kind }: Pick<Part, 'kind'>): boolean {
  return kind === 'skill' || kind === 'definition';
}

export function isInConfig(part: Part): part is ConfigPart {
  return 'file' in part;
}

export function pathOf(part: Part): string {
  return isInConfig(part) ? part.file.path : part.path;
}

function formIn(handler: JsonObject, launch: HookLaunch, { platform }: Site): Hooks['runs'] {
  const forms: HookForm[] =
    platform === 'win32'
      ? ['powershell', 'cmd', 'gitBash', 'command', 'words', 'program']
      : ['posix', 'command', 'cmd', 'gitBash', 'words', 'program'];
  return forms.flatMap((form) => {
    const text = form === 'program' ? launch.program.command : launch[form];
    return Object.keys(handler).flatMap((field) => (handler[field] === text ? { field, form } : []));
  })[0];
}

function commandHandler({ command, seconds }: HookLaunch): JsonObject {
  return { type: 'command', command, timeout: seconds };
}
