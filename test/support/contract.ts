import { readHook } from '../../src/hookServer/hooks/hook';

/** What the hub makes of a native payload: the events, and the parsed reply (undefined for silence) to an outcome. */
export function hookOf(label, event, payload, env = {}) {
  const variables = Object.entries(env).map(([name, value]) => [`env.${name}`, value]);
  const header = { id: 'test', harness: label, event, ...Object.fromEntries(variables) };
  const hook = readHook({ header, body: Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload)) });
  const reply = (outcome = {}) => (hook.reply(outcome) === '' ? undefined : JSON.parse(hook.reply(outcome)));
  return { ...hook, event: hook.events.at(-1), reply };
}
