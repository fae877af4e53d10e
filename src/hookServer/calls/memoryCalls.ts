import { projectOf } from '../../core/project';
import { isCapturedFrom, isOpenTo } from '../../core/settings/settings';
import type { SettingsFile } from '../../core/settings/settingsFile';
import { forget, forgetProject } from '../../memory/forgetting';
import { importLines } from '../../memory/importing';
import type { Memory } from '../../memory/memory';
import { editNote, remember } from '../../memory/notes';
import { Reading } from '../../memory/reading';
import { reunite } from '../../memory/reuniting';
import { PERSONAL, storedProjects } from '../../memory/store/projectFolders';
import type { Visitor } from '../../memory/visitor';
import type { Caller, Handlers, MemoryApi } from '../api';
import { type Callers, mayRead, shellsOf } from './callers';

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
    export: ({ caller, after, personal }) => {
      const project = projectFor(caller);
      return reading.export(personal ? { key: PERSONAL } : project, after);
    },
    projects: async () => storedProjects(library.paths).filter(({ key }) => key !== PERSONAL),
    remember: async ({ caller, ...note }, requestId) => {
      vetNote(caller, note);
      return remember(library, visitorOf(caller), note, requestId);
    },
    editNote: ({ caller, id, ...change }) => editNote(library, projectFor(caller), id, change),
    forget: ({ caller, ids, wholeSessions = false }) => forget(library, projectFor(caller), ids, wholeSessions),
    forgetProject: ({ caller }) => forgetProject(library, projectFor(caller)).then(() => null),
    reunite: ({ caller, from }) => reunite(library, projectFor(caller), from),
    suggestions: ({ caller }) => experience.suggestions(projectFor(caller)),
    dismissSuggestion: ({ caller, id }) => experience.dismiss(projectFor(caller), id).then(() => null),
    skillFrom: ({ caller, id }) => experience.skillFrom(projectFor(caller), id),
    import: ({ caller, ...given }) => {
      const { historyOf } = given;
      if (given.includeForgotten) refuseAgent(caller, 'bring back what was forgotten');
      const project = projectFor(caller);
      const { memory } = settings.inForce(callers.originOf(caller).folder, project);
      const isWanted = historyOf === undefined || isCapturedFrom(memory, historyOf);
      if (!isWanted) throw new Error(`The settings keep ${historyOf} from being captured in ${project.root}.`);
      return importLines(library, project, given, (record) => vetNote(caller, record));
    },
  };
}

/** A personal note is told to every session in every project. */
function vetNote(caller: Caller, { personal }: { readonly personal?: boolean }): void {
  if (personal) refuseAgent(caller, 'make a personal note');
}

function refuseAgent(caller: Caller, deed: string): void {
  if (caller.kind !== 'user' || shellsOf(caller).length > 0)
    throw new Error(`Only the user can ${deed}, in a terminal of their own and not in an assistant's shell.`);
}
