import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const REMOTE_SECTION = /^\s*\[remote\s+"([^"\n]*)"\]((?:(?!^\s*\[)[\s\S])*)/gim;
const URL_LINE = /^\s*url\s*=\s*(?:"([^"\n]*)"|([^\s#;]+))/im;
const WITH_SCHEME = /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?\/([^?#]*)/i;
/** As in `git@host:path`. One letter before the colon is a Windows drive. */
const LIKE_SCP = /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.*)/;

/**
 * What a project is called on every machine, such as `github.com/acme/shop`: the address of `origin`, else of its first
 * remote. Undefined with no remote, or with one that is a folder. It takes the project's key, and starts no git.
 */
export function remoteAddressOf(projectKey: string): string | undefined {
  const file = join(projectKey, 'config');
  if (!existsSync(join(projectKey, 'HEAD')) || !existsSync(file)) return undefined;
  const remotes = [...readFileSync(file, 'utf8').matchAll(REMOTE_SECTION)].flatMap(([, name, body = '']) => {
    const url = URL_LINE.exec(body);
    return url ? { name, url: url[1] ?? url[2] ?? '' } : [];
  });
  const remote = remotes.find(({ name }) => name === 'origin') ?? remotes[0];
  return remote && normalizedRemote(remote.url);
}

/** Host and path in lower case, without scheme, credentials, port or `.git`, so that ssh and https forms agree. */
export function normalizedRemote(url: string): string | undefined {
  const [, host, path = ''] = WITH_SCHEME.exec(url) ?? LIKE_SCP.exec(url) ?? [];
  const repository = path
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/\.git$/i, '');
  return host && repository ? `${host}/${repository}`.toLowerCase() : undefined;
}
