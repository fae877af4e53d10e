import { join } from 'node:path';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { type ConfigError, orConfigError } from '../configError';
import { Disk, type FileSystem } from '../disk/disk';
import { ChangedMeanwhile } from '../disk/save';
import { Turns } from '../disk/turns';
import type { Plan } from '../report';
import { type Direction, Draft } from './draft';

export type Drafting = (draft: Draft) => void;

/** By harness id. A refusal stops only its own harness. */
export type Outcomes = ReadonlyMap<string, Plan | ConfigError>;

/** What would happen to each of several harnesses, and the means to make it so. */
export interface Batch {
  readonly outcomes: Outcomes;
  apply(): Outcomes;
}

const ATTEMPTS = 5;

/** The one way from a drafting to the disk. */
export class Planner {
  readonly turns: Turns;

  constructor(
    private readonly machine: Machine,
    private readonly files: FileSystem,
  ) {
    this.turns = new Turns(files, join(hubPaths(machine).state, 'turns'));
  }

  draft(drafting?: Drafting): Draft {
    const draft = new Draft(this.machine, new Disk(this.files));
    drafting?.(draft);
    return draft;
  }

  plan(drafting: Drafting): Plan {
    return this.draft(drafting).plan();
  }

  /** Drafts again if a file changes before it is saved. */
  apply(direction: Direction, drafting: Drafting): Plan {
    // Taking a turn writes to the hub's folder, which neither a refusal nor a rerun should.
    let draft = this.draft(drafting);
    let plan = draft.plan();
    if (draft.isUnchanged) return plan;
    return this.turns.take(() => {
      for (let attempt = 1; ; attempt++) {
        try {
          draft.save(direction);
          return plan;
        } catch (error) {
          if (!(error instanceof ChangedMeanwhile) || attempt === ATTEMPTS) throw error;
        }
        draft = this.draft(drafting);
        plan = draft.plan();
      }
    });
  }

  /** One draft for all, which is much quicker than one for each. */
  batch(direction: Direction, ids: readonly string[], draftingFor: (id: string) => Drafting): Batch {
    const each = (act: (drafting: Drafting) => Plan): Outcomes =>
      new Map([...new Set(ids)].map((id) => [id, orConfigError(() => act(draftingFor(id)))]));
    const draft = this.draft();
    const outcomes = each((drafting) => draft.step(drafting));
    const apply = (): Outcomes => {
      if (draft.isUnchanged) return outcomes;
      const failure = orConfigError(() => this.turns.take(() => draft.save(direction)));
      // One file that has changed, or cannot be saved, must not hold up the other harnesses.
      return failure ? each((drafting) => this.apply(direction, drafting)) : outcomes;
    };
    return { outcomes, apply };
  }
}
