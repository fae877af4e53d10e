import { VERSION } from '../../src/core/product';
import { readSettledHook } from '../../src/hookServer/hooks/hook';
import { claimEndpoint } from '../../src/hookServer/socket/endpoint';
import { listen } from '../../src/hookServer/socket/listener';

/**
 * Stands in for the hub on the sandbox's own socket, with the real dialects, and answers each event with the outcome
 * that `script` gives, which is also told the harness's own name for the event. No real hub may be running.
 */
export async function scriptedHub(sandbox, script) {
  const events = [];
  const listener = await listen(claimEndpoint(sandbox.machine), async (request, { wait }) => {
    const { method } = request.header;
    if (method === 'status')
      return { kind: 'ok', text: JSON.stringify({ pid: process.pid, host: 'editor', version: VERSION }) };
    if (method) return { kind: 'error', text: `The scripted hub does not answer ${method}.` };
    const hook = await readSettledHook(request);
    let outcome = {};
    for (const event of hook.events) {
      events.push(event);
      outcome = (await script(event, wait, request.header.event)) ?? {};
    }
    return { kind: 'ok', text: hook.reply(outcome) };
  });
  const close = () => {
    listener.stopListening();
    listener.hangUp();
  };
  return { events, close };
}
