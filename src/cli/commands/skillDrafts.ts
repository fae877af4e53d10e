import { dirname } from 'node:path';
import { Connectors } from '../../connectors/connectors';
import { writePrivateFile } from '../../core/files/privateFiles';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { age, oneLine, plural } from '../../core/text/text';
import { installDraft, polishDraft } from '../../hookServer/errands/skillDrafts';
import { Drafts } from '../../memory/experience/drafts';
import { thisRuntimeFolder } from '../runtimeFolder';
import { thisCaller, thisHub, thisSpeaker } from '../thisHub';
import { planAsData, printPlan } from './plans';

interface Options {
  readonly json?: boolean;
}

export async function suggest({ json }: Options): Promise<void> {
  const suggestions = await thisHub().call('suggestions', { caller: thisCaller() });
  const drafts = new Drafts(hubPaths(thisMachine())).list();
  const lines = [
    ...suggestions.flatMap(({ id, title, steps, sessions, time }) => [
      `${id}  ${oneLine(title)}  (${plural(sessions.length, 'session')}, last ${age(time)})`,
      ...steps.map((step) => `    ${oneLine(step.replaceAll('\n', '; '))}`),
    ]),
    ...(suggestions.length === 0 ? ["Nothing recurs in this project's sessions yet."] : []),
    ...drafts.map(({ name, file }) => oneLine(`Draft ${name}: ${file}`)),
  ];
  console.log(json ? JSON.stringify({ suggestions, drafts }) : lines.join('\n'));
}

export async function dismiss(id: string, { json }: Options): Promise<void> {
  await thisHub().call('dismissSuggestion', { caller: thisCaller(), id });
  console.log(json ? JSON.stringify({ dismissed: id }) : 'It will not be suggested again.');
}

export async function draft(id: string, { json }: Options): Promise<void> {
  const skill = await thisHub().call('skillFrom', { caller: thisCaller(), id });
  const added = new Drafts(hubPaths(thisMachine())).add(skill);
  const advice = `No harness loads it. Once you have read and edited it: harness-hub skills install ${added.name}`;
  console.log(json ? JSON.stringify(added) : `Drafted ${oneLine(added.file)}\n${advice}`);
}

export async function polish(name: string, harness: string, { json }: Options): Promise<void> {
  const order = { caller: thisSpeaker(), harness, name };
  const { file, before, after } = await polishDraft(thisMachine(), thisRuntimeFolder(), order);
  // Beside the folder and not in it, so that it is never installed or published with the draft.
  const proposal = `${dirname(file)}.polished.md`;
  writePrivateFile(proposal, after);
  const plan = {
    changes: [{ kind: 'file', path: file, before, after }] as const,
    notes: [`To take this version, move ${proposal} over the draft.`],
  };
  if (json) console.log(JSON.stringify({ proposal, ...planAsData(plan) }));
  else printPlan(`${oneLine(name)}: ${harness} proposes`, plan, { dryRun: true });
}

export function install(draftName: string, { json }: Options): void {
  const { name, ...plan } = installDraft(thisMachine(), new Connectors(thisMachine()), draftName);
  if (json) console.log(JSON.stringify({ name, ...planAsData(plan) }));
  else printPlan(`${name}: installed`, plan, {});
}
