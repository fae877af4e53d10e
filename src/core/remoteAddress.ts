import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const REMOTE_SECTION = /^\s*\[remote\s+"([^"\n]*)"\]((?:(?!^\s*\[)[\s\S])*)/gim;
const URL_LINE = /^\s*url\s*=\s*(?:"([^"\n]*)"|([^\s#;]+))/im;
const WITH_SCHEME = /^[a-z][a-z\d+.-]*:\/\/(?:.*@)?([^/@]*)(.*)$/i;
/** As in `git@host:path`. One letter before the colon is a Windows drive. */
const SCP_LIKE = /^(?:[^/]*@)?([^/\\:]{2,}):(.*)$/;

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
  return remote && normalizedAddress(remote.url);
}

/** One spelling for a repository, whether it is reached by ssh or https. Undefined for a folder on this machine. */
export function normalizedAddress(url: string): string | undefined {
  const parts = partsOf(url);
  if (!parts?.host) return undefined;
  const path = parts.path.replace(/\?.*/, '').split('/').filter(Boolean).join('/');
  return `${parts.host.replace(/:\d*$/, '')}/${path}`
    .toLowerCase()
    .replace(/\.git$/, '')
    .replace(/^(?:www|ssh|altssh)\./, '')
    .replace(/^dev\.azure\.com\/v3\//, 'dev.azure.com/')
    .replace(/\/(?:_git|scm)\//, '/');
}

export function partsOf(url: string): { host: string; path: string } | undefined {
  const [, host, path = ''] = WITH_SCHEME.exec(url) ?? SCP_LIKE.exec(url) ?? [];
  return host === undefined ? undefined : { host, path };
}
