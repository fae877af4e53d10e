import { type ConfigError, orConfigError } from './configError';
import type { Plan } from './report';

/** By harness id. A refusal stops only its own harness. */
export type Outcomes = ReadonlyMap<string, Plan | ConfigError>;

export function outcomesOf(ids: readonly string[], act: (id: string) => Plan): Outcomes {
  return new Map([...new Set(ids)].map((id) => [id, orConfigError(() => act(id))]));
}
