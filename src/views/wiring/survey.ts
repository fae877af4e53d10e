import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Connectors } from '../../connectors/connectors';
import { AGENTS_FILE } from '../../connectors/instructions/placement';
import type { HarnessStatus, InstructionStatus } from '../../connectors/report';
import { lastSeenFolder } from '../../core/lastSeen';
import type { HubPaths } from '../../core/paths';
import { openProblems, type Problem, problemsFolder } from '../../core/problems';
import { type Failure, failureOf } from './failure';

/** All that the window shows, as it was on disk at one moment. */
export interface Survey {
  /** When the reading began, in milliseconds since the epoch. */
  readonly time: number;
  /** The harnesses that are on this machine. */
  readonly harnesses: readonly HarnessStatus[];
  readonly projects: readonly ProjectStatus[];
  readonly problems: readonly Problem[];
  /** A change to any of these paths may change the survey. */
  readonly sources: readonly string[];
}

export interface ProjectStatus {
  readonly root: string;
  /** The project's AGENTS.md, which need not exist. */
  readonly source: string;
  readonly hasSource: boolean;
  /** Whether the user has turned the sync on. */
  readonly synced: boolean;
  readonly instructions: readonly InstructionStatus[];
  readonly failure?: Failure;
}

const JUST_NOW_MS = 60_000;

/** Reads the state of things, after bringing each project whose sync is on up to date with its AGENTS.md. */
export function survey(connectors: Connectors, paths: HubPaths, projectRoots: readonly string[]): Survey {
  const time = Date.now();
  const projects = projectRoots.map((root) => catchUp(connectors, root));
  const harnesses = connectors.statuses().filter(({ state }) => state !== 'absent');
  const problems = openProblems(paths);
  // A harness at work fires hooks all the time, and the next one would change nothing that is shown.
  const quiet = harnesses.filter(({ lastEvent }) => !lastEvent || time - Date.parse(lastEvent) >= JUST_NOW_MS);
  const sources = [
    ...connectors.watchedPaths(),
    ...quiet.map(({ id }) => join(lastSeenFolder(paths), id)),
    ...projects.flatMap(({ root, source, instructions }) => [root, source, ...instructions.map(({ file }) => file)]),
    problemsFolder(paths),
    ...problems.flatMap(({ file }) => file ?? []),
  ];
  return { time, harnesses, projects, problems, sources };
}

function catchUp(connectors: Connectors, root: string): ProjectStatus {
  const source = join(root, AGENTS_FILE);
  const project = {
    root,
    source,
    hasSource: existsSync(source),
    synced: false,
    instructions: [] as InstructionStatus[],
  };
  try {
    project.synced = connectors.isSynced(root);
    project.instructions = connectors.instructions(root);
    if (!project.synced || connectors.planSync(root).changes.length === 0) return project;
    connectors.sync(root);
    return { ...project, instructions: connectors.instructions(root) };
  } catch (error) {
    return { ...project, failure: failureOf(error) };
  }
}
