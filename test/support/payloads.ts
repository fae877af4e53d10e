import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './sandbox';

/** A payload recorded from the real harness, moved to the given project folder. */
export function recordedPayload(harness, name, project = '/home/dev/project') {
  const text = readFileSync(join(repository, 'test/fixtures/payloads', harness, `${name}.json`), 'utf8');
  return text.replaceAll('/home/dev/project', () => JSON.stringify(project).slice(1, -1));
}
