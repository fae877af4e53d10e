import type { Harness } from '../harness';
import { ProjectInstructions } from '../instructions/projectInstructions';
import { ProjectWiring } from '../project/projectWiring';
import { draftWithdrawOwnSkills } from '../skills/userSkills';
import { draftUninstall } from './connection';
import type { Draft } from './draft';

/** Undoes all that was written outside the hub's folder: in projects first, then in the home. */
export function draftUninstallEverything(draft: Draft, harnesses: readonly Harness[]): void {
  const { manifest } = draft;
  manifest.projectConnections = manifest.projectConnections.filter(({ root }) => draft.disk.exists(root));
  for (const { harness: id, root } of manifest.projectConnections) {
    const harness = harnesses.find((each) => each.id === id);
    if (harness) new ProjectWiring(draft, harness, root).uninstall(false);
  }
  for (const root of Object.keys(manifest.projects)) {
    const project = new ProjectInstructions(draft, root);
    project.removeBlocks(harnesses, []);
    project.forget();
  }
  draftWithdrawOwnSkills(draft, harnesses);
  for (const harness of harnesses) draftUninstall(draft, harness, [harness]);
}
