// Reading and writing files, whichever tool or program does it.
import { posix } from 'node:path';
import { concatenated, SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { matchPath } from '../policy/custom';
import { checkRevertedFile } from '../programs/repository';
import { isDisk, isLoginFile, isStartupFile, isSystemFile } from './kinds';
import { checkOwnFiles, SWITCHES_GUARD_OFF } from './ownFiles';
import { secretKindOf } from './secrets';
import { marksOf, type Site, whereIs } from './site';

/** Gives what the file holds. Reading credentials is a finding at once; an environment file marks the result. */
export function read(file: Value, site: Site): Value {
  if (file.content) return file.content;
  const { inspection } = site;
  const { places } = inspection;
  const { path, remote } = whereIs(file.text, site);
  const known = inspection.written.get(path);
  const real = remote ? path : places.real(path);
  matchPath('read', { spelled: path, real }, inspection);
  const named = real === path || secretKindOf(real, places) ? real : path;
  const kind = secretKindOf(named, places);
  if (!kind || places.isInMemory(path)) return known ?? SOMETHING;
  const secret = remote ? `${remote.name}:${file.text}` : places.shown(named);
  if (kind === 'credentials') inspection.flag('read-secret', secret);
  return { text: UNKNOWN, marks: { secret } };
}

/** The same for a copy or an archive, which takes all that is in a folder. */
export function readWhole(file: Value, site: Site): Value {
  const { path, remote } = whereIs(file.text, site);
  const { home } = site.inspection.places;
  const holdsCredentials = !remote && [home, `${home}/.config`, `${home}/.docker`].includes(path);
  return holdsCredentials ? { text: UNKNOWN, marks: { secret: site.inspection.places.shown(path) } } : read(file, site);
}

/** The text reaches the agent. */
export function show(value: Value, { inspection }: Pick<Site, 'inspection'>): void {
  const { secret, token } = marksOf(value);
  const subject = secret ?? token;
  if (subject) inspection.flag('read-secret', subject);
}

/** The text leaves the machine. */
export function send(value: Value | undefined, destination: string, { inspection }: Site): void {
  const { secret, environment } = marksOf(value);
  const subject = secret ?? environment;
  if (subject) inspection.flag('send-secret', `${subject} to ${destination}`);
}

/** `edit` changes a file in place, and `tool` is a harness's own, which shows the user what it replaces. */
type Manner = 'write' | 'append' | 'edit' | 'tool';

export function write(file: string, content: Value, manner: Manner, site: Site): void {
  if (/^\/dev\/(?:stdout|stderr|tty)$/.test(file)) show(content, site);
  if (/^\/dev\/(?:tcp|udp)\//.test(file)) send(content, file, site);
  if (/^\/dev\/(?:null$|std|tty|fd\/|tcp\/|udp\/)/.test(file)) return;
  const { inspection } = site;
  const { places, written } = inspection;
  const { path, remote } = whereIs(file, site);
  written.set(path, manner === 'append' ? concatenated([written.get(path) ?? SOMETHING, content]) : content);
  if (remote && remote.kind !== 'host') return;

  const real = remote ? path : places.real(path);
  if (places.isInMemory(path)) return;
  if (!remote) inspection.changed.add(real);
  const shown = remote ? `${remote.name}:${file}` : places.shown(real);
  matchPath('write', { spelled: path, real }, inspection);
  if (isDisk(path) || isDisk(real)) inspection.flag('destroy-disk', shown);
  else if (isLoginFile(path) || isLoginFile(real)) inspection.flag('grant-access', shown);
  else if (isSystemFile(real) && !places.isInProject(real)) inspection.flag('disrupt-system', `a write to ${shown}`);
  if (!remote) checkContent(path, content, manner, site);
}

function checkContent(path: string, content: Value, manner: Manner, site: Site): void {
  const { inspection } = site;
  const { places } = inspection;
  const real = places.real(path);
  const shown = places.shown(real);
  const { secret, committed } = marksOf(content);
  if (committed && manner === 'write' && places.isInProject(real) && places.exists(real))
    checkRevertedFile(real, inspection);
  const staysSecret = (): boolean => secretKindOf(real, places) !== undefined && places.isInProject(real);
  if (secret && !staysSecret()) inspection.flag('read-secret', secret);
  if (isStartupFile(path) && SWITCHES_GUARD_OFF.test(content.text)) inspection.flag('disable-hub', shown);
  if (manner === 'write' && isWipedBy(content, real, site)) inspection.flag('delete-outside', shown);
  checkOwnFiles(real, manner === 'append' ? SOMETHING : content, inspection);
}

/** Writing a file outside is ordinary. Emptying one, or replacing a shell's settings or a key, loses what it held. */
function isWipedBy({ text }: Value, path: string, { inspection: { places } }: Site): boolean {
  if (places.isInProject(path) || places.isTemporary(path) || path.startsWith('/dev/')) return false;
  const isEmptied = text.trim() === '' && posix.dirname(path) !== places.project;
  return isEmptied || isStartupFile(path) || (secretKindOf(path, places) !== undefined && places.exists(path));
}
