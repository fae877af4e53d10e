import type { Machine } from '../core/machine';
import type { Judge } from '../guard/judge';

export function createJudge(_machine: Machine): Judge {
  return { findingsOn: async () => [], ruleIds: () => [] };
}
