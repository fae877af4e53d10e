import { readFileSync, rmSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { messageOf, unlessRefused } from '../../core/errors';
import { keepLastGood, readLastGood } from '../../core/files/lastGood';
import { namesIn } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { HubPaths } from '../../core/paths';
import { clearProblem, reportProblem } from '../../core/problems';
import { setNewest } from '../../core/setNewest';
import { projectPolicySchema } from '../../core/settings/settings';
import { parseJsonc } from '../../core/settings/settingsFile';
import { assetFolder } from '../../core/team';
import { oneLine } from '../../core/text/text';

export const PROJECT_FILE = '.harness-hub.jsonc';

export type ProjectPolicy = NonNullable<z.infer<typeof projectPolicySchema>['guard']>;

const LIMITS = { kilobytes: 256, files: 1100 };

/** Follows each project's policy file. While one is invalid its last good form holds, so a typo loosens nothing. */
export class ProjectFiles {
  private readonly known = new Map<string, { version: string; policy: ProjectPolicy }>();

  constructor(private readonly paths: HubPaths) {}

  policyIn(root: string): ProjectPolicy {
    return this.policyAt(join(root, PROJECT_FILE));
  }

  /** The rule packs that the user has accepted from a team. They have the form of a project's file, and hold everywhere. */
  packs(): ProjectPolicy[] {
    const folder = assetFolder(this.paths, 'guard');
    return namesIn(folder).flatMap((name) => (name.endsWith('.jsonc') ? this.policyAt(join(folder, name)) : []));
  }

  private policyAt(file: string): ProjectPolicy {
    const stats = statSync(file, { throwIfNoEntry: false });
    const version = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
    const known = this.known.get(file);
    if (known?.version === version) return known.policy;
    const policy = this.load(file, stats);
    setNewest(this.known, file, { version, policy }, LIMITS.files);
    return policy;
  }

  private load(file: string, stats: Stats | undefined): ProjectPolicy {
    const lastGood = join(this.paths.state, 'policies', `${shortHash(file)}.json`);
    if (!stats) {
      unlessRefused(() => rmSync(lastGood, { force: true }));
      return {};
    }
    let policy: ProjectPolicy;
    try {
      if (!stats.isFile() || stats.size > LIMITS.kilobytes * 1024)
        throw new Error(`it must be a file of at most ${LIMITS.kilobytes} KB`);
      policy = parseJsonc(new TextDecoder().decode(readFileSync(file)), projectPolicySchema).guard ?? {};
    } catch (error) {
      const message = oneLine(`${file} is not in use, and its last valid form holds: ${messageOf(error)}`);
      reportProblem(this.paths, { subject: file, message, file });
      return readLastGood(lastGood) ?? {};
    }
    clearProblem(this.paths, file);
    keepLastGood(lastGood, policy);
    return policy;
  }
}
