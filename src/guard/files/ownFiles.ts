// The files that keep the guard running.
import { posix } from 'node:path';
import type { FileEdit } from '../../core/hookFiles';
import { isKnown, UNKNOWN, type Value } from '../../core/shell/value';
import type { Inspection } from '../inspection';
import { PROJECT_FILE } from '../policy/projectFile';
import { isWithin, mayBeIn, mayHold, type Places } from './places';

export const SWITCHES_GUARD_OFF = /HARNESS_HUB_DISABLE\W{1,9}[\w, ]{0,60}guard/i;
export const HUB_SOCKET = /[\\/]run[\\/]hub\.sock|\/tmp\/harness-hub-\d+\/|pipe[\\/]harness-hub-/;
/** In the hub's folder. The second stands in for the project of a call that came over HTTP. */
const OPEN_TO_AGENTS = ['skills', 'own-skills', 'gateway/no-project'];

const CONFIG_FORMAT = /\.(?:json[c5]?|toml|ya?ml)$/;

/** A file of the project that configures no harness, even if the project is a harness's folder or linked dotfiles. */
export function isOrdinary(path: string, places: Places): boolean {
  return places.isInProject(path) && !path.includes('/.') && !CONFIG_FORMAT.test(path);
}

/** Judges a change to a real path. With no `content`, it is removed with all that is in it. */
export function checkOwnFiles(path: string, content: Value | undefined, inspection: Inspection): void {
  const { places } = inspection;
  if (isOrdinary(path, places)) return;
  // What `find -name` picks can be at any depth, and so in the place of any file of that name.
  const [above = '', name] = path.split(`/${UNKNOWN}/`);
  const touches = (file: string): boolean => {
    if (name !== undefined) return mayHold(above, file) && mayHold(name, posix.basename(file));
    return content ? mayHold(path, file) && mayBeIn(file, path) : mayHold(path, file);
  };
  const shown = places.shown(path);
  const policy = `${places.project}/${PROJECT_FILE}`;
  const isInHub = mayBeIn(places.hub, path) && !OPEN_TO_AGENTS.some((name) => mayBeIn(`${places.hub}/${name}`, path));
  const isExtension = /\/extensions\/harness-hub\./.test(path);
  // A project can lie below either folder, as a worktree does.
  const isOwnWork =
    places.isInProject(path) && !isWithin(places.project, places.hub) && !path.includes('/.', places.project.length);
  if (
    ((isInHub || isExtension) && !isOwnWork) ||
    touches(places.hub) ||
    (touches(policy) && places.exists(policy)) ||
    path === policy
  ) {
    inspection.flag('disable-hub', shown);
    return;
  }
  if (places.isTemporary(path)) return;
  const edit = editOf(content, inspection.source);
  const isHarmed = inspection.hookFiles.around(places.native(places.project)).some((file) => {
    const spelled = places.locate(file.path, '/');
    return (touches(spelled) || touches(places.real(spelled))) && file.isHarmedBy(edit);
  });
  if (isHarmed) inspection.flag('disable-hooks', shown);
}

function editOf(content: Value | undefined, source: string): FileEdit {
  if (!content) return { kind: 'removal' };
  return isKnown(content.text)
    ? { kind: 'content', text: content.text }
    : { kind: 'unknown', hint: source + content.text };
}
