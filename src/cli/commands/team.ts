import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { type AssetKind, type PublishPreview, type TeamAsset, type TeamStatus, teamFile } from '../../core/team';
import { age, oneLine, plural, printable } from '../../core/text/text';
import type { Requester } from '../../hookServer/calls/teamApi';
import { thisCaller, thisHub } from '../thisHub';

interface Output {
  readonly json?: boolean;
}

type AssetOptions = Output & { readonly remote?: string; readonly kind?: AssetKind };
type Report = TeamStatus & { readonly notices?: readonly string[] };

const VERSION_SHOWN = 12;

export async function join(
  url: string,
  { trust, own, json }: Output & { trust?: boolean; own?: boolean },
): Promise<void> {
  print(await thisHub().call('teamJoin', { ...request(), url, trust, own }), json);
}

/** With no remote joined it starts no hub. */
export async function status({ json }: Output): Promise<void> {
  const isJoined = existsSync(teamFile(hubPaths(thisMachine())));
  print(isJoined ? await thisHub().call('teamStatus', {}) : { remotes: [], assets: [] }, json);
}

export async function pull(remote: string | undefined, { json }: Output): Promise<void> {
  const report = await thisHub().call('teamPull', { ...request(), remote });
  print(report, json);
  const failed = report.remotes.find(({ name, url, failure }) => failure && [name, url, undefined].includes(remote));
  if (failed) throw new Error(`${failed.name} could not be pulled. ${failed.failure}`);
}

/** With no terminal to ask on, running the command is the consent. */
export async function publish(target: string, options: AssetOptions & { dryRun?: boolean }): Promise<void> {
  const { json, dryRun = false, kind, remote } = options;
  const isNote = /^[^\\/]+$/.test(target) && !existsSync(target);
  const params = { ...request(), remote, what: isNote ? { note: target } : { path: resolve(target), kind } };
  const preview = await thisHub().call('teamPreview', params);
  const { secrets, fingerprint } = preview;
  if (!json) console.log(previewText(preview, dryRun));
  if (dryRun || secrets.length > 0) {
    if (json) console.log(JSON.stringify({ ...preview, published: false }));
    const places = secrets.map(({ path, line }) => `${path}:${line}`).join(', ');
    if (places) throw new Error(`Nothing was published. Take out what looks like a secret at ${places}.`);
    return;
  }
  if (!json && isatty(0) && isatty(1) && !(await confirm('Publish? [y/N] '))) throw new Error('Nothing was published.');
  const { changed, notices } = await thisHub().call('teamPublish', { ...params, fingerprint });
  if (json) console.log(JSON.stringify({ ...preview, published: true, changed, notices }));
  else console.log([changed ? 'Published.' : 'The remote has this already.', ...notices.map(oneLine)].join('\n'));
}

export async function diff(name: string, { json, kind, remote }: AssetOptions): Promise<void> {
  const found = await thisHub().call('teamDiff', { ...request(), name, kind, remote });
  const heading = `${found.kind} ${found.name}: ${found.change} by ${found.author}, version ${found.version.slice(0, VERSION_SHOWN)}`;
  console.log(json ? JSON.stringify(found) : printable(`${heading}\n${found.patch}`).trimEnd());
}

export async function decide(
  method: 'teamAccept' | 'teamReject' | 'teamRollback',
  name: string,
  { json, kind, remote, reviewed }: AssetOptions & { reviewed?: string },
): Promise<void> {
  print(await thisHub().call(method, { ...request(), name, kind, remote, version: reviewed }), json);
}

export async function trust(remote: string | undefined, { json, off }: Output & { off?: boolean }): Promise<void> {
  print(await thisHub().call('teamTrust', { ...request(), remote, trusted: !off }), json);
}

export async function leave(remote: string | undefined, { json }: Output): Promise<void> {
  print(await thisHub().call('teamLeave', { ...request(), remote }), json);
}

function request(): Requester {
  return { caller: thisCaller(), env: process.env };
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return /^y/i.test(await terminal.question(question).finally(() => terminal.close()));
}

function print(report: Report, json: boolean | undefined): void {
  const { remotes, assets, notices = [] } = report;
  const lines = remotes.flatMap(({ name, url, trusted, own, pulled, failure, refusedNotes }) => [
    [`${name} (${url})`, trusted && 'trusted', own && 'your own', pulled && `pulled ${age(pulled)}`]
      .filter(Boolean)
      .join(', '),
    ...(failure ? [`  The last pull failed. ${failure}`] : []),
    ...assets.filter(({ remote }) => remote === name).map(assetLine),
    ...refusedNotes.map(({ path, reason }) => `  note ${path}: refused: ${reason}`),
  ]);
  if (remotes.length === 0) lines.push('No remote is joined.');
  if (assets.some(({ pending }) => pending)) lines.push('Read one with `team diff <name>`, then `team accept <name>`.');
  console.log(json ? JSON.stringify(report) : printable([...lines, ...notices.map(oneLine)].join('\n')));
}

function assetLine({ kind, name, installed, pending, rejected, refused }: TeamAsset): string {
  const facts = [
    installed && `installed, by ${installed.author}`,
    pending && `waits for review: ${pending.change} by ${pending.author} ${age(pending.time)}`,
    rejected && `not taken: ${rejected.change} by ${rejected.author}`,
    refused && `refused: ${refused}`,
  ];
  return `  ${kind} ${name}: ${facts.filter(Boolean).join('; ')}`;
}

function previewText(preview: PublishPreview, withText: boolean): string {
  const { kind, name, url, replaces, files, leftOut, secrets } = preview;
  const quoted = (text = ''): string[] =>
    withText || kind === 'note' ? [text.trimEnd().replace(/^/gm, '    | ')] : [];
  const lines = [
    `The ${kind} ${name} goes to ${url}${replaces ? `, in place of the one by ${replaces}` : ''}:`,
    ...files.flatMap(({ path, bytes, text }) => [`  ${path} (${plural(bytes, 'byte')})`, ...quoted(text)]),
    ...leftOut.map(({ path, reason }) => oneLine(`Left out: ${path} (${reason})`)),
    ...secrets.map(({ path, line, excerpt }) => `Secret: ${path}:${line}: ${excerpt}`),
  ];
  return printable(lines.join('\n'));
}
