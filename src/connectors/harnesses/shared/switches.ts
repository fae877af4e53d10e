import type { Review } from '../../harness';
import type { ConfigFile } from '../../parts';
import type { Site } from '../../site';

/** The setting with which Claude Code, and those that follow it, turn hooks off. */
export function allHooksSwitch(site: Site, settings: ConfigFile): Review {
  return site.read(settings, 'disableAllHooks') === true
    ? { switchedOff: `"disableAllHooks" in ${settings.path} turns every hook off. Remove it.` }
    : {};
}
