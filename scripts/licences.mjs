import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const REMARKS = {
  'sql.js': 'This also covers sql-wasm.wasm, its build of SQLite. SQLite is in the public domain.',
};

/** The licence of each library of which code is in one of these esbuild results. Throws for one that has none. */
export function licencesOf(results) {
  const sources = results
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.keys(inputs).filter((source) => inputs[source].bytesInOutput > 0));
  const folders = new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source) ?? []));
  const sections = new Set([...folders].map(sectionFor).sort());
  return ['Harness Hub bundles these libraries.', ...sections].join(`\n\n${'='.repeat(80)}\n`);
}

function sectionFor(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const own = readdirSync(folder).flatMap((file) => (LICENCE_FILE.test(file) ? join(folder, file) : []));
  // Some packages only name their licence.
  const standard = `scripts/licenceTexts/${license}.txt`;
  if (own.length === 0 && !existsSync(standard)) throw new Error(`${name} has no licence file. Add ${standard}.`);
  const texts = (own.length > 0 ? own : [standard]).map((file) => readFileSync(file, 'utf8').trim());
  const credit = own.length > 0 ? [] : `By ${author.name ?? author}.`;
  return [`${name} ${version} (${license})`, credit, REMARKS[name] ?? [], texts].flat().join('\n\n');
}
