import { projectOf } from '../../core/project';
import { isCapturedFrom, isOpenTo } from '../../core/settings';
import type { SettingsFile } from '../../core/settingsFile';
import { forget, forgetProject } from '../../memory/forgetting';
import { importLines, reunite } from '../../memory/importing';
import type { Memory } from '../../memory/memory';
import { editNote, remember } from '../../memory/notes';
import { Reading } from '../../memory/reading';
import { PERSONAL, storedProjects } from '../../memory/store/projectFolders';
import type { Visitor } from '../../memory/visitor';
import type { Caller, Handlers, MemoryApi } from '../api';
import { type Callers, mayRead } from './callers';

/** Memory's calls, each let through only for a caller who may use that project's memory. */
export function memoryCalls(
  { library, experience }: Memory,
  settings: SettingsFile,
  callers: Callers,
): Handlers<MemoryApi> {
  const reading = new Reading(library);

  const visitorOf = (caller: Caller): Visitor => {
    const { folder, harness, session, disable } = callers.originOf(caller);
    const project =
      caller.kind === 'user' && caller.projectKey ? { key: caller.projectKey, root: folder } : projectOf(folder);
    const isAllowed =
      caller.kind === 'user'
        ? mayRead(settings, caller, folder)
        : isOpenTo(settings.inForce(folder, project, disable).memory, harness);
    if (!isAllowed) throw new Error('The user has turned memory off here, or limited it to other assistants.');
    return { project, harness, session };
  };
  const projectFor = (caller: Caller): Visitor['project'] => visitorOf(caller).project;

  return {
    search: ({ caller, ...search }) =>
      reading.search(projectFor(caller), search, (key) => caller.kind === 'user' && mayRead(settings, caller, key)),
    get: ({ caller, ids }) => reading.get(projectFor(caller), ids),
    notes: ({ caller }) => reading.notes(projectFor(caller)),
    sessions: ({ caller, ...page }) => reading.sessions(projectFor(caller), page),
    session: ({ caller, id, ...page }) => reading.session(projectFor(caller), id, page),
    export: ({ caller, after, personal }) => reading.export(personal ? { key: PERSONAL } : projectFor(caller), after),
    projects: async () => storedProjects(library.paths).filter(({ key }) => key !== PERSONAL),
    remember: async ({ caller, ...note }, requestId) => remember(library, visitorOf(caller), note, requestId),
    editNote: ({ caller, id, ...change }) => editNote(library, projectFor(caller), id, change),
    forget: ({ caller, ids, wholeSessions = false }) => forget(library, projectFor(caller), ids, wholeSessions),
    forgetProject: ({ caller }) => forgetProject(library, projectFor(caller)).then(() => null),
    reunite: ({ caller, from }) => reunite(library, projectFor(caller), from),
    suggestions: ({ caller }) => experience.suggestions(projectFor(caller)),
    dismissSuggestion: ({ caller, id }) => experience.dismiss(projectFor(caller), id).then(() => null),
    skillFrom: ({ caller, id }) => experience.skillFrom(projectFor(caller), id),
    import: ({ caller, lines, historyOf, more }) => {
      const project = projectFor(caller);
      const { memory } = settings.inForce(callers.originOf(caller).folder, project);
      const isWanted = historyOf === undefined || isCapturedFrom(memory, historyOf);
      if (!isWanted) throw new Error(`The settings keep ${historyOf} from being captured in ${project.root}.`);
      return importLines(library, project, lines, more);
    },
  };
}
