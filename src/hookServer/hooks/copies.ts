import { readFileSync, statSync } from 'node:fs';
import { emptyManifest, type Manifest, manifestFileOf, parseManifest } from '../../connectors/planning/manifest';
import type { HubEvent } from '../../core/events';
import type { Machine } from '../../core/machine';
import { projectOf, realPath } from '../../core/project';
import { setNewest } from '../../core/setNewest';
import type { HookSource } from './hook';

const REMEMBERED_CLAIMS = 5000;

/**
 * One event can reach us through several hooks: the harness's own, a project's, and another harness's that it also
 * runs. Only one of them counts, for storing and injecting. All are guarded.
 */
export class Copies {
  private readonly manifestFile: string;
  private manifestVersion: string | undefined;
  private manifest: Manifest = emptyManifest();
  /** Which hook counts, by session and kind of event. The oldest use comes first. */
  private readonly claims = new Map<string, string>();

  constructor(machine: Machine) {
    this.manifestFile = manifestFileOf(machine, realPath(machine.home));
  }

  /** `unwanted`: the user has not connected this harness, or has uninstalled it. */
  standingOf(source: HookSource, event: HubEvent): 'counts' | 'copy' | 'unwanted' {
    const isCopy = source.isBorrowed || source.isProject;
    const connections = this.currentManifest().connections[event.harness];
    if (connections?.length) return isCopy ? 'copy' : 'counts';
    const wasUninstalled = connections !== undefined;
    if (wasUninstalled && source.isBorrowed) return 'unwanted';
    if (source.isProject && !this.hasConsent(event)) return 'unwanted';
    // Where the manifest does not decide, the first hook that is heard counts for the rest of the session.
    const key = `${event.harness}\0${event.session}\0${event.kind}`;
    const name = `${source.label} ${source.isProject}`;
    const claimant = this.claims.get(key) ?? name;
    setNewest(this.claims, key, claimant, REMEMBERED_CLAIMS);
    return claimant === name ? 'counts' : 'copy';
  }

  /** A project's hook may have come with a clone, and the launchers with the extension, unasked. */
  private hasConsent({ harness, cwd }: HubEvent): boolean {
    const { connections, projectConnections } = this.manifest;
    const wasUninstalled = connections[harness]?.length === 0;
    if (!wasUninstalled && Object.values(connections).some(({ length }) => length > 0)) return true;
    const project = projectOf(cwd);
    return projectConnections.some(({ key }) => key === project.key);
  }

  private currentManifest(): Manifest {
    const stats = statSync(this.manifestFile, { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.ctimeMs}`;
    if (version !== this.manifestVersion) {
      this.manifest = (stats && parseManifest(readFileSync(this.manifestFile, 'utf8'))) ?? emptyManifest();
      this.manifestVersion = version;
    }
    return this.manifest;
  }
}
