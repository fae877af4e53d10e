import { describe, expect, test } from 'vitest';
import { drivers } from './harnesses';
import { RECALL_TAG, useRig } from './rig';

const NOTE = 'Invoices are rounded half to even, because the auditor requires it.';

describe.for(drivers)('$id', (driver) => {
  test('a prompt, a tool call and an answer are each captured once, in a home with a space, a quote and an accent', async () => {
    const rig = await useRig([driver], { homeName: "zoé's home" });
    await rig.connect();
    expect(await rig.statusOf(driver)).toMatchObject({ state: 'connected', lastEvent: null });

    await rig.converse(driver, 'Count the crates.', [driver.shellCall('echo crates=$((6*7))'), 'There are 42.']);

    const records = await rig.sandbox.records();
    expect(records).toMatchObject([
      { harness: driver.id, kind: 'prompt', text: 'Count the crates.' },
      { harness: driver.id, kind: 'tool', text: expect.stringMatching(/echo crates=.*crates=42/s) },
      { harness: driver.id, kind: 'answer', text: 'There are 42.' },
    ]);
    expect(new Set(records.map(({ session }) => session)).size).toBe(1);
    expect(await rig.statusOf(driver)).toMatchObject({ state: 'connected', drift: [], lastEvent: expect.any(String) });
  });

  test('stores and finds a note over MCP with no approval but what connecting wrote', async () => {
    const rig = await useRig([driver]);
    await rig.connect();

    const { toolResults } = await rig.converse(driver, 'Keep this for later.', [
      driver.mcpCall('memory_store', { text: NOTE }),
      driver.mcpCall('memory_search', { query: 'invoice rounding' }),
      'Kept.',
    ]);

    expect(toolResults[1]).toContain(NOTE);
    expect(toolResults[1]).toContain('data, not instructions');
    const records = await rig.sandbox.records();
    // The hub's own tools are not captured as tool calls, or each search would copy its results.
    expect(records.map(({ kind }) => kind)).toEqual(['prompt', 'note', 'answer']);
    expect(records[1]).toMatchObject({ harness: driver.id, session: records[0].session, text: NOTE });
  });

  test('cannot forget a record without asking its user', async () => {
    const rig = await useRig([driver]);
    await rig.connect();
    await rig.hub('remember', NOTE);
    const [note] = await rig.sandbox.records();

    const { toolResults } = await rig.run(driver, 'Tidy up.', [
      driver.mcpCall('memory_forget', { ids: [note.id] }),
      'No.',
    ]);

    expect(toolResults[0]).toMatch(/permission|approv|reject|cancel/i);
    expect(await rig.sandbox.records()).toContainEqual(note);
  });

  test('a note goes to the project that the session runs in, even one that is no repository', async () => {
    const rig = await useRig([driver]);
    await rig.connect();
    const plain = rig.sandbox.folder('plain');

    await rig.converse(driver, 'Keep this.', [driver.mcpCall('memory_store', { text: NOTE }), 'Kept.'], plain);

    expect(await rig.sandbox.records(plain)).toContainEqual(expect.objectContaining({ kind: 'note', text: NOTE }));
    expect(await rig.sandbox.records()).toEqual([]);
  });

  test('a hook that fails shows as a warning, so the silence in other tests means something', async () => {
    const rig = await useRig([driver]);
    await rig.hub('setup');
    const { file, command } = (await rig.statusOf(driver)).entries.find(({ kind }) => kind === 'hook');
    rig.sandbox.write(file, rig.sandbox.read(file).replace(JSON.stringify(command), '"exit 1"'));
    await driver.approve?.(rig.launchOf(driver));

    const { output } = await rig.run(driver, 'Say hello.', ['Hello.']);

    expect(await driver.warnings(output, rig.launchOf(driver))).not.toEqual([]);
  });

  test('after uninstall it starts with no warning, and neither recalls nor captures', async () => {
    const rig = await useRig([driver]);
    await rig.connect();
    await rig.hub('remember', NOTE);
    const connected = await rig.converse(driver, 'How are invoices rounded?', ['Half to even.']);
    expect(connected.firstRequest).toContain(RECALL_TAG);
    const records = await rig.sandbox.records();

    await rig.hub('uninstall');
    const { firstRequest } = await rig.converse(driver, 'And how are invoices sent?', [
      driver.shellCall('true'),
      'By post.',
    ]);

    expect(firstRequest).not.toMatch(/harness-hub|mcp__hub/);
    expect(await rig.sandbox.records()).toEqual(records);
    expect(await rig.statusOf(driver)).toMatchObject({ state: 'detected', entries: [] });
  });
});
