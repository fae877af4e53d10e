import type { Machine } from '../core/machine';
import { ConfigError, orConfigError } from './configError';
import { type FileSystem, realFiles } from './disk/disk';
import type { Harness } from './harness';
import { ProjectInstructions } from './instructions/projectInstructions';
import { pathOf } from './parts';
import { draftConnect, draftRelink, draftUninstall, isDetected } from './planning/connection';
import { draftUninstallEverything } from './planning/everything';
import { type Batch, type Drafting, Planner } from './planning/planner';
import { ProjectWiring } from './project/projectWiring';
import { HARNESSES, harnessWithId } from './registry';
import type { Change, HarnessStatus, InstructionStatus, Plan, ProjectStatus, UserSkill } from './report';
import { type CopyRequest, draftCopy } from './servers/copy';
import { type Inventory, inventoryOf } from './servers/inventory';
import { allSitesOf, type Site, sitesOf } from './site';
import { draftShareSkill, userSkills } from './skills/userSkills';
import { type ForeignHook, foreignHooksOf } from './status/neighbours';
import { connectedAmong, statusOf, stepsLeftFor } from './status/status';

interface SyncOptions {
  readonly overwriteDrift?: boolean;
}

/** Stands for a project's own config in place of the user's. */
export interface ProjectScope {
  readonly folder: string;
  /** Keeps the entries out of git. When uninstalling, leaves what git tracks. */
  readonly local?: boolean;
}

/** The front ends' one way to harnesses' files. Every call reads the disk afresh; a refusal is a ConfigError. */
export class Connectors {
  private readonly planner: Planner;

  constructor(
    machine: Machine,
    files: FileSystem = realFiles,
    private readonly harnesses: readonly Harness[] = HARNESSES,
  ) {
    this.planner = new Planner(machine, files);
  }

  /** Every registered harness. A bad config makes one `unreadable`, and never throws. */
  statuses(): HarnessStatus[] {
    this.planner.turns.letOthersFinish();
    const draft = this.planner.draft();
    return this.harnesses.map((harness) => statusOf(draft, harness));
  }

  /** The ids of the harnesses that are present, without reading their configs. */
  detected(): string[] {
    const draft = this.planner.draft();
    return this.harnesses.filter((harness) => orConfigError(() => isDetected(draft, harness))).map(({ id }) => id);
  }

  /** The ids of those that the user has uninstalled while keeping others. With none kept, setting up starts afresh. */
  leftOut(): string[] {
    const recorded = Object.entries(this.planner.draft().manifest.connections);
    const uninstalled = recorded.flatMap(([id, connections]) => (connections.length === 0 ? id : []));
    return uninstalled.length < recorded.length ? uninstalled : [];
  }

  /** Where a harness keeps its files. */
  sites(id: string): Site[] {
    return sitesOf(this.planner.draft(), this.harness(id));
  }

  /** By harness id: what the user must still do before it runs our hooks. */
  stepsLeft(ids: readonly string[]): Map<string, string[]> {
    const draft = this.planner.draft();
    return new Map(ids.map((id) => [id, stepsLeftFor(draft, this.harness(id))]));
  }

  planConnectEach(ids: readonly string[], project?: ProjectScope): Batch {
    return this.planner.batch('adding', ids, (id) => this.connecting(id, project));
  }

  planUninstallEach(ids: readonly string[], project?: ProjectScope): Batch {
    return this.planner.batch('removing', ids, (id) => this.uninstalling(id, project));
  }

  planConnect(id: string, project?: ProjectScope): Plan {
    return this.planner.plan(this.connecting(id, project));
  }

  /** What harnesses share goes with the last of them, so the plan depends on those that are uninstalled `earlier`. */
  planUninstall(id: string, earlier: readonly string[] = [], project?: ProjectScope): Plan {
    return this.planner.plan((draft) => {
      for (const other of earlier) draft.manifest.connections[other] = [];
      this.uninstalling(id, project)(draft);
    });
  }

  /** Also repairs and updates. */
  connect(id: string, project?: ProjectScope): Plan {
    return this.planner.apply('adding', this.connecting(id, project));
  }

  /** Also removes its copies of AGENTS.md from every synced project. */
  uninstall(id: string, project?: ProjectScope): Plan {
    return this.planner.apply('removing', this.uninstalling(id, project));
  }

  planUninstallEverything(): Plan {
    return this.planner.plan((draft) => draftUninstallEverything(draft, this.harnesses));
  }

  /** From every harness and project, or from none. */
  uninstallEverything(): Plan {
    return this.planner.apply('removing', (draft) => draftUninstallEverything(draft, this.harnesses));
  }

  projectStatuses(folder: string): ProjectStatus[] {
    const draft = this.planner.draft();
    return this.harnesses.flatMap((harness) => new ProjectWiring(draft, harness, folder).status() ?? []);
  }

  userSkills(): UserSkill[] {
    return userSkills(this.planner.draft(), this.harnesses);
  }

  planShareSkill(folder: string): Plan {
    return this.planner.plan((draft) => draftShareSkill(draft, this.harnesses, folder));
  }

