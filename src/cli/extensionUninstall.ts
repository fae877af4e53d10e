// The editor runs this some time after the extension was removed, with no window and without the user's shell variables.
import { existsSync } from 'node:fs';
import { Connectors } from '../connectors/connectors';
import { HARNESSES } from '../connectors/registry';
import { messageOf } from '../core/errors';
import { openLog } from '../core/log';
import { thisMachine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { unregisterCopy } from '../shims/install';
import { endBetweenTasks } from './endingSignal';
import { thisRuntimeFolder } from './runtimeFolder';
import { thisHub } from './thisHub';

endBetweenTasks();
const machine = thisMachine();
const paths = hubPaths(machine);

// Without the hub's folder, nothing was connected from this machine. The memory is always kept.
if (existsSync(paths.root) && unregisterCopy(machine, thisRuntimeFolder()).length === 0) {
  const log = openLog(paths, 'uninstall');
  const connectors = new Connectors(machine);
  for (const { id, name } of HARNESSES) {
    try {
      const { changes, notes } = connectors.uninstall(id);
      if (changes.length > 0) log([`Disconnected ${name}.`, ...notes].join(' '));
    } catch (error) {
      log(`${name} could not be disconnected. ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  await thisHub().stop();
}
