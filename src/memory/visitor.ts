import type { Project } from '../core/project';

/** Who asks, and in which project. */
export interface Visitor {
  readonly project: Project;
  readonly harness: string;
  readonly session: string;
}
