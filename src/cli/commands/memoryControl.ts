import { resolve } from 'node:path';
import { thisMachine } from '../../core/machine';
import { isKeyOf, projectOf } from '../../core/project';
import { oneLine, plural } from '../../core/text/text';
import { MemorySwitches } from '../../hookServer/errands/memorySwitches';
import { thisCaller, thisHub } from '../thisHub';

interface ForgetOptions {
  readonly session?: boolean;
  readonly project?: true | string;
  readonly json?: boolean;
}

export async function forget(ids: string[], { session, project, json }: ForgetOptions): Promise<void> {
  if (project) return forgetProject(project === true ? undefined : resolve(project), json);
  const result = await thisHub().call('forget', { caller: thisCaller(), ids, wholeSessions: session });
  if (json) console.log(JSON.stringify(result));
  else if (result.forgotten.length > 0) console.log(`Forgot ${plural(result.forgotten.length, 'record')}.`);
  if (result.unknown.length > 0) throw new Error(`This project has no record ${oneLine(result.unknown.join(', '))}.`);
}

async function forgetProject(path: string | undefined, json: boolean | undefined): Promise<void> {
  const stored =
    path === undefined
      ? [projectOf(process.cwd())]
      : (await thisHub().call('projects', {})).filter(({ key }) => isKeyOf(key, path));
  if (stored.length === 0) throw new Error(`No memory is stored for ${path}. \`harness-hub projects\` lists what is.`);
  for (const { key } of stored) await thisHub().call('forgetProject', { caller: { ...thisCaller(), projectKey: key } });
  const keys = stored.map(({ key }) => key);
  console.log(json ? JSON.stringify({ forgotten: keys }) : `Forgot everything of ${oneLine(keys.join(' and '))}.`);
}

export function setCapture(capture: boolean, { project, json }: { project?: boolean; json?: boolean }): void {
  const folder = project ? projectOf(process.cwd()).root : undefined;
  const switches = new MemorySwitches(thisMachine());
  if (capture) switches.resume(folder);
  else switches.pause(folder);
  const where = folder ? `in ${oneLine(folder)}` : 'wherever a project has no setting of its own';
  console.log(
    json ? JSON.stringify({ capture, project: folder }) : `Capture is ${capture ? 'on' : 'paused'} ${where}.`,
  );
}

export async function projects({ json }: { json?: boolean }): Promise<void> {
  const stored = await thisHub().call('projects', {});
  const lines = stored.map(({ key, bytes, exists }) => {
    const size = `${(Math.ceil((10 * bytes) / 2 ** 20) / 10).toFixed(1)} MB`.padStart(10);
    return `${size}  ${oneLine(key)}${exists ? '' : '  (gone; if it moved, run `harness-hub reunite` with this path there)'}`;
  });
  console.log(json ? JSON.stringify(stored) : lines.join('\n') || 'No project has a memory yet.');
}

export async function reunite(path: string, { json }: { json?: boolean }): Promise<void> {
  const records = await thisHub().call('reunite', { caller: thisCaller(), from: resolve(path) });
  console.log(
    json ? JSON.stringify({ records }) : `This project now has the ${plural(records, 'record')} of ${oneLine(path)}.`,
  );
}
