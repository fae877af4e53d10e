import { MCP_SERVER_NAME } from '../../core/product';
import { ConfigError } from '../configError';
import type { Harness } from '../harness';
import { server } from '../parts';
import type { Site } from '../site';
import type { Draft } from './draft';
import { findAll, NAME_IS_TAKEN } from './recognize';
import { checkShape } from './shape';

/** A server that a plugin adds joins those in the config, so that must be as sound as if we wrote to it. */
export function checkRoomForPluginServer(draft: Draft, { wiring }: Harness, site: Site): void {
  for (const { file, at } of wiring.pluginAddsServer ? wiring.servers(site) : []) {
    const document = draft.document(file);
    const place = server(file, at, {});
    checkShape(document, place);
    const namesake = findAll(document.data, place, draft).find(({ name }) => name === MCP_SERVER_NAME);
    // An entry with nothing to run only switches ours on or off.
    if (namesake?.owner === 'other' && (namesake.value.command || namesake.value.url)) {
      throw new ConfigError(file.path, document.lineOf(namesake.path), NAME_IS_TAKEN);
    }
  }
}
