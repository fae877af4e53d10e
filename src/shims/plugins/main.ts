// What a harness's loader file gets from `bin/plugin.cjs`. It is CommonJS because some harnesses cannot await a plugin.
import { thisMachine } from '../../core/machine';
import { clinePlugin } from './cline';
import { HubLink } from './hubLink';
import { openClawPlugin } from './openClaw';
import { openCodePlugin } from './openCode';
import { piPlugin } from './pi';

const PLUGINS = {
  cline: clinePlugin,
  kilo: openCodePlugin,
  openclaw: openClawPlugin,
  opencode: openCodePlugin,
  pi: piPlugin,
};

/** The working part of a harness's plugin. */
export function load(hubRoot: string, harness: keyof typeof PLUGINS, flags: readonly string[]): unknown {
  const machine = thisMachine();
  const hub = new HubLink({ ...machine, env: { ...machine.env, HARNESS_HUB_HOME: hubRoot } }, harness, flags);
  const plugin = PLUGINS[harness](hub);
  if (machine.env.HARNESS_HUB_PROBE === '1') void hub.probe().then(console.log);
  return plugin;
}
