import { join } from 'node:path';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { ConfigError, orConfigError } from './configError';
import { Disk, type FileSystem, realFiles } from './disk/disk';
import { ChangedMeanwhile } from './disk/save';
import { Turns } from './disk/turns';
import type { Harness } from './harness';
import { ProjectInstructions } from './instructions/projectInstructions';
import { type Outcomes, outcomesOf } from './outcomes';
import { pathOf } from './parts';
import { draftConnect, draftRelink, draftUninstall, isDetected } from './planning/connection';
import { Draft } from './planning/draft';
import { draftUninstallEverything } from './planning/everything';
import { ProjectWiring } from './project/projectWiring';
import { HARNESSES } from './registry';
import type { HarnessStatus, InstructionStatus, Plan, ProjectStatus, UserSkill } from './report';
import { type CopyRequest, draftCopy } from './servers/copy';
import { type Inventory, inventoryOf } from './servers/inventory';
import { allSitesOf, type Site, sitesOf } from './site';
import { draftShareSkill, userSkills } from './skills/userSkills';
import { type ForeignHook, foreignHooksOf } from './status/neighbours';
import { statusOf, stepsLeftFor } from './status/status';

interface SyncOptions {
  readonly overwriteDrift?: boolean;
}

/** Stands for a project's own config in place of the user's. */
export interface ProjectScope {
  readonly folder: string;
  /** Keeps the entries out of git. When uninstalling, leaves what git tracks. */
  readonly local?: boolean;
}

type Drafting = (draft: Draft) => void;

const ATTEMPTS = 5;

/** The front ends' one way to harnesses' files. Every call reads the disk afresh; a refusal is a ConfigError. */
export class Connectors {
  private readonly turns: Turns;

  constructor(
    private readonly machine: Machine,
    private readonly files: FileSystem = realFiles,
    private readonly harnesses: readonly Harness[] = HARNESSES,
  ) {
    this.turns = new Turns(files, join(hubPaths(machine).state, 'turns'));
  }

  /** Every registered harness. A bad config makes one `unreadable`, and never throws. */
  statuses(): HarnessStatus[] {
    this.turns.letOthersFinish();
    const draft = this.draft();
    return this.harnesses.map((harness) => statusOf(draft, harness));
  }

  /** The ids of the harnesses that are present, without reading their configs. */
  detected(): string[] {
    const draft = this.draft();
    return this.harnesses.filter((harness) => orConfigError(() => isDetected(draft, harness))).map(({ id }) => id);
  }

  /** The ids of those that the user has uninstalled while keeping others. With none kept, setting up starts afresh. */
  leftOut(): string[] {
    const recorded = Object.entries(this.draft().manifest.connections);
    const uninstalled = recorded.flatMap(([id, connections]) => (connections.length === 0 ? id : []));
    return uninstalled.length < recorded.length ? uninstalled : [];
  }

  /** Where a harness keeps its files. */
  sites(id: string): Site[] {
    return sitesOf(this.draft(), this.harness(id));
  }

  /** By harness id: what the user must still do before it runs our hooks. */
  stepsLeft(ids: readonly string[]): Map<string, string[]> {
    const draft = this.draft();
    return new Map(ids.map((id) => [id, stepsLeftFor(draft, this.harness(id))]));
  }

  /** Plans for several harnesses at once, which is much quicker than connecting each. */
  planConnectEach(ids: readonly string[], project?: ProjectScope): { outcomes: Outcomes; apply(): Outcomes } {
    const draft = this.draft();
    const outcomes = outcomesOf(ids, (id) => draft.step(this.connecting(id, project)));
    const apply = (): Outcomes => {
      if (draft.isUnchanged) return outcomes;
      const failure = orConfigError(() => this.turns.take(() => draft.save('adding')));
      // One file that has changed, or cannot be saved, must not hold up the other harnesses.
      return failure ? outcomesOf(ids, (id) => this.connect(id, project)) : outcomes;
    };
    return { outcomes, apply };
  }

  planConnect(id: string, project?: ProjectScope): Plan {
    return this.draft(this.connecting(id, project)).plan();
  }

  /** What harnesses share goes with the last of them, so the plan depends on those that are uninstalled `earlier`. */
  planUninstall(id: string, earlier: readonly string[] = [], project?: ProjectScope): Plan {
    const draft = this.draft();
    for (const other of earlier) {
      if (project) new ProjectWiring(draft, this.harness(other), project.folder).forget();
      else draft.manifest.connections[other] = [];
    }
    this.uninstalling(id, project)(draft);
    return draft.plan();
  }

  /** Also repairs and updates. */
  connect(id: string, project?: ProjectScope): Plan {
    return this.apply('adding', this.connecting(id, project));
  }

  /** Also removes its copies of AGENTS.md from every synced project. */
  uninstall(id: string, project?: ProjectScope): Plan {
    return this.apply('removing', this.uninstalling(id, project));
  }

  planUninstallEverything(): Plan {
    return this.draft((draft) => draftUninstallEverything(draft, this.harnesses)).plan();
  }

  /** From every harness and project, or from none. */
  uninstallEverything(): Plan {
    return this.apply('removing', (draft) => draftUninstallEverything(draft, this.harnesses));
  }

