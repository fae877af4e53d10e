import type { ToolCall } from '../core/events';
import type { Finding } from '../core/findings';
import type { Environment } from '../core/machine';
import type { Project } from '../core/project';
import type { GuardSettings } from '../core/settings/settings';

/** A tool call, and where it would run. */
export interface Call {
  readonly tool: ToolCall;
  readonly cwd: string;
  readonly project: Project;
  /** The few of the harness's variables that are known. */
  readonly env: Environment;
}

/** Holds calls against the policy. It asks nobody and records nothing. */
export interface Judge {
  /** Strictest first, and empty for a call that may pass. It never fails, and answers by `until`, an epoch time in ms. */
  findingsOn(call: Call, settings: GuardSettings, until: number): Promise<Finding[]>;
  /** The ids of the rules that exist in a project. */
  ruleIds(project: Project, settings: GuardSettings): string[];
}
