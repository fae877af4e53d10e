import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from './hash';
import type { HubPaths } from './paths';
import { namesIn, readOwnJson, writePrivateFile } from './privateFiles';
import { redact } from './redact';

/** Something that went wrong with nobody watching. `status`, `doctor` and the editor show it until it is mended. */
export interface Problem {
  /** What it is about. A later problem with the same subject replaces it. */
  readonly subject: string;
  readonly message: string;
  /** The problem ends when this file is removed. */
  readonly file?: string;
}

export function problemsFolder(paths: HubPaths): string {
  return join(paths.state, 'problems');
}

export function reportProblem(paths: HubPaths, problem: Problem): void {
  writePrivateFile(fileOf(paths, problem.subject), JSON.stringify({ ...problem, message: redact(problem.message) }));
}

export function clearProblem(paths: HubPaths, subject: string): void {
  rmSync(fileOf(paths, subject), { force: true });
}

export function openProblems(paths: HubPaths): Problem[] {
  return namesIn(problemsFolder(paths))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readOwnJson<Problem>(join(problemsFolder(paths), name)) ?? [])
    .filter((problem) => problem.file === undefined || existsSync(problem.file));
}

function fileOf(paths: HubPaths, subject: string): string {
  return join(problemsFolder(paths), `${shortHash(subject)}.json`);
}
