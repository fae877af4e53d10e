// The process that runs one worker. It lives outside the hub, which may move or be killed meanwhile.
import { json } from 'node:stream/consumers';
import { messageOf } from '../../core/errors';
import type { Instructions, Report } from '../../hookServer/errands/spawnWorker';
import { supervise } from './supervise';

// The requester need not stay to listen.
process.stdout.on('error', () => {});
const report = (news: Report): void => void process.stdout.write(`${JSON.stringify(news)}\n`);

try {
  report({ result: await supervise((await json(process.stdin)) as Instructions, (worker) => report({ worker })) });
} catch (error) {
  report({ refusal: messageOf(error) });
}
