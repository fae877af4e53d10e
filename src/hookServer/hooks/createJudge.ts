import { guardedFiles } from '../../connectors/guardedFiles';
import type { Machine } from '../../core/machine';
import { PolicyJudge } from '../../guard/policyJudge';

export function createJudge(machine: Machine): PolicyJudge {
  return new PolicyJudge(machine, guardedFiles(machine));
}
