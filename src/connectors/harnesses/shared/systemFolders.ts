import { pathsOf } from '../../../core/machine';
import type { Host } from '../../site';

/** For the `movedBy` of a harness that lives in the folders below. */
export const SYSTEM_FOLDER_VARIABLES = ['XDG_CONFIG_HOME', 'APPDATA', 'LOCALAPPDATA'];

/** A path below `~/.config`, which some harnesses use on every platform. */
export function inXdgConfig(host: Host, ...names: string[]): string {
  return pathsOf(host).join(host.moved.XDG_CONFIG_HOME ?? host.inHome('.config'), ...names);
}

/** A path below the folder where the platform's desktop applications keep their settings. */
export function inAppData(host: Host, ...names: string[]): string {
  if (host.platform === 'darwin') return host.inHome('Library', 'Application Support', ...names);
  if (host.platform !== 'win32') return inXdgConfig(host, ...names);
  return pathsOf(host).join(host.moved.APPDATA ?? host.inHome('AppData', 'Roaming'), ...names);
}

/** Windows only. */
export function inLocalAppData(host: Host, ...names: string[]): string {
  return pathsOf(host).join(host.moved.LOCALAPPDATA ?? host.inHome('AppData', 'Local'), ...names);
}
