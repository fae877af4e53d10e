import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors';
import { namesIn } from '../core/files/privateFiles';
import { clip, oneLine } from '../core/text/text';
import { type GitAccess, GitTimeout, runGit } from './git';

export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
  readonly bytes: number;
  readonly path: string;
}

export interface FileContent {
  readonly path: string;
  readonly content: Buffer;
  readonly executable?: boolean;
}

/** The branch that is shared. An empty remote has no commit. */
export interface Head {
  readonly branch: string;
  readonly commit?: string;
}

/** Files and folders to remove, and then files to write. */
export interface Edit {
  readonly subject: string;
  readonly remove: readonly string[];
  readonly write: readonly FileContent[];
}

export interface Authorship {
  readonly author: string;
  readonly time: string;
}

const OUTGOING = 'refs/harness-hub/outgoing';
const PUSH_ATTEMPTS = { whileOthersPush: 12, otherwise: 3 };
const LONGEST_AUTHOR = 60;

/** A bare clone. Nothing is ever checked out, so no attribute, filter, link or submodule of the remote takes effect. */
export class Clone {
  constructor(
    private readonly folder: string,
    private readonly access: GitAccess,
  ) {}

  async create(url: string): Promise<void> {
    const options = ['--quiet', '--bare', '--no-local', '--no-tags', '--single-branch', '--template='];
    await runGit(['clone', ...options, '--', url, this.folder], this.access);
  }

  /** Throws, and changes nothing, if the remote does not answer there. */
  async moveTo(url: string): Promise<void> {
    await this.text('ls-remote', '--', url, 'HEAD');
    await this.text('config', '--', 'remote.origin.url', url);
  }

  /** Writes nothing while the remote is still at the `known` commit. */
  async fetch(known?: string): Promise<Head> {
    const head = await this.remoteHead();
    if (!head.commit || head.commit === known) return head;
    this.clearLeftovers();
    const options = ['--quiet', '--no-tags', '--no-recurse-submodules'];
    await this.text('fetch', ...options, 'origin', `+${head.branch}:refs/harness-hub/incoming`);
    return { ...head, commit: await this.text('rev-parse', 'refs/harness-hub/incoming') };
  }

  /**
   * Commits an edit on top of the remote and pushes it, starting over when somebody else got there first. Returns
   * whether the remote changed.
   */
  async push(known: string | undefined, editOf: (head: Head) => Promise<Edit | undefined>): Promise<boolean> {
    let head = await this.fetch(known);
    for (let attempt = 1, refusals = 0; ; attempt++) {
      const edit = await editOf(head);
      if (!edit || !(await this.commit(edit, head.commit))) return false;
      await this.signIfWanted(edit.subject, head.commit);
      try {
        await this.text('push', '--quiet', '--no-follow-tags', 'origin', `${OUTGOING}:${head.branch}`);
        return true;
      } catch (error) {
        if (error instanceof GitTimeout || attempt === PUSH_ATTEMPTS.whileOthersPush) throw error;
        await delay(Math.random() * 150 * attempt);
        const before = head.commit;
        head = await this.fetch(before);
        if (head.commit === before && ++refusals === PUSH_ATTEMPTS.otherwise) throw error;
      }
    }
  }

  /** The version at a path in the last commit that `push` made. */
  lastCommitted(path: string): Promise<string> {
    return this.text('rev-parse', `${OUTGOING}:${path}`);
  }

  /** What is directly in these folders of a commit. */
  list(commit: string, folders: readonly string[], mostBytes: number): Promise<TreeEntry[]> {
    return this.entries([commit, '--', ...folders.map((folder) => `${folder}/`)], mostBytes);
  }

  /** The same at any depth, these folders included. */
  listWithFolders(commit: string, folders: readonly string[], mostBytes: number): Promise<TreeEntry[]> {
    return this.entries(['-r', '-t', commit, '--', ...folders], mostBytes);
  }

  /** All that is not a folder, at any depth of a tree or of one folder in it. */
  listAll(tree: string, mostBytes: number, folder?: string): Promise<TreeEntry[]> {
    return this.entries(['-r', tree, ...(folder ? ['--', `${folder}/`] : [])], mostBytes);
  }

  async blobs(ids: readonly string[]): Promise<Buffer[]> {
    if (ids.length === 0) return [];
    const output = await this.git(['cat-file', '--batch=%(objectsize)'], { input: `${ids.join('\n')}\n` });
    let at = 0;
    return ids.map((id) => {
      const start = output.indexOf('\n', at) + 1;
      const size = Number(output.toString('latin1', at, start));
      if (Number.isNaN(size)) throw new Error(`The clone has lost the object ${id}. Leave the remote and join again.`);
      at = start + size + 1;
      return output.subarray(start, start + size);
    });
  }

  async lastChangeOf(commit: string, path: string): Promise<Authorship> {
    return authorshipIn(await this.text('log', '-1', '--format=%at %an', commit, '--', `:(literal)${path}`));
  }

