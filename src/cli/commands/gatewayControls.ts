import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { age, oneLine } from '../../core/text/text';
import { shellsOf } from '../../hookServer/calls/callers';
import { acceptFlags, openFlags, sentenceOf } from '../../mcp/flags/ledger';
import { runningListeners } from '../../mcp/http/running';
import { Token } from '../../mcp/http/token';
import { thisCaller } from '../thisHub';

export function printToken({ rotate, json }: { rotate?: boolean; json?: boolean }): void {
  const stored = new Token(hubPaths(thisMachine()));
  const token = rotate ? stored.rotate() : stored.current();
  console.log(json ? JSON.stringify({ token }) : token);
}

export function printStatus({ json }: { json?: boolean }): void {
  const paths = hubPaths(thisMachine());
  const [listeners, flags] = [runningListeners(paths), openFlags(paths)];
  if (json) {
    console.log(JSON.stringify({ listeners, flags }));
    return;
  }
  if (listeners.length === 0) console.log('No HTTP listener is running.');
  for (const { kind, name, url, pid } of listeners) console.log(oneLine(`${kind} "${name}": ${url}, process ${pid}`));
  for (const flag of flags) console.log(oneLine(`Flagged in "${flag.server}", ${age(flag.time)}: ${sentenceOf(flag)}`));
  console.log(
    flags.length === 0
      ? 'Nothing is flagged.'
      : 'Flags are heuristics. If you trust what a server says, run `harness-hub gateway accept <name>`.',
  );
}

export function accept(server: string, { json }: { json?: boolean }): void {
  // A poisoned description could otherwise have the agent accept it.
  if (shellsOf(thisCaller()).length > 0)
    throw new Error('Only a person can accept a flag. Run this yourself, in a terminal outside the assistant.');
  const flags = acceptFlags(hubPaths(thisMachine()), server);
  if (flags.length === 0)
    throw new Error(oneLine(`Nothing is flagged in "${server}". \`harness-hub gateway status\` lists what is.`));
  const lines = flags.map((flag) => oneLine(`Accepted: ${sentenceOf(flag)}`));
  console.log(json ? JSON.stringify({ accepted: flags }) : lines.join('\n'));
}
