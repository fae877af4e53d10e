// Connects Codex, connects again and uninstalls, with each text of a corpus as its config.toml.
// The corpus has a JSON object a line: {"name", "text"}.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { Connectors } from '../src/connectors/connectors';
import { messageOf } from '../src/core/errors';

const corpus = process.argv[2];
if (!corpus) {
  console.error('Usage: npm run check:toml -- <corpus.jsonl>');
  process.exit(2);
}

const lines = readFileSync(corpus, 'utf8').split('\n');
const samples = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
let passed = 0;
for (const { name, text } of samples) {
  const home = mkdtempSync(join(tmpdir(), 'hh-'));
  try {
    check(home, text);
    passed++;
  } catch (error) {
    console.error(`${name}: ${messageOf(error)}`);
  } finally {
    rmSync(home, { recursive: true });
  }
}
console.log(`${passed} of ${samples.length} passed.`);
process.exitCode = passed > 0 && passed === samples.length ? 0 : 1;

function check(home: string, text: string): void {
  const connectors = new Connectors({ platform: process.platform, home, env: {} });
  const config = join(home, '.codex', 'config.toml');
  const read = (): string => readFileSync(config, 'utf8');
  const dataOf = (toml: string): object => parse(toml, { integersAsBigInt: 'asNeeded' });
  mkdirSync(join(home, '.codex'));
  writeFileSync(config, text);

  connectors.connect('codex');
  const { mcp_servers: servers, ...rest } = dataOf(read()) as Record<string, object>;
  assert.deepEqual(Object.keys(servers ?? {}), ['hub'], 'the server was not added');
  assert.deepEqual(rest, { ...dataOf(text) }, "the user's data changed");
  assert.deepEqual(connectors.connect('codex').changes, [], 'a rerun wrote something');
  connectors.uninstall('codex');
  assert.equal(read(), text, 'uninstall gave back other bytes');

  // After an edit by the user, the kept original is of no use, and our entry has to come out by syntax.
  const edit = (toml: string): string => toml.replace(/^\ufeff?/, `$&# mine${text.includes('\r\n') ? '\r\n' : '\n'}`);
  connectors.connect('codex');
  writeFileSync(config, edit(read()));
  connectors.uninstall('codex');
  assert.equal(read(), edit(text), 'uninstall after an edit gave back other bytes');
}