  projectStatuses(folder: string): ProjectStatus[] {
    const draft = this.draft();
    return this.harnesses.flatMap((harness) => new ProjectWiring(draft, harness, folder).status() ?? []);
  }

  userSkills(): UserSkill[] {
    return userSkills(this.draft(), this.harnesses);
  }

  planShareSkill(folder: string): Plan {
    return this.draft((draft) => draftShareSkill(draft, this.harnesses, folder)).plan();
  }

  /** Gives a skill of the user's to every harness that is present. Uninstalling leaves what this writes. */
  shareSkill(folder: string): Plan {
    return this.apply('adding', (draft) => draftShareSkill(draft, this.harnesses, folder));
  }

  /** Makes the connected harnesses follow the hub's assets. Returns the plans' notes, and why any harness could not. */
  relink(): string[] {
    const { connections } = this.draft().manifest;
    const notes = this.harnesses
      .filter(({ id }) => connections[id]?.length)
      .flatMap((harness) => {
        const plan = orConfigError(() => this.apply('adding', (draft) => draftRelink(draft, harness)));
        return plan instanceof ConfigError ? plan.message : plan.notes;
      });
    return [...new Set(notes)];
  }

  /** The files, links and roots whose change can alter a status. Some may not exist. */
  watchedPaths(): string[] {
    const draft = this.draft();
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
    return [...new Set([draft.manifestFile, hubPaths(this.machine).skills, ...paths])];
  }

  /** For each connected harness. Empty when the project has neither an AGENTS.md nor a copy of one. */
  instructions(projectRoot: string): InstructionStatus[] {
    const draft = this.draft();
    const project = new ProjectInstructions(draft, projectRoot);
    return this.connected(draft).flatMap((harness) => project.statuses(harness));
  }

  planSync(projectRoot: string, options?: SyncOptions): Plan {
    return this.draft(this.syncing(projectRoot, options)).plan();
  }

  /** Also remembers that the project is synced. An edited block is left, with a note, unless told otherwise. */
  sync(projectRoot: string, options?: SyncOptions): Plan {
    return this.apply('adding', this.syncing(projectRoot, options));
  }

  isSynced(projectRoot: string): boolean {
    return new ProjectInstructions(this.draft(), projectRoot).isSynced;
  }

  planStopSync(projectRoot: string): Plan {
    return this.draft(this.unsyncing(projectRoot)).plan();
  }

  /** Removes the blocks and forgets the project. */
  stopSync(projectRoot: string): Plan {
    return this.apply('removing', this.unsyncing(projectRoot));
  }

  /** The user's own MCP servers, with those of these projects. */
  servers(projectRoots: readonly string[]): Inventory {
    return inventoryOf(this.draft(), this.harnesses, projectRoots);
  }

  /** Its changes hold the new entries alone, with their values hidden. */
  planCopyServer(request: CopyRequest): Plan {
    const draft = this.draft();
    const changes = draftCopy(draft, this.harnesses, request);
    return { ...draft.plan(), changes };
  }

  /** Into all the targets or none. */
  copyServer(request: CopyRequest): Plan {
    const plan = this.planCopyServer(request);
    this.apply('adding', (draft) => draftCopy(draft, this.harnesses, request));
    return plan;
  }

  /** By harness id. */
  foreignHooks(): Record<string, ForeignHook[]> {
    const draft = this.draft();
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
      const connected = this.connected(draft);
      draftUninstall(draft, harness, connected);
      const others = connected.filter((other) => other !== harness);
      for (const root of Object.keys(draft.manifest.projects)) {
        new ProjectInstructions(draft, root).removeBlocks([harness], others);
      }
    };
  }

  private syncing(projectRoot: string, options?: SyncOptions): Drafting {
    return (draft) =>
      new ProjectInstructions(draft, projectRoot).sync(this.connected(draft), options?.overwriteDrift ?? false);
  }

  private unsyncing(projectRoot: string): Drafting {
    return (draft) => {
      const project = new ProjectInstructions(draft, projectRoot);
      project.removeBlocks(this.harnesses, []);
      project.forget();
    };
  }

  private connected(draft: Draft): Harness[] {
    return this.harnesses.filter(
      (harness) => draft.manifest.connections[harness.id]?.length || statusOf(draft, harness).state === 'connected',
    );
  }

  private harness(id: string): Harness {
    const harness = this.harnesses.find((known) => known.id === id);
    if (!harness) throw new Error(`There is no harness "${id}".`);
    return harness;
  }

  private draft(drafting?: Drafting): Draft {
    const draft = new Draft(this.machine, new Disk(this.files));
    drafting?.(draft);
    return draft;
  }

  private apply(direction: 'adding' | 'removing', drafting: Drafting): Plan {
    // Taking a turn writes to the hub's folder, which neither a refusal nor a rerun should.
    const preview = this.draft(drafting);
    const previewed = preview.plan();
    if (preview.isUnchanged) return previewed;
    return this.turns.take(() => {
      for (let attempt = 1; ; attempt++) {
        const draft = this.draft(drafting);
        const plan = draft.plan();
        try {
          draft.save(direction);
          return plan;
        } catch (error) {
          if (!(error instanceof ChangedMeanwhile) || attempt === ATTEMPTS) throw error;
        }
      }
    });
  }
}
