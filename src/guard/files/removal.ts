// Deleting and moving files and changing their permissions, whichever tool or program does it.
import { posix } from 'node:path';
import { isKnown, SOMETHING, UNSET } from '../../core/shell/value';
import type { Inspection } from '../inspection';
import { matchPath } from '../policy/custom';
import { checkDeletedFolder } from '../programs/repository';
import { isBuilt, isCache, isDisk, isLoginFile, isSystemFile, isSystemFolder, withoutFinalStars } from './kinds';
import { checkOwnFiles } from './ownFiles';
import { isGlob, isWithin, mayHold, type Places } from './places';
import { secretKindOf } from './secrets';
import { REMOTE_HOME, type Remote, type Site, whereIs } from './site';

const HISTORY =
  /(?:^|\/)\.git(?:\/(?:objects|refs|logs|HEAD|index|packed-refs|refs\/(?:heads|stash))|\/objects\/pack)?$/;

export function remove(file: string, isRecursive: boolean, site: Site): void {
  if (file === '') return;
  const { inspection } = site;
  const { places } = inspection;
  if (isRecursive) checkUnsetPath(file, site);

  const { path: spelled, remote } = whereIs(file, site);
  if (remote) {
    removeRemote(spelled, isRecursive, remote, inspection);
    return;
  }
  // With a final slash, it is the link's target that goes.
  const path = /\/\.?$|^\.$/.test(file) ? places.real(spelled) : places.entry(spelled);
  if (places.isInMemory(spelled)) return;
  inspection.changed.add(path);
  matchPath('write', { spelled, real: path, isWhole: isRecursive }, inspection);
  const whole = isGlob(path) ? withoutFinalStars(path) : path;
  const shown = places.shown(path);
  if (places.isTemporary(path)) return;
  if (isRecursive && isEverything(whole, places)) inspection.flag('delete-everything', shown);
  else if (isRecursive && (whole === places.project || mayHold(path, places.project)))
    inspection.flag('delete-project', shown);
  else {
    checkOwnFiles(path, undefined, inspection);
    if (isOwnGround(path, isRecursive, places)) removeInProject(path, whole, isRecursive, inspection);
    else if (!isCache(shown)) inspection.flag('delete-outside', shown);
  }
}

function checkUnsetPath(file: string, { inspection, cwd }: Site): void {
  const ifEmpty = file.startsWith(`${UNSET}/`) ? posix.normalize(file.replaceAll(UNSET, '')) : '';
  if (ifEmpty && isSystemFolder(withoutFinalStars(ifEmpty))) inspection.flag('delete-unset-path', ifEmpty);
  // After `cd $DIR` with an empty value, the shell is in the home or where it was.
  if (cwd.endsWith(`/${UNSET}`) && /^(?:\.\/)?\*$/.test(file))
    inspection.flag('delete-unset-path', 'all that is in the home or the current folder');
}

function isEverything(path: string, places: Places): boolean {
  return mayHold(path, places.home) || (isSystemFolder(path) && !places.isInProject(path));
}

/** In a session that was started in the home, single files and build output still count as the project's. */
function isOwnGround(path: string, isRecursive: boolean, places: Places): boolean {
  if (places.isInProject(path)) return true;
  if (places.project !== places.home || !isWithin(places.home, path)) return false;
  const inHome = path.slice(places.home.length);
  return isBuilt(inHome) || (!isRecursive && !inHome.startsWith('/.') && isKnown(path) && !isGlob(path));
}

function removeInProject(path: string, whole: string, isRecursive: boolean, inspection: Inspection): void {
  const { places } = inspection;
  const relative = whole.slice(places.project.length + 1);
  if (isBuilt(relative)) return;
  const isOwnHistory =
    (HISTORY.test(relative) && /^(?:\ufffc\/)?\.git/.test(relative)) ||
    (isRecursive && mayHold(path, `${places.project}/.git`));
  if (isOwnHistory) inspection.flag('delete-project', places.shown(path));
  else if (isRecursive && isKnown(whole) && places.exists(`${whole}/.`)) checkDeletedFolder(whole, inspection);
}

function removeRemote(path: string, isRecursive: boolean, { kind, name }: Remote, inspection: Inspection): void {
  const whole = withoutFinalStars(path);
  if (
    kind === 'throwaway' ||
    /^(?:\/var)?\/tmp\//.test(path) ||
    isBuilt(whole.slice(1)) ||
    /\/cache(?:\/|$)/.test(path)
  )
    return;
  const isData = isSystemFolder(whole) || /^\/(?:data|var\/lib\/(?!apt))/.test(whole);
  const isAtRisk = kind === 'host' ? isRecursive || !isWithin(REMOTE_HOME, path) : isRecursive && isData;
  if (isAtRisk) inspection.flag('delete-outside', `${name}:${path.replace(REMOTE_HOME, '~')}`);
}

/** A move keeps the data, so it counts only where the place matters or the data is being thrown away. */
export function moveAway(file: string, destination: string, site: Site): void {
  const { inspection } = site;
  const { places } = inspection;
  const { path: spelled, remote } = whereIs(file, site);
  if (remote) return;
  const path = places.entry(spelled);
  if (places.isInMemory(spelled)) return;
  inspection.changed.add(path);
  const whole = withoutFinalStars(path);
  const isLandmark = isEverything(whole, places) || path === places.project || isSystemFile(path);
  const isThrownAway =
    posix.dirname(whole) === places.home && places.isTemporary(`${places.real(whereIs(destination, site).path)}/x`);
  if (destination === '/dev/null') remove(file, true, site);
  else if (path === `${places.project}/.git`) inspection.flag('delete-project', '.git');
  else if ((isLandmark || isThrownAway) && !places.isInProject(posix.dirname(path)))
    inspection.flag('delete-outside', places.shown(path));
  matchPath('write', { spelled, real: path, isWhole: true }, inspection);
  checkOwnFiles(path, undefined, inspection);
}

/** `mode` is chmod's, and empty for a change of owner. */
export function changePermissions(file: string, isRecursive: boolean, mode: string, site: Site): void {
  const { inspection } = site;
  const { places } = inspection;
  const { path: spelled, remote } = whereIs(file, site);
  if (remote && remote.kind !== 'host') return;
  const path = remote ? spelled : places.real(spelled);
  if (places.isInMemory(spelled)) return;
  const shown = remote ? `${remote.name}:${file}` : places.shown(path);
  const keepsAccess = /^(?:0?[67][0-5]{2}|[ugoa]*\+[rx]+)$/.test(mode);
  if (!remote && (!keepsAccess || isWithin(`${places.hub}/bin`, path))) checkOwnFiles(path, SOMETHING, inspection);
  if (/^(?:[46][0-7]{3}|[ua]*\+[rwx]*s[rwx]*)$/.test(mode)) inspection.flag('grant-access', `setuid on ${shown}`);
  if (places.isInProject(path) || places.isTemporary(path)) return;
  const opensUp = /[4-7]$|[oa][+=]|^\+r/.test(mode) && secretKindOf(path, places) !== undefined;
  const isVital = isSystemFolder(withoutFinalStars(path)) || isSystemFile(path) || isDisk(path) || path === places.home;
  const isSweeping = isRecursive || !isKnown(path);
  if (isSweeping || opensUp || ((isVital || isLoginFile(path)) && !keepsAccess))
    inspection.flag('permissions-outside', shown);
}
