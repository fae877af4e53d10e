import { join } from 'node:path';
import { messageOf } from '../../core/errors';
import { isNewer, newerFileText, STATE_FORMAT } from '../../core/files/ownFormat';
import { namesIn, readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import type { Log } from '../../core/log';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import { plural } from '../../core/text/text';

export interface Flag {
  readonly kind: 'hidden-characters' | 'instructions' | 'changed';
  /** Such as `tool "echo"` or `reply to "echo"`. */
  readonly subject: string;
  /** Completes a sentence about the subject, in our own words. */
  readonly detail: string;
  /** Of the definition that was flagged. A reply has none. */
  readonly digest?: string;
}

/** A digest for each field of a definition. */
export type Pin = Readonly<Record<string, string>>;

/** What is known of a server's definitions. */
export interface Known {
  /** By tool, as first seen. */
  readonly pins: Map<string, Pin>;
  /** The digests of the definitions that the user has accepted. */
  readonly accepted: ReadonlySet<string>;
}

interface Server {
  readonly name: string;
  readonly key: string;
}

type DatedFlag = Flag & { readonly time: string };

interface Page extends Server {
  readonly pins: readonly [string, Pin][];
  readonly accepted: readonly string[];
  readonly flags: readonly DatedFlag[];
}

const MOST = { flags: 500, pins: 10_000, told: 10 };

/** One server's pins and open flags. Several gateways may front that server, so the file is read anew each time. */
export class Ledger {
  constructor(
    private readonly paths: HubPaths,
    private readonly server: Server,
    private readonly tell: Log,
  ) {}

  known(): Known {
    const page = this.attempt(() => this.read());
    return { pins: new Map(page?.pins), accepted: new Set(page?.accepted) };
  }

  /** Keeps the pins and flags that are new, and tells the user of those flags. */
  add(flags: readonly Flag[], pins: Known['pins'] = new Map()): void {
    this.attempt(() => {
      const page = this.read();
      const open = new Set(page.flags.map(identityOf));
      const fresh = flags.filter((flag) => !open.has(identityOf(flag)));
      const pinned = [...new Map([...page.pins, ...pins, ...page.pins])].slice(0, MOST.pins);
      if (fresh.length === 0 && pinned.length === page.pins.length) return;

      for (const flag of fresh.slice(0, MOST.told)) this.tell(`Flagged in "${page.name}": ${sentenceOf(flag)}`);
      const time = new Date().toISOString();
      const kept = [...page.flags, ...fresh.map((flag) => ({ ...flag, time }))].slice(-MOST.flags);
      save(this.paths, { ...page, pins: pinned, flags: kept });
    });
  }

  private read(): Page {
    const { name, key } = this.server;
    return pageAt(fileOf(this.paths, key)) ?? { name, key, pins: [], accepted: [], flags: [] };
  }

  /** A full disk or a damaged file must not cost the reply, or the model's warning. */
  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.tell(`The pins and flags of "${this.server.name}" cannot be kept: ${messageOf(error)}`);
      return undefined;
    }
  }
}

export function openFlags(paths: HubPaths): (Omit<DatedFlag, 'digest'> & { server: string })[] {
  return pagesIn(paths).flatMap(({ name, flags }) =>
    flags.map(({ digest: _, ...flag }) => ({ server: name, ...flag })),
  );
}

/** Closes a server's flags, and returns them. The very definitions that were flagged are not flagged again. */
export function acceptFlags(paths: HubPaths, server: string): Flag[] {
  const pages = pagesIn(paths).filter(({ name, flags }) => name === server && flags.length > 0);
  for (const page of pages) {
    const accepted = new Set([...page.accepted, ...page.flags.flatMap(({ digest }) => digest ?? [])]);
    save(paths, { ...page, accepted: [...accepted], flags: [] });
  }
  return pages.flatMap(({ flags }) => flags);
}

export function sentenceOf({ subject, detail }: Flag): string {
  return `${subject} ${detail}.`;
}

function save(paths: HubPaths, page: Page): void {
  const file = fileOf(paths, page.key);
  writePrivateFile(file, JSON.stringify({ ...page, format: STATE_FORMAT }));
  const subject = `gateway:${page.key}`;
  const latest = page.flags.at(-1);
  if (!latest) {
    clearProblem(paths, subject);
    return;
  }
  const message =
    `The gateway has ${plural(page.flags.length, 'flag')} on the MCP server "${page.name}". The latest: ` +
    `${sentenceOf(latest)} \`harness-hub gateway status\` lists them.`;
  reportProblem(paths, { subject, message, file });
}

function identityOf({ kind, subject, digest }: Flag): string {
  return JSON.stringify([kind, subject, digest]);
}

/** A damaged page is not begun anew, which would pin whatever the server says now. */
function pageAt(file: string): Page | undefined {
  const page = readOwnJson<Page & { format?: number }>(file);
  if (isNewer(page)) throw new Error(newerFileText(file));
  return page;
}

function pagesIn(paths: HubPaths): Page[] {
  return namesIn(folderOf(paths))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => pageAt(join(folderOf(paths), name)) ?? []);
}

function fileOf(paths: HubPaths, key: string): string {
  return join(folderOf(paths), `${key}.json`);
}

function folderOf(paths: HubPaths): string {
  return join(paths.gateway, 'servers');
}
