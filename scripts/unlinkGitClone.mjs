// To prepare `npm install --global <git URL>`, npm runs an install in a temporary clone. That one inherits --global, and
// so puts a link to the clone where the package is about to be unpacked. The command would go when the clone does.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_: preparing, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;

if (preparing && prefix) {
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
  }
}
