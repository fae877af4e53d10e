// A stdio server that takes its replies from a JSON file, by method, and notes each line that it is sent.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const script = process.argv[2];
const read = () => JSON.parse(readFileSync(script, 'utf8'));
const pids = [process.pid];

if (read().stubborn) {
  const stay = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  pids.push(spawn(process.execPath, ['-e', stay], { stdio: 'inherit' }).pid);
  process.on('SIGTERM', () => console.error('asked to end'));
  setInterval(() => {}, 1000);
}
appendFileSync(`${script}.pids`, `${pids.join('\n')}\n`);

const HELLO = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'm', version: '1' } };

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync(`${script}.heard`, `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  const { [method]: result, instructions, after } = read();
  if (method === 'notifications/initialized' && after) console.log(JSON.stringify(after));
  if (id === undefined || method === undefined || params?.name === 'hang') continue;
  if (params?.name === 'die') {
    console.error('out of cheese');
    process.exit(3);
  }
  const byDefault = method === 'initialize' ? { ...HELLO, instructions } : { content: [] };
  console.log(
    typeof result === 'string' ? result : JSON.stringify({ jsonrpc: '2.0', id, result: result ?? byDefault }),
  );
}
