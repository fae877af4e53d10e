import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
  ResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { useSandbox } from '../support/useSandbox';
import { EVERYTHING } from './everything';
import { bearer, CLI, connect, overHttp, overStdio, setRule, startEverythingOnHttp, startGateway } from './support';

/** Uses each part of the protocol, and returns all that came back. */
async function tour(transport) {
  const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {}, tasks: {} };
  const client = new Client({ name: 'test', version: '1' }, { capabilities });
  const asked = [];
  const answer = (schema, result) => client.setRequestHandler(schema, ({ params }) => asked.push(params) && result);
  answer(CreateMessageRequestSchema, { model: 'scripted', role: 'assistant', content: { type: 'text', text: 'Blue' } });
  answer(ElicitRequestSchema, { action: 'accept', content: { name: 'Zoë' } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: 'file:///a/root', name: 'A root' }] }));
  const notified = new Set();
  client.fallbackNotificationHandler = async ({ method }) => void notified.add(method);
  await connect(transport, client);

  const ask = (method, params = {}, options = {}) =>
    client.request({ method, params }, ResultSchema, options).catch(({ code, message }) => ({ code, message }));
  const call = (name, input = {}, options = {}) => ask('tools/call', { name, arguments: input }, options);
  const progress = [];
  const cancelling = new AbortController();
  const { task } = await ask('tools/call', { name: 'simulate-research-query', arguments: { topic: 'tea' }, task: {} });
  const { resources } = await ask('resources/list');
  const seen = {
    hello: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    tools: await ask('tools/list'),
    prompts: await ask('prompts/list'),
    templates: await ask('resources/templates/list'),
    resources,
    documents: await Promise.all(resources.map(({ uri }) => ask('resources/read', { uri }))),
    prompt: await ask('prompts/get', { name: 'args-prompt', arguments: { city: 'Köln' } }),
    completion: await ask('completion/complete', {
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'department', value: 'E' },
    }),
    level: await ask('logging/setLevel', { level: 'debug' }),
    echo: await call('echo', { message: 'héllo 👩‍👩‍👧 می‌خواهم' }),
    large: (await call('echo', { message: 'word '.repeat(200_000) })).content[0].text.length,
    image: await call('get-tiny-image'),
    structured: await call('get-structured-content', { location: 'Chicago' }),
    invalid: await call('get-sum', { a: 'one' }),
    unknown: await ask('no/such-method'),
    sampling: await call('trigger-sampling-request', { prompt: 'A colour?' }),
    elicitation: await call('trigger-elicitation-request'),
    roots: await call('get-roots-list'),
    slow: await call(
      'trigger-long-running-operation',
      { duration: 0.3, steps: 3 },
      { onprogress: (step) => progress.push(step) },
    ),
    cancelled: await call(
      'trigger-long-running-operation',
      { duration: 2, steps: 10 },
      { signal: cancelling.signal, onprogress: () => cancelling.abort('enough') },
    ),
    task: (await ask('tasks/result', { taskId: task.taskId })).content,
    ping: await ask('ping'),
    asked,
    // The SDK's client drops the last step when the reply comes with it.
    progress: progress.slice(0, 1),
  };
  await call('toggle-simulated-logging');
  await expect.poll(() => [...notified]).toContain('notifications/message');
  await call('toggle-simulated-logging');
  return seen;
}

test.each([
  ['stdio', 'stdio'],
  ['stdio', 'HTTP'],
  ['HTTP', 'stdio'],
  ['HTTP', 'HTTP'],
])(
  'a client on %s gets from the reference server on %s what it gets directly, but for a denied call',
  async (front, back) => {
    const sandbox = useSandbox();
    const url = back === 'HTTP' && (await startEverythingOnHttp(sandbox).url());
    const args = url ? ['--url', url] : ['--', ...EVERYTHING];
    const listening = front === 'HTTP' && (await startGateway(sandbox, ['--http', ...args]).url());
    const gateway = () =>
      listening ? overHttp(listening, bearer(sandbox)) : overStdio(sandbox, [...CLI, 'gateway', ...args]);

    const [direct, proxied] = await Promise.all([
      tour(url ? overHttp(url) : overStdio(sandbox, EVERYTHING)),
      tour(gateway()),
    ]);
    expect(proxied).toEqual(direct);
    expect(JSON.stringify([direct.sampling, direct.elicitation, direct.roots, direct.task])).toMatch(
      /Blue.*Zoë.*A root.*tea/,
    );
    expect(direct).toMatchObject({ progress: [{ progress: 1, total: 3 }], unknown: { code: -32601 } });

    setRule(sandbox, `${url ? '127.0.0.1' : 'server-everything'}/echo`);
    const client = await connect(gateway());
    expect(await client.callTool({ name: 'echo', arguments: { message: 'hi' } })).toEqual({
      isError: true,
      content: [{ type: 'text', text: expect.stringContaining('Echoes are forbidden here.') }],
    });
    expect((await client.callTool({ name: 'get-sum', arguments: { a: 1, b: 2 } })).content[0].text).toContain('3');
    await client.listTools();
    expect((await sandbox.json(['gateway', 'status'])).flags).toEqual([]);
  },
);
