// Each session of a harness waits for this, so the build makes it one file of its own.
import '../../mcp/uncompiledSchemas';
import { thisMachine } from '../../core/machine';
import { serveStdio } from '../../mcp/server';
import { thisHub } from '../thisHub';

export function mcp({ harness }: { harness?: string }): Promise<void> {
  return serveStdio(thisMachine(), thisHub(), harness);
}
