// Packs the build as an extension.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const VSIX = 'harness-hub.vsix';
const MOST_BYTES = 3_000_000;

// The marketplace needs the README's links and picture as addresses, which are made from the repository's.
const rewriteRelativeLinks = 'repository' in JSON.parse(readFileSync('package.json', 'utf8'));
await createVSIX({ packagePath: VSIX, dependencies: false, allowMissingRepository: true, rewriteRelativeLinks });
const { size } = statSync(VSIX);
if (size > MOST_BYTES) {
  rmSync(VSIX);
  console.error(`${VSIX} came to ${size} bytes, over the limit of ${MOST_BYTES}, and was removed.`);
  process.exitCode = 1;
}
