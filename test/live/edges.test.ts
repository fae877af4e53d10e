import { describe, expect, test } from 'vitest';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';
import { copilot } from './harnesses/copilot';
import { gemini } from './harnesses/gemini';
import { isChosen, useRig } from './rig';

const NOTE = 'Invoices are rounded half to even, because the auditor requires it.';

describe.for([claudeCode, codex])('$id', (driver) => {
  test.runIf(isChosen(driver))(
    'a note goes to the project that the session runs in, even one that is no repository',
    async () => {
      const rig = await useRig([driver]);
      await rig.connect();
      const plain = rig.sandbox.folder('plain');

      await rig.converse(driver, 'Keep this.', [driver.mcpCall('memory_store', { text: NOTE }), 'Kept.'], plain);

      expect(await rig.sandbox.records(plain)).toContainEqual(expect.objectContaining({ kind: 'note', text: NOTE }));
      expect(await rig.sandbox.records()).toEqual([]);
    },
  );
});

describe.for([claudeCode, codex, copilot, gemini])('$id', (driver) => {
  test.runIf(isChosen(driver))(
    'a hook that fails shows as a warning, so the silence in other tests means something',
    async () => {
      const rig = await useRig([driver]);
      await rig.hub('setup');
      const { file, command } = (await rig.statusOf(driver)).entries.find(({ kind }) => kind === 'hook');
      rig.sandbox.write(file, rig.sandbox.read(file).replace(JSON.stringify(command), '"exit 1"'));
      await driver.approve?.(rig.launchOf(driver));

      const { output } = await rig.run(driver, 'Say hello.', ['Hello.']);

      expect(await driver.warnings(output, rig.launchOf(driver))).not.toEqual([]);
    },
  );
});
