import type { Harness } from '../harness';
import { harnessWithId } from '../registry';
import type { HarnessStatus } from '../report';
import { capabilitiesOf } from './capabilities';

/** What the registry says about a harness, worded for the tree and `doctor`. It is no part of a cached status. */
export interface Profile {
  readonly hasHooks: boolean;
  readonly hasProjectHooks: boolean;
  readonly hasProjectServers: boolean;
  readonly proof: string;
  readonly can: readonly string[];
  readonly cannot: readonly string[];
  /** What the user must still do, as far as we can tell. */
  readonly userStep?: string;
}

const PROOF: Record<Harness['proof'], string> = {
  live: 'Tested against the real program',
  documented: 'Built from its documentation, not tested live',
};

export function profileOf({ id, state, lastEvent }: HarnessStatus): Profile {
  const harness = harnessWithId(id);
  const capabilities = capabilitiesOf(harness);
  const wordsFor = (wanted: boolean): string[] =>
    capabilities.flatMap(({ has, words }) => (has === wanted ? words : []));
  return {
    hasHooks: harness.dialect !== undefined,
    hasProjectHooks: harness.wiring.projectParts !== undefined,
    hasProjectServers: harness.wiring.projectServers !== undefined,
    proof: PROOF[harness.proof],
    can: wordsFor(true),
    cannot: [...wordsFor(false), ...(harness.limits ?? []).map((limit) => limit.replace(/\.$/, ''))],
    userStep: state === 'connected' && !lastEvent ? harness.userStep : undefined,
  };
}
