import type { Ability } from '../../core/events';
import type { Harness } from '../harness';

type Capability = 'capture' | Ability;

/** How each capability is put to the user, as what a harness can do and as what follows when it cannot. */
const WORDS: Record<Capability, { readonly can: string; readonly cannot: string }> = {
  capture: { can: 'Sessions are captured', cannot: 'Sessions are not captured' },
  inject: { can: 'Recalled text reaches the model', cannot: 'Nothing is recalled unasked' },
  deny: { can: 'A tool call can be denied', cannot: 'Native tools are not guarded' },
  ask: { can: 'A tool call can be put to you in its own dialog', cannot: 'It has no dialog that a hook can open' },
  rewrite: { can: "A tool's input can be rewritten", cannot: "A tool's input cannot be rewritten" },
  hold: { can: 'A stop can be held', cannot: 'A stop cannot be held' },
  permit: {
    can: 'Its own permission requests can be answered in the editor',
    cannot: 'Its own permission requests stay in its own dialog',
  },
};

export interface CapabilityReport {
  readonly name: Capability;
  readonly has: boolean;
  readonly words: string;
}

/** Derived from the dialect, so that what we show is what the hub will do. */
export function capabilitiesOf({ dialect }: Harness): CapabilityReport[] {
  const abilities = Object.values(dialect?.points ?? {}).flatMap(({ can }): Capability[] => ['capture', ...can]);
  return (Object.keys(WORDS) as Capability[]).map((name) => {
    const has = abilities.includes(name);
    return { name, has, words: WORDS[name][has ? 'can' : 'cannot'] };
  });
}
