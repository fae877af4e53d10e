// The hook's slow path: used when the Perl pipe is missing or has failed, and always on Windows.
import { fileURLToPath } from 'node:url';
import { messageOf } from '../core/errors';
import { openLog } from '../core/log';
import { thisMachine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { HubClient } from '../hookServer/client';
import { MAX_BODY_BYTES, type Request, readRequests } from '../hookServer/socket/wire';
import { HANDED_OVER, hookRequest, PATIENCE_SECONDS } from './hookHeader';

const machine = thisMachine();
const [mode] = process.argv.slice(2);

try {
  const wasHandedOver = Object.values(HANDED_OVER).some((each) => each === mode);
  const request = await (wasHandedOver
    ? new Promise<Request>((got) => readRequests(process.stdin, got))
    : ownRequest());
  const wasHeard = mode !== HANDED_OVER.unheard && (await print(await replyTo(request)));
  if (!wasHeard) (await import('../hookServer/hooks/withoutHub')).noteLostReply(machine, request);
  process.exit(0);
} catch (error) {
  openLog(hubPaths(machine), 'hook')(messageOf(error));
  // The command in the harness's config turns this into the neutral reply.
  process.exit(1);
}

async function replyTo(request: Request): Promise<string> {
  if (mode !== HANDED_OVER.spool) {
    const client = new HubClient(machine, fileURLToPath(new URL('.', import.meta.url)));
    const answer = await client.deliver(request, PATIENCE_SECONDS * 1000);
    if (answer.kind === 'ok') return answer.text;
  }
  const { answerWithoutHub } = await import('../hookServer/hooks/withoutHub');
  return answerWithoutHub(machine, request);
}

/** False when whoever ran the hook no longer listens. */
function print(reply: string): Promise<boolean> {
  return new Promise((done) => process.stdout.on('error', () => {}).write(reply, (error) => done(!error)));
}

async function ownRequest(): Promise<Request> {
  const [harness, event, ...flags] = process.argv.slice(2);
  const chunks: Buffer[] = [];
  let bytes = 0;
  await new Promise((done) => {
    setTimeout(done, PATIENCE_SECONDS * 1000);
    process.stdin.on('end', done).on('data', (chunk: Buffer) => {
      if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
      bytes += chunk.length;
    });
  });
  return hookRequest({ harness, event, flags, parent: process.ppid, cwd: process.cwd() }, Buffer.concat(chunks));
}
