import { messageOf } from '../../core/errors';
import type { Outcome } from '../../core/events';
import type { Machine } from '../../core/machine';
import type { UnhookedCall } from '../../hookServer/api';
import type { HubClient } from '../../hookServer/client';
import type { CalledTool } from './toolCall';

/** Waiting for a hub that will not start takes seconds, which not every call should pay. */
const TRY_HUB_AGAIN_MS = 60_000;

/** Holds an upstream's calls against the policy: in the hub, or here when no hub answers. */
export class CallGuard {
  private tryHubFrom = 0;

  constructor(
    private readonly machine: Machine,
    private readonly hub: HubClient,
    private readonly server: string,
    private readonly folder: string,
  ) {}

  /** A call that cannot be judged is denied. */
  async reasonToDeny({ name, input }: CalledTool, signal: AbortSignal): Promise<string | undefined> {
    const { server, folder } = this;
    const tool = { kind: 'mcp', name: `${server}/${name}`, server, tool: name, input } as const;
    const call = { tool, cwd: folder, via: 'gateway', disable: this.machine.env.HARNESS_HUB_DISABLE };
    try {
      const { deny } = await this.outcomeOf(call, signal);
      // The reason may send the user to "this project", which a chat does not show.
      return deny === undefined ? undefined : `${deny} The project's folder is ${folder}`;
    } catch (error) {
      const cause = error instanceof RangeError ? 'its arguments are nested too deeply.' : messageOf(error);
      return `Harness Hub's guard could not judge this call, so it was not made: ${cause}`;
    }
  }

  private async outcomeOf(call: UnhookedCall, signal: AbortSignal): Promise<Pick<Outcome, 'deny'>> {
    if (performance.now() >= this.tryHubFrom || (await this.hub.running())) {
      try {
        return await this.hub.call('guardCall', call, signal);
      } catch (error) {
        if (signal.aborted || error instanceof RangeError) throw error;
        this.tryHubFrom = performance.now() + TRY_HUB_AGAIN_MS;
      }
    }
    const { guardWithoutHub } = await import('../../hookServer/hooks/withoutHub');
    return guardWithoutHub(this.machine, call);
  }
}
