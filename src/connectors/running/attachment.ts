// What a harness's file needs to attach the hub to one launch, with none of the harness's own files changed.
import { isDeepStrictEqual } from 'node:util';
import { MCP_SERVER_NAME } from '../../core/product';
import { objectOf } from '../dialect';
import { type ConfigPart, isInConfig, type JsonObject, type Part } from '../parts';
import type { Site } from '../site';

/** What to add to a launch. The arguments go before any others, so none may take in the one that follows it. */
export interface Attachment {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Options of which the harness takes only the last, so that the user's would undo ours. */
  readonly reserved?: readonly string[];
}

export interface RunSite extends Site {
  /** What connecting would write. */
  readonly parts: readonly Part[];
  /** Private, and removed when the run ends. */
  readonly folder: string;
  /** Puts text or JSON in that folder, and gives its path. */
  file(name: string, content: string | object): string;
}

/** By Claude Code's options. `--mcp-config` takes a list, so it does not come last. */
export function attachLikeClaude(site: RunSite): Attachment {
  const servers = site.file('mcp.json', configOf(site, 'mcp'));
  const settings = site.file('settings.json', configOf(site, 'hook', 'permission'));
  return { args: ['--mcp-config', servers, '--settings', settings], reserved: ['--settings'] };
}

/** The config that holds nothing but our parts of these kinds. */
export function configOf({ parts }: RunSite, ...kinds: ConfigPart['kind'][]): JsonObject {
  const chosen = parts.filter(isInConfig).filter(({ kind }) => kinds.includes(kind));
  const nested = (part: ConfigPart): unknown =>
    part.at.reduceRight((inner, key) => ({ [key]: inner }), contentOf(part));
  return chosen.reduce((config, part) => joined(config, part.file.required, nested(part)), {} as JsonObject);
}

/** Lays each over those before it, as harnesses merge their settings: objects by key, and lists end to end. */
export function joined(...layers: unknown[]): JsonObject {
  return layers.reduce(overlaid, {}) as JsonObject;
}

/** Puts our plugin's loader in the run's folder, and gives its path. */
export function pluginFile(site: RunSite): string {
  const loader = site.parts.find((part) => part.kind === 'file' && part.isPlugin);
  return site.file('harness-hub.mjs', loader?.kind === 'file' ? loader.text : '');
}

function contentOf(part: ConfigPart): unknown {
  if (part.kind === 'mcp') return { [MCP_SERVER_NAME]: part.entry };
  if (part.kind === 'permission') return part.key ? { [part.key]: part.value } : [part.value];
  return Object.fromEntries(Object.entries(part.byEvent).map(([event, item]) => [event, [item]]));
}

function overlaid(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) {
    // A run may be started from within another, whose settings it inherits.
    return [...under, ...over.filter((item) => !under.some((known) => isDeepStrictEqual(known, item)))];
  }
  if (objectOf(under) !== under || objectOf(over) !== over) return over ?? under;
  const changed = Object.entries(objectOf(over)).map(([key, value]) => [key, overlaid(objectOf(under)[key], value)]);
  return { ...objectOf(under), ...Object.fromEntries(changed) };
}
