// Sessions that stay open, in a pseudo-terminal.
import { delimiter, dirname } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { drivers } from './harnesses';
import { expectOnePromptInHistory } from './history';
import { expectToldOnce, userOf } from './mail';
import { isChosen, useRig } from './rig';
import { inTerminal } from './terminal';

const PATIENCE = { timeout: 120_000, interval: 250 };
const PROMPT = 'Count the crates.';
const MAIL = 'Count the barrels too.';
/** One that our server wakes, and one that our plugin does. */
const QUICK_TO_WAKE = ['claude-code', 'pi'];

const wakeable = drivers.filter(({ id }) => findHarness(id).wake?.proof === 'live');

describe.for(wakeable)('$id', (driver) => {
  test.runIf(isChosen(driver) && (!inject('isQuickRun') || QUICK_TO_WAKE.includes(driver.id)))(
    'an idle session outlives the hub, wakes for a message, and ends when killed',
    async () => {
      const rig = await useRig([driver]);
      driver.skipWelcome?.(rig.sandbox);
      await rig.connect();
      const user = userOf(rig.sandbox);
      const requests = rig.script(PROMPT, ['There are 42.']);
      const launch = rig.launchOf(driver);
      const PATH = [launch.env.PATH, dirname(launch.program)].join(delimiter);
      const terminal = inTerminal(driver, { ...launch, env: { ...launch.env, PATH } }, PROMPT);
      const status = async () => (await user.sessionOf(driver))?.status;
      await expect.poll(() => requests.length, PATIENCE).toBeGreaterThan(0);
      await expect.poll(status, PATIENCE).toBe('idle');
      await rig.hub('stop');

      await user.send(driver, MAIL);

      await expect.poll(() => requests.at(-1).text.includes(MAIL), PATIENCE).toBe(true);
      await expect.poll(user.messages, PATIENCE).toMatchObject([{ state: 'delivered' }]);
      await expect.poll(status, PATIENCE).toBe('idle');
      expectToldOnce(requests.at(-1).text, MAIL, 'user');
      const prompts = (await rig.sandbox.records()).filter(({ kind }) => kind === 'prompt');
      expect.soft(prompts.map(({ text }) => text)).toEqual([PROMPT]);

      await terminal.kill();
      await expect.poll(status, PATIENCE).toBeOneOf(['done', undefined]);
      await expectOnePromptInHistory(rig, driver);
    },
  );
});
