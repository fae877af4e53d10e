import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Connectors } from '../../connectors/connectors';
import { AGENTS_FILE } from '../../connectors/instructions/placement';
import { HARNESSES } from '../../connectors/registry';
import type { HarnessStatus, InstructionStatus, ProjectStatus, UserSkill } from '../../connectors/report';
import type { Inventory } from '../../connectors/servers/inventory';
import type { ForeignHook } from '../../connectors/status/neighbours';
import { type Profile, profileOf } from '../../connectors/status/profile';
import { lastSeenFolder } from '../../core/lastSeen';
import type { HubPaths } from '../../core/paths';
import { openProblems, type Problem, problemsFolder } from '../../core/problems';
import type { MemoryState, MemorySwitches } from '../../hookServer/errands/memorySwitches';
import { Drafts, type SkillDraft } from '../../memory/experience/drafts';
import { type Failure, failureOf } from './failure';

/** All that the window shows, as it was on disk at one moment. */
export interface Survey {
  /** When the reading began, in milliseconds since the epoch. */
  readonly time: number;
  /** The harnesses that are on this machine, by name. */
  readonly harnesses: readonly SurveyedHarness[];
  /** Every harness that the product knows, by id. */
  readonly names: Readonly<Record<string, string>>;
  readonly projects: readonly ProjectSurvey[];
  readonly foreignHooks: Readonly<Record<string, readonly ForeignHook[]>>;
  readonly inventory: Inventory;
  readonly skills: readonly UserSkill[];
  readonly drafts: readonly SkillDraft[];
  readonly memory: MemoryState;
  readonly problems: readonly Problem[];
  /** A change to any of these paths may change the survey. */
  readonly sources: readonly string[];
}

/** The views get what the registry says from here, since loading it would hold up the extension host. */
export interface SurveyedHarness extends HarnessStatus {
  readonly profile: Profile;
}

export interface ProjectSurvey {
  readonly root: string;
  /** The project's AGENTS.md, which need not exist. */
  readonly source: string;
  readonly hasSource: boolean;
  /** Whether the user has turned the sync on. */
  readonly synced: boolean;
  readonly instructions: readonly InstructionStatus[];
  /** Those that have entries of ours in the project's own config. */
  readonly harnesses: readonly ProjectStatus[];
  readonly failure?: Failure;
}

export const HARNESS_NAMES = Object.fromEntries(HARNESSES.map(({ id, name }) => [id, name]));

const JUST_NOW_MS = 60_000;

/** Reads the state of things, after bringing each project whose sync is on up to date with its AGENTS.md. */
export function survey(
  connectors: Connectors,
  switches: MemorySwitches,
  paths: HubPaths,
  projectRoots: readonly string[],
): Survey {
  const time = Date.now();
  const projects = projectRoots.map((root) => catchUp(connectors, root));
  const harnesses = connectors
    .statuses()
    .filter(({ state }) => state !== 'absent')
    .map((status) => ({ ...status, profile: profileOf(status) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const inventory = connectors.servers(projectRoots);
  const skills = connectors.userSkills();
  const entries = [...harnesses, ...projects.flatMap((project) => project.harnesses)].flatMap((each) => each.entries);
  const memory = switches.state(projectRoots);
  const problems = openProblems(paths);
  // A harness at work fires hooks all the time, and the next one would change nothing that is shown.
  const quiet = harnesses.filter(({ lastEvent }) => !lastEvent || time - Date.parse(lastEvent) >= JUST_NOW_MS);
  const sources = [
    ...connectors.watchedPaths(),
    ...inventory.files,
    ...entries.map(({ kind, file }) => (kind === 'skill' ? dirname(file) : file)),
    ...quiet.map(({ id }) => join(lastSeenFolder(paths), id)),
    ...projects.flatMap(({ root, source, instructions }) => [root, source, ...instructions.map(({ file }) => file)]),
    paths.settings,
    paths.drafts,
    problemsFolder(paths),
    ...problems.flatMap(({ file }) => file ?? []),
  ];
  return {
    time,
    names: HARNESS_NAMES,
    harnesses,
    projects,
    foreignHooks: connectors.foreignHooks(),
    inventory,
    skills,
    drafts: new Drafts(paths).list(),
    memory,
    problems,
    sources,
  };
}

function catchUp(connectors: Connectors, root: string): ProjectSurvey {
  const source = join(root, AGENTS_FILE);
  const project = {
    root,
    source,
    hasSource: existsSync(source),
    synced: false,
    instructions: [] as InstructionStatus[],
    harnesses: [] as ProjectStatus[],
  };
  try {
    project.harnesses = connectors.projectStatuses(root);
    project.synced = connectors.isSynced(root);
    project.instructions = connectors.instructions(root);
    if (!project.synced || connectors.planSync(root).changes.length === 0) return project;
    connectors.sync(root);
    return { ...project, instructions: connectors.instructions(root) };
  } catch (error) {
    return { ...project, failure: failureOf(error) };
  }
}
