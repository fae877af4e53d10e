import { isAbsolute, resolve } from 'node:path';
import { normalizedAddress, partsOf } from '../core/remoteAddress';

/** The address to hand to git. Throws for one that git could take for an option or a command. */
export function checkedUrl(typed: string, folder: string): string {
  const url = typed.trim();
  if (!url || /\p{Cc}/u.test(url)) throw new Error('The address is empty, or has a control character.');
  if (url.startsWith('-') || partsOf(url)?.host.startsWith('-'))
    throw new Error('An address or its host cannot start with a dash.');
  if (/^(?:ext|fd)::/i.test(url)) throw new Error('An ext:: or fd:: address runs a command, so it is refused.');
  return partsOf(url) || isAbsolute(url) ? url : resolve(folder, url);
}

/** Any text, with the credentials and queries of its addresses left out. An ssh user's name is no secret, and stays. */
export function withoutCredentials(text: string): string {
  return text.replace(
    /\b([a-z][a-z\d+.-]{0,20}:\/\/)(\S*@)?([^\s?']*)(?:\?[^\s']*)?/gi,
    (_, scheme: string, user = '', rest: string) =>
      scheme + (/ssh/i.test(scheme) && !user.includes(':') ? user : '') + rest,
  );
}

/** Tells joined remotes apart. Two ports of one host may be two servers. */
export function identityOf(url: string): string {
  const port = /:\d+$/.exec(partsOf(url)?.host ?? '')?.[0] ?? '';
  return (normalizedAddress(url) ?? url.replace(/^file:\/\//, '').replace(/[\\/]+$/, '')) + port;
}
