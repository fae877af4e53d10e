// Lets `npm start`, `npm test` and `npm pack` work on a fresh clone.
import { execSync } from 'node:child_process';
import { lstatSync, statSync } from 'node:fs';

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// `npm ci` would follow a link and empty the folder of the checkout that it points to.
const isLinked = lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink();

if (!isLinked && changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // A global install from git, or a dry run of `npm pack`, passes its own settings down to this.
  execSync('npm ci --include=dev --ignore-scripts --global=false --prefix=. --dry-run=false', { stdio: 'inherit' });
}
