import { join, normalize } from 'node:path';
import { messageOf } from '../core/errors';
import type { Finding } from '../core/findings';
import { shortHash } from '../core/hash';
import type { HookFiles } from '../core/hookFiles';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { clearProblem, reportProblem } from '../core/problems';
import type { Project } from '../core/project';
import { setNewest } from '../core/setNewest';
import type { GuardSettings } from '../core/settings/settings';
import { isKnown, PastLimit } from '../core/shell/value';
import { oneLine } from '../core/text/text';
import { isWithin, Places } from './files/places';
import { Inspection } from './inspection';
import type { Call, Judge } from './judge';
import { Policy, type RuleInForce } from './policy/policy';
import { PROJECT_FILE, ProjectFiles } from './policy/projectFile';
import { RULES } from './policy/rules';
import { inspectTool } from './tools';

const MOST_REMEMBERED = 200;
const MOST_CHANGED = 50;
const READING_MS = 400;

/** Works out what a call would do, and holds that against the rules. */
export class PolicyJudge implements Judge {
  private readonly paths: HubPaths;
  private readonly projectFiles: ProjectFiles;
  /** By the file that names them, the unknown rule ids that were last reported. */
  private readonly reported = new Map<string, string>();
  /** What the latest shell commands were found to change, so that none is read again once it has run. */
  private readonly changed = new Map<string, string[]>();

  constructor(
    private readonly machine: Machine,
    private readonly hookFiles: HookFiles,
  ) {
    this.paths = hubPaths(machine);
    this.projectFiles = new ProjectFiles(this.paths);
  }

  async findingsOn(call: Call, settings: GuardSettings, until: number): Promise<Finding[]> {
    let inspection: Inspection | undefined;
    let failure: Finding | undefined;
    try {
      const places = new Places(this.machine, this.paths, call);
      inspection = new Inspection(this.policyIn(call.project, settings), places, this.hookFiles, until);
      inspectTool(call, inspection);
      if (call.tool.kind === 'shell') setNewest(this.changed, keyOf(call), changedIn(inspection), MOST_REMEMBERED);
      await inspection.finish();
    } catch (error) {
      const cause = error instanceof PastLimit ? `it ${error.message}` : `of an error (${messageOf(error)})`;
      failure = (inspection?.policy ?? new Policy(settings, [])).finding('not-judged', cause);
    }
    const findings = [...(inspection?.findings.values() ?? []), ...(failure ? [failure] : [])];
    return findings.sort((a, b) => Number(b.verdict === 'deny') - Number(a.verdict === 'deny'));
  }

  /** The files in its project that a call would change, as far as its text names them. It judges nothing. */
  filesChangedBy(call: Call, settings: GuardSettings): string[] {
    const known = this.changed.get(keyOf(call));
    if (known) return known;
    const places = new Places(this.machine, this.paths, call);
    const inspection = new Inspection(new Policy(settings, []), places, this.hookFiles, Date.now() + READING_MS);
    try {
      inspectTool(call, inspection);
    } catch {
      // What was found before a limit still holds.
    }
    return changedIn(inspection);
  }

  ruleIds(project: Project, settings: GuardSettings): string[] {
    return [...new Set(this.rulesIn(project, settings).map(({ id }) => id))];
  }

  rulesIn(project: Project, settings: GuardSettings): RuleInForce[] {
    return this.policyIn(project, settings).rules;
  }

  private policyIn({ root }: Project, settings: GuardSettings): Policy {
    const ofProject = this.projectFiles.policyIn(root);
    const policy = new Policy(settings, [ofProject, ...this.projectFiles.packs()]);
    this.reportUnknownIds(settings.rules, policy, this.paths.settings);
    this.reportUnknownIds(ofProject.rules ?? {}, policy, join(root, PROJECT_FILE));
    return policy;
  }

  private reportUnknownIds(verdicts: object, { custom }: Policy, file: string): void {
    const isUnknown = (id: string): boolean => !Object.hasOwn(RULES, id) && !custom.some((rule) => rule.id === id);
    const unknown = Object.keys(verdicts).filter(isUnknown).join(', ');
    if (this.reported.get(file) === unknown) return;
    setNewest(this.reported, file, unknown, MOST_REMEMBERED);
    const subject = `rules in ${file}`;
    const message = oneLine(
      `${file} sets rules that do not exist: ${unknown}. "harness-hub guard rules" lists those that do.`,
    );
    if (unknown) reportProblem(this.paths, { subject, message, file });
    else clearProblem(this.paths, subject);
  }
}

function keyOf({ cwd, tool }: Call): string {
  return tool.kind === 'shell' ? shortHash(cwd, tool.folder ?? '', tool.command) : '';
}

function changedIn({ changed, places }: Inspection): string[] {
  const files = [...changed].filter((path) => isKnown(path) && isWithin(places.project, path));
  return files.slice(0, MOST_CHANGED).map((path) => normalize(places.native(path)));
}