  /** Gives a skill of the user's to every harness that is present. Uninstalling leaves what this writes. */
  shareSkill(folder: string): Plan {
    return this.planner.apply('adding', (draft) => draftShareSkill(draft, this.harnesses, folder));
  }

  /** Makes the connected harnesses follow the hub's assets. Returns the plans' notes, and why any harness could not. */
  relink(): string[] {
    const { connections } = this.planner.draft().manifest;
    const notes = this.harnesses
      .filter(({ id }) => connections[id]?.length)
      .flatMap((harness) => {
        const plan = orConfigError(() => this.planner.apply('adding', (draft) => draftRelink(draft, harness)));
        return plan instanceof ConfigError ? plan.message : plan.notes;
      });
    return [...new Set(notes)];
  }

  /** The files, links and roots whose change can alter a status. Some may not exist. */
  watchedPaths(): string[] {
    const draft = this.planner.draft();
    const paths = this.harnesses.flatMap((harness) =>
      allSitesOf(draft, harness).flatMap((site) => {
        const files = orConfigError(() =>
          harness.wiring.parts(site).flatMap((part) => {
            const path = pathOf(part);
            return part.kind === 'skill' ? path : [path, draft.disk.resolve(path)];
          }),
        );
        return [site.root, ...(files instanceof ConfigError ? [files.file] : files)];
      }),
    );
    return [...new Set([draft.manifestFile, draft.paths.skills, ...paths])];
  }

  /** For each connected harness. Empty when the project has neither an AGENTS.md nor a copy of one. */
  instructions(projectRoot: string): InstructionStatus[] {
    const draft = this.planner.draft();
    const project = new ProjectInstructions(draft, projectRoot);
    return connectedAmong(draft, this.harnesses).flatMap((harness) => project.statuses(harness));
  }

  planSync(projectRoot: string, options?: SyncOptions): Plan {
    return this.planner.plan(this.syncing(projectRoot, options));
  }

  /** Also remembers that the project is synced. An edited block is left, with a note, unless told otherwise. */
  sync(projectRoot: string, options?: SyncOptions): Plan {
    return this.planner.apply('adding', this.syncing(projectRoot, options));
  }

  isSynced(projectRoot: string): boolean {
    return new ProjectInstructions(this.planner.draft(), projectRoot).isSynced;
  }

  planStopSync(projectRoot: string): Plan {
    return this.planner.plan(this.unsyncing(projectRoot));
  }

  /** Removes the blocks and forgets the project. */
  stopSync(projectRoot: string): Plan {
    return this.planner.apply('removing', this.unsyncing(projectRoot));
  }

  /** The user's own MCP servers, with those of these projects. */
  servers(projectRoots: readonly string[]): Inventory {
    return inventoryOf(this.planner.draft(), this.harnesses, projectRoots);
  }

  /** Its changes hold the new entries alone, with their values hidden. */
  planCopyServer(request: CopyRequest): Plan {
    const draft = this.planner.draft();
    const changes = draftCopy(draft, this.harnesses, request);
    return { ...draft.plan(), changes };
  }

  /** Into all the targets or none. */
  copyServer(request: CopyRequest): Plan {
    let changes: Change[] = [];
    const plan = this.planner.apply('adding', (draft) => {
      changes = draftCopy(draft, this.harnesses, request);
    });
    return { ...plan, changes };
  }

  /** By harness id. */
  foreignHooks(): Record<string, ForeignHook[]> {
    const draft = this.planner.draft();
    return Object.fromEntries(this.harnesses.map((harness) => [harness.id, foreignHooksOf(draft, harness)]));
  }

  private connecting(id: string, project?: ProjectScope): Drafting {
    if (project) return (draft) => new ProjectWiring(draft, this.harness(id), project.folder).connect(!!project.local);
    return (draft) => draftConnect(draft, this.harness(id));
  }

  private uninstalling(id: string, project?: ProjectScope): Drafting {
    if (project)
      return (draft) => new ProjectWiring(draft, this.harness(id), project.folder).uninstall(!!project.local);
    return (draft) => {
      const harness = this.harness(id);
      // Those that this draft has uninstalled already need no look at their files.
      const candidates = this.harnesses.filter(
        (each) => each === harness || draft.manifest.connections[each.id]?.length !== 0,
      );
      const connected = connectedAmong(draft, candidates);
      draftUninstall(draft, harness, connected);
      const others = connected.filter((other) => other !== harness);
      for (const root of Object.keys(draft.manifest.projects)) {
        new ProjectInstructions(draft, root).removeBlocks([harness], others);
      }
    };
  }

  private syncing(projectRoot: string, options?: SyncOptions): Drafting {
    return (draft) =>
      new ProjectInstructions(draft, projectRoot).sync(
        connectedAmong(draft, this.harnesses),
        options?.overwriteDrift ?? false,
      );
  }

  private unsyncing(projectRoot: string): Drafting {
    return (draft) => {
      const project = new ProjectInstructions(draft, projectRoot);
      project.removeBlocks(this.harnesses, []);
      project.forget();
    };
  }

  private harness(id: string): Harness {
    return harnessWithId(id, this.harnesses);
  }
}
