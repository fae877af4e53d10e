import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clientOf } from '../support/hooks';
import { megabytesOf, useConnected, verdictIn } from './support';

const MEGABYTES_80 = 80 << 20;
const DEEP = `${'{"a":['.repeat(50_000)}${']}'.repeat(50_000)}`;
const FIELDS = ['prompt', 'tool_name', 'tool_input', 'tool_response', 'error', 'last_assistant_message', 'source'];

/** By name. Those that are `partial` hide some of a call from the guard. */
function payloadsIn(cwd) {
  const origin = `"session_id":"s","cwd":${JSON.stringify(cwd)},"permission_mode":"default"`;
  const call = (tool, input) => `{${origin},"tool_name":"${tool}","tool_input":${input}}`;
  const each = (value) => `{${origin},${FIELDS.map((name) => `"${name}":${value}`)}}`;
  return {
    whole: {
      empty: '',
      'not JSON': '\0\xff',
      'a list': DEEP.slice(5, -1),
      'a wrongly typed origin': '{"session_id":7,"cwd":[]}',
      ...Object.fromEntries(
        ['null', '7', '[{}]', '{"toString":1}'].map((value) => [`each field ${value}`, each(value)]),
      ),
    },
    partial: {
      cut: call('Bash', '{"command":"ls; and more"}').slice(0, -8),
      'deep everywhere': each(DEEP),
      'deep in a command': call('Bash', `{"command":"ls","more":${DEEP}}`),
      'deep in a call of our own tool': call('mcp__hub__memory_search', DEEP),
      '80 MB of text': call('Bash', `{"command":"ls ${'a\\n'.repeat(MEGABYTES_80 / 3)}"}`),
      '80 MB of objects': call('mcp__other__tool', `{"a":[${'{},'.repeat(MEGABYTES_80 / 3)}0]}`),
      '80 MB of brackets': call('Write', '['.repeat(MEGABYTES_80)),
    },
  };
}

async function sendAll({ sandbox, send }, events) {
  const { whole, partial } = payloadsIn(sandbox.project);
  for (const event of events) {
    for (const [name, payload] of Object.entries({ ...whole, ...partial })) {
      const reply = await send(event, payload);
      if (event === 'PreToolUse') expect(verdictIn(reply), name).toBe(name in partial ? 'ask' : undefined);
    }
  }
}

describe('bad payloads end in time, with exit 0 and under a memory cap', { timeout: 600_000 }, () => {
  test('at every event, and the hub outlives them', async () => {
    const home = await useConnected();
    await home.prompt('Before the bad payloads');
    const { pid } = await clientOf(home.sandbox).running();
    await sendAll(home, home.events);
    expect((await clientOf(home.sandbox).running()).pid).toBe(pid);
    console.log(`The hub's peak: ${megabytesOf(pid, 'VmHWM')} MB`);
    await home.expectGuarding();
    expect(await home.texts()).toContain('Before the bad payloads');
  });

  test('at every event, with no Perl and no hub that will start', async () => {
    const home = await useConnected();
    rmSync(join(home.sandbox.paths.bin, 'pipe.pl'));
    home.sandbox.write(home.sandbox.paths.run, 'A file, where the hub needs a folder.');
    await sendAll(home, home.events);
    rmSync(home.sandbox.paths.run);
  });
});
