import { canResume, workerHarness } from '../../connectors/running/headlessLaunch';
import type { Party } from '../../core/messages';
import { projectOf } from '../../core/project';
import { isCapturedFrom, isRelayOpenTo } from '../../core/settings/settings';
import type { SettingsFile } from '../../core/settings/settingsFile';
import type { Workers } from '../../relay/workers/workers';
import type { Caller, Handlers } from '../api';
import { shellsOf } from './callers';
import type { WorkerApi } from './delegationApi';

/** `partyOf` refuses a caller to whom the relay is closed. */
export function workerCalls(
  workers: Workers,
  settings: SettingsFile,
  partyOf: (caller: Caller) => Promise<Party>,
): Handlers<WorkerApi> {
  return {
    workers: async ({ caller, allProjects }) => {
      await workers.reap();
      const project = caller.projectKey ?? projectOf(caller.folder).key;
      const seesAll = allProjects && shellsOf(caller).length === 0;
      return workers.book.pages.map(({ worker }) => worker).filter((worker) => seesAll || worker.project === project);
    },

    cancelWorker: async ({ caller, name }) => workers.cancel(name, await partyOf(caller)),

    admitWorker: async ({ caller, ...application }) => {
      await workers.reap();
      const requester = await partyOf(caller);
      const here = settings.inForce(requester.cwd, projectOf(requester.cwd));
      const { id, name } = workerHarness(application.harness);
      if (!isRelayOpenTo(here, id))
        throw new Error(`The settings limit this project to assistants other than ${name}.`);
      const task = isCapturedFrom(here.memory, id) ? application.task : undefined;
      return {
        worker: workers.admit({ ...application, task }, requester, here.workers),
        minutes: here.workers.minutes,
      };
    },

    placeWorker: async ({ id, worktree }) => {
      workers.place(id, worktree);
      return null;
    },

    steersForWorker: async ({ id, harness, run }) =>
      workers.steersAfter(id, run, (session) => canResume(workerHarness(harness), session)) ?? null,

    endWorker: async ({ id, result }) => {
      workers.end(id, result);
      return null;
    },
  };
}