  /** By path, the last change to each file that these folders have ever held. Newest first. */
  async lastChangesIn(commit: string, folders: readonly string[]): Promise<Map<string, Authorship>> {
    const options = ['--format=%x00%at %an', '--name-only', '--no-renames', '--topo-order', '--root', '-c'];
    const changes = new Map<string, Authorship>();
    for (const entry of (await this.text('log', ...options, commit, '--', ...folders)).split('\0').slice(1)) {
      const [heading = '', ...paths] = entry.split('\n');
      const authorship = authorshipIn(heading);
      for (const path of paths) if (!changes.has(path)) changes.set(path, authorship);
    }
    return changes;
  }

  /** A remote's HEAD can name a branch that nobody ever pushed. */
  private async remoteHead(): Promise<Head> {
    const listing = await this.text('ls-remote', '--symref', 'origin', 'HEAD', 'refs/heads/*');
    const branches = new Map([...listing.matchAll(/^(\w+)\t(refs\/heads\/.+)$/gm)].map(([, id, ref]) => [ref, id]));
    const named = /^ref: (\S+)\tHEAD$/m.exec(listing)?.[1];
    const branch = [named, 'refs/heads/main', 'refs/heads/master', ...branches.keys()].find((ref) => branches.has(ref));
    return branch ? { branch, commit: branches.get(branch) } : { branch: await this.text('symbolic-ref', 'HEAD') };
  }

  /** False if it changes nothing. `fast-import` needs no index, and passes the bytes through no filter. */
  private async commit({ subject, remove, write }: Edit, parent: string | undefined): Promise<boolean> {
    const data = (bytes: Buffer): (Buffer | string)[] => [`data ${bytes.length}\n`, bytes, '\n'];
    const stream = [
      `reset ${OUTGOING}\ncommit ${OUTGOING}\n`,
      `author ${await this.text('var', 'GIT_AUTHOR_IDENT')}\n`,
      `committer ${await this.text('var', 'GIT_COMMITTER_IDENT')}\n`,
      ...data(Buffer.from(`${subject}\n`)),
      parent ? `from ${parent}\n` : '',
      ...remove.map((path) => `D ${path}\n`),
      ...write.flatMap(({ path, content, executable }) => [
        `M ${executable ? '100755' : '100644'} inline ${path}\n`,
        ...data(content),
      ]),
    ];
    const input = Buffer.concat(stream.map((piece) => Buffer.from(piece)));
    this.clearLeftovers();
    await this.git(['fast-import', '--quiet', '--force'], { input });
    if (!parent) return true;
    const [before, after] = (await this.text('rev-parse', `${parent}^{tree}`, `${OUTGOING}^{tree}`)).split('\n');
    return before !== after;
  }

  /** `fast-import` cannot sign. Nothing is signed in the background, where a key's prompt would come out of the blue. */
  private async signIfWanted(subject: string, parent: string | undefined): Promise<void> {
    if (!this.access.isAttended) return;
    if ((await this.text('config', '--type=bool', '--default=false', 'commit.gpgSign')) !== 'true') return;
    const args = ['commit-tree', '-S', '-m', subject, ...(parent ? ['-p', parent] : []), `${OUTGOING}^{tree}`];
    const signed = await this.git(args, { mayPrompt: true }).catch((cause) => {
      this.access.signal.throwIfAborted();
      throw new Error(
        `Nothing was pushed: commit.gpgSign is set, and the commit could not be signed. ${messageOf(cause)}`,
      );
    });
    await this.text('update-ref', OUTGOING, signed.toString().trim());
  }

  /** A git that was killed leaves its lock, which would stop every later one, and its half of a download. */
  private clearLeftovers(): void {
    for (const folder of ['refs/harness-hub', 'objects/pack'].map((name) => join(this.folder, name))) {
      const leftovers = namesIn(folder).filter((name) => /^tmp_|\.lock$/.test(name));
      for (const name of leftovers) rmSync(join(folder, name), { force: true });
    }
  }

  private async entries(args: readonly string[], mostBytes: number): Promise<TreeEntry[]> {
    const output = await this.git(['ls-tree', '-z', '--long', ...args], { mostBytes });
    return [...output.toString().matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)].map(
      ([, mode = '', id = '', bytes, path = '']) => ({ mode, id, bytes: Number(bytes) || 0, path }),
    );
  }

  private async text(...args: string[]): Promise<string> {
    return (await this.git(args)).toString().trim();
  }

  private git(args: readonly string[], options?: Parameters<typeof runGit>[2]): Promise<Buffer> {
    return runGit([`--git-dir=${this.folder}`, ...args], this.access, options);
  }
}

export function isFile({ mode }: TreeEntry): boolean {
  return mode.startsWith('100');
}

export function isFolder({ mode }: TreeEntry): boolean {
  return mode === '040000';
}

function authorshipIn(line: string): Authorship {
  const [, seconds = '0', name = ''] = /^(\d{1,11}) (.*)$/s.exec(line) ?? [];
  return { author: clip(oneLine(name), LONGEST_AUTHOR) || 'unknown', time: new Date(+seconds * 1000).toISOString() };
}
