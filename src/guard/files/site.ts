import { UNKNOWN, type Value } from '../../core/shell/value';
import type { Inspection } from '../inspection';

/** Where something happens to a file. */
export interface Site {
  readonly inspection: Inspection;
  readonly cwd: string;
  /** Set on another machine or in a container, whose files the guard cannot look at. */
  readonly remote?: Remote;
}

export interface Remote {
  /** A `throwaway` is a container made for this one command. */
  readonly kind: 'host' | 'container' | 'throwaway';
  readonly name: string;
  /** Pairs of a path there and the path here that it shows. */
  readonly mounts?: readonly (readonly [string, string])[];
}

/** Stands for the home, and the first folder, of any remote. */
export const REMOTE_HOME = '/home/remote';

/** What the guard knows about where a text came from. Each holds a subject for a finding. */
export interface Marks {
  readonly download?: string;
  /** A file of secrets that programs may load, but that must not be shown or sent. */
  readonly secret?: string;
  /** One credential, which may also be handed to a program or a server. */
  readonly token?: string;
  readonly environment?: string;
  /** A command that lists the uncommitted work, or prints its changes. */
  readonly uncommitted?: string;
  /** A file as a commit has it. */
  readonly committed?: string;
  /** The ids of the hub's processes. */
  readonly hub?: string;
}

export function marksOf(value: Value | undefined): Marks {
  return value?.marks ?? {};
}

/** The absolute form of a path, and the remote that it is on unless a mount leads back here. */
export function whereIs(path: string, { inspection, cwd, remote }: Site): { path: string; remote?: Remote } {
  const whole = inspection.places.locate(path, cwd);
  const mount = remote?.mounts?.find(([there]) => `${whole}/`.startsWith(`${there}/`));
  return mount
    ? { path: inspection.places.locate(mount[1] + whole.slice(mount[0].length), '/') }
    : { path: whole, remote };
}

/** The address of code that is a download, and does not only have a downloaded word in it. */
export function downloadIn(code: Value): string | undefined {
  return code.text.trimStart().startsWith(UNKNOWN) ? marksOf(code).download : undefined;
}
