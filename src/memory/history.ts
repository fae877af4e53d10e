import type { HubEvent } from '../core/events';
import { shortHash } from '../core/hash';
import type { Project } from '../core/project';
import { recordOf } from './capture';
import { essenceOf } from './essence';

/** Turns the events of one transcript, in order, into lines for `import`, exactly as hooks would have captured them. */
export class HistoryLines {
  private readonly occurrences = new Map<string, number>();

  /** Undefined for an event that leaves no record. The event's own id is not used. */
  lineOf(event: HubEvent, project: Project): string | undefined {
    const record = recordOf(event, project);
    if (!record) return undefined;
    const essence = essenceOf(record);
    const occurrence = (this.occurrences.get(essence) ?? 0) + 1;
    this.occurrences.set(essence, occurrence);
    return JSON.stringify({ ...record, id: shortHash(essence, `${occurrence}`), occurrence });
  }
}
