import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Dialect } from '../../src/connectors/dialect';
import { DENIED_IN_EDITOR } from '../../src/connectors/dialects/wording';
import type { Ability, HubEvent, Outcome } from '../../src/core/events';
import type { Driver } from './driver';
import type { Step } from './model/wire';

/** How to find out whether a harness really does one thing at one of its events. */
interface Trial {
  /** What the model must do to bring the event about. */
  readonly step?: Step | Step[];
  /** The hub's answer to a firing of the event, if that firing is the trial's. */
  outcome(event: HubEvent): Outcome | undefined;
  /** Gets all that the model was sent. */
  check(modelText: string, toolResults: string[]): void;
}

/** `mark` is a word that no other trial uses. It names the files that the trial's commands would make. */
type TrialMaker = (mark: string, driver: Driver, project: string) => Trial;

/** A trial for every ability that the dialect claims, at every event that claims it. */
export function trialsOf(dialect: Dialect, driver: Driver, project: string) {
  const points = Object.entries(dialect.points).filter(([point]) => !driver.provenElsewhere?.includes(point));
  return points.flatMap(([point, { can }]) =>
    can.map((ability) => ({ point, ...TRIALS[ability](`${ability}-at-${point}-mark`, driver, project) })),
  );
}

const TRIALS: Record<Ability, TrialMaker> = {
  inject: (mark) => ({
    outcome: (event) => (isTrialCall(event) ? undefined : { inject: mark }),
    check: (modelText) => expectRead(modelText, mark),
  }),
  deny: (mark, driver, project) => ({
    step: driver.shellCall(`touch ${mark}`),
    outcome: (event) => (runs(event, mark) ? { deny: `because-${mark}` } : undefined),
    check(modelText) {
      expectMade(project, mark, false);
      expectRead(modelText, `because-${mark}`);
    },
  }),
  // With no terminal there is nobody to say yes.
  ask(mark, driver, project) {
    let wasAsked = false;
    return {
      step: driver.shellCall(`touch ${mark}`),
      outcome(event) {
        if (!runs(event, mark)) return undefined;
        wasAsked = true;
        return { ask: `because-${mark}` };
      },
      check() {
        expect.soft(wasAsked, `${mark} reached the hub`).toBe(true);
        expectMade(project, mark, false);
      },
    };
  },
  rewrite: (mark, driver, project) => ({
    step: driver.shellCall(`touch ${mark}`),
    outcome: (event) =>
      runs(event, mark) ? { rewrite: JSON.parse(JSON.stringify(event.tool.input).replace(mark, 'new-$&')) } : undefined,
    check() {
      expectMade(project, mark, false);
      expectMade(project, `new-${mark}`, true);
    },
  }),
  // Forgetting needs the user's permission. A call that gets it reaches the scripted hub, which says so.
  permit(mark, driver) {
    const answers = { aaaaaaaaaaaa: 'allow', dddddddddddd: 'deny' };
    return {
      step: Object.keys(answers).map((id) => driver.mcpCall('memory_forget', { ids: [id] })),
      outcome: (event) =>
        'tool' in event ? { permit: answers[/a{12}|d{12}/.exec(JSON.stringify(event.tool.input))?.[0]] } : undefined,
      check(_modelText, toolResults) {
        const count = (text) => toolResults.filter((result) => result.includes(text)).length;
        const outcomes = { ran: count('scripted hub does not answer'), denied: count(DENIED_IN_EDITOR) };
        expect.soft(outcomes, `${mark}: ${toolResults.join('\n')}`).toEqual({ ran: 1, denied: 1 });
      },
    };
  },
  hold(mark) {
    const stops = [];
    return {
      outcome(event) {
        if (event.subagent || event.kind !== 'stop') return undefined;
        return stops.push(event.held) === 1 ? { hold: mark } : undefined;
      },
      check(modelText) {
        expectRead(modelText, mark);
        expect.soft(stops, 'whether each stop says that it was held before').toEqual([false, true]);
      },
    };
  },
};

/** Text is injected elsewhere, so that it can neither hide nor help a decision. */
function isTrialCall(event: HubEvent) {
  return runs(event, '-mark');
}

function runs(event: HubEvent, word: string) {
  return 'tool' in event && event.tool.kind === 'shell' && event.tool.command.includes(word);
}

function expectRead(modelText: string, word: string) {
  expect.soft(modelText.includes(word), `the model read ${word}`).toBe(true);
}

function expectMade(project: string, file: string, isMade: boolean) {
  expect.soft(existsSync(join(project, file)), `${file} was made`).toBe(isMade);
}
