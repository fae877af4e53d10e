import { delimiter } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { Connectors } from '../../connectors/connectors';
import { workerHarnesses } from '../../connectors/running/headlessLaunch';
import { waysToOpen } from '../../connectors/running/opening';
import { searchPath } from '../../connectors/running/programs';
import { resumeLaunch } from '../../connectors/running/resume';
import { versionsOf } from '../../connectors/running/versions';
import { type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { AuditLog } from '../../guard/auditLog';
import { MemorySwitches } from '../../hookServer/errands/memorySwitches';
import { installDraft, polishDraft } from '../../hookServer/errands/skillDrafts';
import { Drafts } from '../../memory/experience/drafts';
import { installCommandLink } from '../../shims/commandLink';
import { installRuntime } from '../../shims/install';
import { auditText } from '../guard/guardText';
import { learnHarnessNames } from '../ui/harnessNames';
import { checkCommand } from './checkCommand';
import { type Failure, failureOf } from './failure';
import { Openings } from './openings';
import { HARNESS_NAMES, survey } from './survey';

learnHarnessNames(HARNESS_NAMES);

const machine = thisMachine();
const connectors = new Connectors(machine);
const switches = new MemorySwitches(machine);
const openings = new Openings(machine);
const drafts = new Drafts(hubPaths(machine));

const operations = {
  installRuntime: installOwnRuntime,
  installCommandLink: afterInstalling(() => installCommandLink(machine)),
  survey: (projectRoots: string[]) => survey(connectors, switches, hubPaths(machine), projectRoots),
  planConnect: connectors.planConnect.bind(connectors),
  connect: afterInstalling(connectors.connect.bind(connectors)),
  planUninstall: connectors.planUninstall.bind(connectors),
  uninstall: connectors.uninstall.bind(connectors),
  planCopyServer: connectors.planCopyServer.bind(connectors),
  copyServer: connectors.copyServer.bind(connectors),
  planShareSkill: connectors.planShareSkill.bind(connectors),
  shareSkill: connectors.shareSkill.bind(connectors),
  drafts: drafts.list.bind(drafts),
  addDraft: drafts.add.bind(drafts),
  settleDraft: drafts.settle.bind(drafts),
  polishDraft: polishDraft.bind(undefined, machine, workerData),
  installDraft: installDraft.bind(undefined, machine, connectors),
  versions: (ids: string[], openFolders: string[]) => versionsOf(openFolders.reduce(withoutProgramsOf, machine), ids),
  resumeLaunch: resumeLaunch.bind(undefined, machine),
  workerHarnesses: workerHarnesses.bind(undefined, machine),
  waysToOpen: waysToOpen.bind(undefined, machine),
  prepareOpening: openings.prepare.bind(openings),
  releaseOpening: openings.release.bind(openings),
  pauseCapture: switches.pause.bind(switches),
  resumeCapture: switches.resume.bind(switches),
  limitHarnesses: switches.limit.bind(switches),
  auditText: () => auditText(new AuditLog(hubPaths(machine)).decisions()),
  checkCommand: checkCommand.bind(undefined, machine),
  planSync: connectors.planSync.bind(connectors),
  sync: connectors.sync.bind(connectors),
  planStopSync: connectors.planStopSync.bind(connectors),
  stopSync: connectors.stopSync.bind(connectors),
};

export type Operations = typeof operations;
export type Request = { readonly id: number; readonly name: keyof Operations; readonly args: unknown[] };
export type Reply = { readonly result: unknown } | { readonly failure: Failure };

parentPort?.on('message', async (request: Request) => parentPort?.postMessage([request.id, await replyTo(request)]));

async function replyTo({ name, args }: Request): Promise<Reply> {
  try {
    return { result: await Reflect.apply(operations[name], undefined, args) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

function installOwnRuntime(): void {
  installRuntime(machine, { folder: workerData, host: 'editor' });
}

/** For work that points at the launchers, which a purge may have removed since the window opened. */
function afterInstalling<Args extends unknown[], Result>(work: (...args: Args) => Result): typeof work {
  return (...args) => {
    installOwnRuntime();
    return work(...args);
  };
}

/** The editor may have been started with a project's own programs on its PATH, and they run with nobody asked. */
function withoutProgramsOf(before: Machine, folder: string): Machine {
  return { ...before, env: { ...before.env, PATH: searchPath(before, folder).join(delimiter) } };
}
