import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../hash';
import type { HubPaths } from '../paths';
import { namesIn, writePrivateFile } from './privateFiles';

/** Nothing tells when a prompt that was opened by a link has been read. */
const KEEP_MS = 3_600_000;

/** Puts a prompt where only the user and their agents can read it, and gives the path. */
export function writePromptFile(paths: HubPaths, project: string, prompt: string): string {
  const file = join(paths.prompts, `${shortHash(project)}-${randomUUID()}.md`);
  writePrivateFile(file, prompt);
  return file;
}

/** A prompt may quote any of a project's records, so forgetting one removes them all. */
export function removePromptFiles(paths: HubPaths, project: string): void {
  const names = namesIn(paths.prompts).filter((name) => name.startsWith(`${shortHash(project)}-`));
  for (const name of names) rmSync(join(paths.prompts, name), { force: true });
}

export function removeOldPromptFiles(paths: HubPaths): void {
  for (const file of namesIn(paths.prompts).map((name) => join(paths.prompts, name))) {
    const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > KEEP_MS) rmSync(file, { force: true });
  }
}
