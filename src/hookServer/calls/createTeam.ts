import { Connectors } from '../../connectors/connectors';
import { SKILL } from '../../connectors/skills/memorySkill';
import type { Machine } from '../../core/machine';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Library } from '../../memory/library';
import { sharedNotes } from '../../memory/sharedNotes';
import { Team } from '../../team/team';

export function createTeam(machine: Machine, library: Library, settings: SettingsFile): Team {
  const links = { ownSkill: SKILL.name, relink: (): string[] => new Connectors(machine).relink() };
  const isEnabled = (key: string): boolean => {
    const root = key.replace(/[\\/]\.git$/, '');
    return settings.inForce(root, { key, root }).memory.enabled;
  };
  return new Team(library.paths, links, sharedNotes(library, isEnabled));
}
