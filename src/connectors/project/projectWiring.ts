import { join, relative, sep } from 'node:path';
import { OWNER_MARK } from '../../core/product';
import { isInside, projectOf } from '../../core/project';
import { ConfigError, orConfigError } from '../configError';
import type { Harness } from '../harness';
import { type Part, pathOf } from '../parts';
import type { Draft } from '../planning/draft';
import type { ProjectConnection } from '../planning/manifest';
import { reconcile } from '../planning/reconcile';
import type { ProjectStatus } from '../report';
import { allSitesOf, projectSite } from '../site';
import { entriesAmong } from '../status/entries';
import { setExcluded, trackedAmong } from './git';

/** One harness's entries in one project's own config. */
export class ProjectWiring {
  private readonly root: string;
  private readonly key: string;

  constructor(
    private readonly draft: Draft,
    private readonly harness: Harness,
    folder: string,
  ) {
    ({ root: this.root, key: this.key } = projectOf(folder));
  }

  connect(isLocal: boolean): void {
    const { draft, harness, root, key } = this;
    const parts = this.parts(isLocal);
    if (parts.length === 0) {
      throw new ConfigError(root, 1, `${harness.name} reads no hooks from a project. Connect it without --project.`);
    }
    for (const path of parts.map(pathOf)) {
      const obstacle = this.obstacleAt(path);
      if (obstacle) throw new ConfigError(path, 1, obstacle);
    }
    const former = this.possibleParts();
    if (isLocal) this.refuseTracked([...parts, ...former.filter((part) => this.holdsOurs(part))]);
    this.change({ harness: harness.id, root, key, isLocal, parts }, former);
    for (const part of parts) draft.makeOrdinary(pathOf(part));
  }

  /** With `onlyLocal`, what git tracks stays. */
  uninstall(onlyLocal: boolean): void {
    const parts = this.possibleParts();
    const tracked = onlyLocal ? this.tracked(parts) : [];
    this.change(
      undefined,
      parts.filter((part) => !tracked.includes(part)),
    );
  }

  /** Undefined when the project has no entries. They may also have come with a clone. */
  status(): ProjectStatus | undefined {
    const about = { id: this.harness.id, name: this.harness.name, local: this.connection?.isLocal ?? false };
    const entries = orConfigError(() =>
      entriesAmong(
        this.draft,
        this.possibleParts().filter((part) => this.holdsOurs(part)),
      ),
    );
    if (!(entries instanceof ConfigError)) return entries.length > 0 ? { ...about, entries } : undefined;
    return { ...about, entries: [], error: entries.fault };
  }

  private forget(): void {
    const { connection, draft } = this;
    draft.manifest.projectConnections = draft.manifest.projectConnections.filter((each) => each !== connection);
  }

  private get connection(): ProjectConnection | undefined {
    const { projectConnections } = this.draft.manifest;
    return projectConnections.find(({ harness, root }) => harness === this.harness.id && root === this.root);
  }

  private change(wanted: ProjectConnection | undefined, former: readonly Part[]): void {
    const { draft, connection } = this;
    if (JSON.stringify(wanted) !== JSON.stringify(connection)) {
      this.forget();
      if (wanted) draft.manifest.projectConnections = [...draft.manifest.projectConnections, wanted];
    }
    reconcile(draft, this.harness, wanted?.parts ?? [], former);
    if (this.key === this.root) return;

    // Worktrees share one list of excluded files.
    const needed = draft.manifest.projectConnections
      .filter(({ key, isLocal }) => isLocal && key === this.key)
      .flatMap(({ root, parts }) => parts.map((part) => this.nameOf(part, root)));
    for (const name of [...former, ...(wanted?.parts ?? [])].map((part) => this.nameOf(part))) {
      setExcluded(draft, this.key, name, needed.includes(name));
    }
  }

  private parts(isLocal: boolean): Part[] {
    return this.harness.wiring.projectParts?.(projectSite(this.draft, this.harness, this.root, isLocal)) ?? [];
  }

  /** Where entries of ours may be, as far as we may go there. */
  private possibleParts(): Part[] {
    const parts = [...(this.connection?.parts ?? []), ...this.parts(false), ...this.parts(true)];
    return parts.filter((part) => !this.obstacleAt(pathOf(part)));
  }

  private holdsOurs(part: Part): boolean {
    return this.draft.disk.mentions(pathOf(part), OWNER_MARK);
  }

  private obstacleAt(path: string): string | undefined {
    const { draft, harness, root } = this;
    const place = draft.disk.resolve(path);
    // A cloned repository could link its config to any file of the user's.
    if (!isInside(root, place) || isInside(join(root, '.git'), place)) {
      return `This leads through a link to ${place}, which is not one of the project's files.`;
    }
    const usersOwn = orConfigError(() => allSitesOf(draft, harness).flatMap((site) => harness.wiring.parts(site)));
    const isUsers = Array.isArray(usersOwn) && usersOwn.some((part) => draft.disk.resolve(pathOf(part)) === place);
    if (!isUsers && root !== draft.disk.resolve(draft.machine.home)) return undefined;
    return "This is among your own settings for every project, not a project's. Leave out --project.";
  }

  private refuseTracked(parts: readonly Part[]): void {
    const [part] = this.tracked(parts);
    if (!part) return;
    const remedy = 'Leave out --local, or stop tracking it with `git rm --cached`.';
    throw new ConfigError(pathOf(part), 1, `Git tracks this file, so a change to it cannot stay local. ${remedy}`);
  }

  private tracked(parts: readonly Part[]): Part[] {
    if (this.key === this.root || parts.length === 0) return [];
    const names = parts.map((part) => this.nameOf(part));
    const tracked = trackedAmong(this.draft.machine, this.root, names);
    return parts.filter((part) => tracked.includes(this.nameOf(part)));
  }

  /** As git names it. */
  private nameOf(part: Part, root = this.root): string {
    return relative(root, this.draft.disk.resolve(pathOf(part))).replaceAll(sep, '/');
  }
}
