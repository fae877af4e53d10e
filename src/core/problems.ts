import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing, unlessRefused } from './errors';
import { fileTroubles } from './files/fileHealth';
import { namesIn, writePrivateFile } from './files/privateFiles';
import { hasTexts, parseStoredLine } from './files/storedLine';
import { shortHash } from './hash';
import type { HubPaths } from './paths';
import { redact } from './text/redact';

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
  const text = JSON.stringify({ ...problem, message: redact(problem.message) });
  unlessRefused(() => writePrivateFile(fileOf(paths, problem.subject), text));
}

export function clearProblem(paths: HubPaths, subject: string): void {
  unlessRefused(() => rmSync(fileOf(paths, subject), { force: true }));
}

export function openProblems(paths: HubPaths): Problem[] {
  const reported = namesIn(problemsFolder(paths))
    .filter((name) => name.endsWith('.json'))
    .flatMap(
      (name) =>
        parseStoredLine<Problem>(unlessMissing(() => readFileSync(join(problemsFolder(paths), name), 'utf8')) ?? '') ??
        [],
    )
    .filter((problem) => hasTexts(problem, 'subject', 'message'))
    .filter((problem) => problem.file === undefined || existsSync(problem.file));
  return [...fileTroubles(paths).map((message) => ({ subject: message, message })), ...reported];
}

function fileOf(paths: HubPaths, subject: string): string {
  return join(problemsFolder(paths), `${shortHash(subject)}.json`);
}
