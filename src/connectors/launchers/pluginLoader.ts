import { OWNER_MARK, PROJECT_FLAG } from '../../core/product';
import type { OwnedFile } from '../parts';
import type { Site } from '../site';
import type { ProgramLaunch } from './launch';
import { hubPlaceOf, USUAL_PLACE } from './shellLines';

export const PLUGIN_NAME = 'harness-hub';
export const PLUGIN_NOTICE = `${OWNER_MARK}: generated, so edits are lost.`;

/** In the hub's `bin` folder. It leads to the current build's plugins. */
export const PLUGIN_LAUNCHER = 'plugin.cjs';

/** How a harness wants a plugin's default export. */
export interface PluginForm {
  readonly harness: string;
  /** The source of one that does nothing. */
  idle(name: string): string;
  /** It is a function, which the working plugin replaces. An object keeps its name and manifest. */
  readonly isFunction?: boolean;
}

/** The file in a harness's folder. It holds no behaviour, so an update never changes it. */
export function pluginLoader(site: Site, form: PluginForm, path: string): OwnedFile {
  const isUsers = site.scope === 'user';
  const launcher = `${(isUsers ? hubPlaceOf(site) : USUAL_PLACE).path}/bin/${PLUGIN_LAUNCHER}`;
  // A harness keeps only one plugin of each name.
  const [name, flags] = isUsers ? [PLUGIN_NAME, []] : [`${PLUGIN_NAME}-project`, [PROJECT_FLAG]];
  const working = `createRequire(launcher)(launcher).load(${JSON.stringify(form.harness)}, ${JSON.stringify(flags)})`;
  const text = `// ${PLUGIN_NOTICE}
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { resolve } from "node:path";

let plugin = ${form.idle(JSON.stringify(name))};
try {
  const launcher = resolve(homedir(), ${JSON.stringify(launcher)});
  plugin = ${form.isFunction ? working : `{ ...plugin, ...${working} }`};
} catch {
  // Where Harness Hub is not installed, the plugin does nothing.
}
export default plugin;
`;
  return { kind: 'file', path, text, isPlugin: true };
}

/** Loads a loader as a module, whatever the package around it says. Under a probe it then prints the hub's answer. */
export function pluginProbe(path: string): ProgramLaunch {
  const script = `import('data:text/javascript;base64,' + fs.readFileSync(process.argv[1], 'base64'))`;
  return { command: process.execPath, args: ['-e', script, path] };
}
