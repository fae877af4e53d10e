import { HubClosing, messageOf } from '../../core/errors';
import type { HubEvent, Outcome, ToolCall } from '../../core/events';
import type { Machine } from '../../core/machine';
import type { Project } from '../../core/project';
import type { Library } from '../library';
import { Reading } from '../reading';
import { answerOf } from './answer';
import { MemoryFolder, SHOWN_FOLDER } from './folder';
import { requestOf } from './request';
import { Tree } from './tree';

const REFUSALS = {
  write: `${SHOWN_FOLDER} is a read-only view of the project's memory, so nothing was run. Save a note with memory_store, or remove one with memory_forget.`,
  shutOut: 'The user has turned memory off here, or limited it to other assistants.',
};
const ANSWERED = 'Harness Hub answered this call from memory, in place of the tool. There is no need to retry it.';

/** A rewrite keeps a call's other arguments, and some harnesses take it as approval. These cannot widen what runs. */
const IDLE_ARGUMENTS = ['description', 'timeout'];
/** Between single quotes, such a path means the same in every shell. */
const QUOTABLE = /^[^'‘-‛\\\p{Cc}]+$/u;

/** Answers tool calls on the memory folder before they run. */
export class Browser {
  private readonly folder: MemoryFolder;
  private readonly reading: Reading;

  constructor(
    machine: Machine,
    private readonly library: Library,
  ) {
    this.folder = new MemoryFolder(machine);
    this.reading = new Reading(library);
    library.answers.clear();
  }

  /** Undefined for any event that is not about the folder. The others must not be captured. */
  handle(event: HubEvent, project: Project, mayRead: boolean): Outcome | Promise<Outcome> | undefined {
    if (event.kind !== 'before-tool' && event.kind !== 'after-tool') return undefined;
    const request = requestOf(event.tool, event.cwd, this.folder);
    if (!request) return undefined;
    const { answers } = this.library;
    const call = [event.harness, event.session, event.tool.callId ?? event.id].join('\0');
    if (event.kind === 'after-tool') answers.release(call);
    if (event.kind === 'after-tool' || !event.can.includes('deny')) return {};
    if (!mayRead) return { deny: REFUSALS.shutOut };
    if (request.kind === 'write') return { deny: REFUSALS.write };

    const { generation } = answers;
    return answerOf(request, this.folder, new Tree(this.reading, project))
      .then((answer): Outcome => {
        const field = event.can.includes('rewrite') ? rewritableField(event.tool) : undefined;
        if (!field || !QUOTABLE.test(answers.folder) || answers.generation !== generation) {
          return { deny: `${ANSWERED}\n${answer}` };
        }
        const file = answers.write(call, answer);
        return { rewrite: { [field]: event.tool.kind === 'shell' ? `cat '${file}'` : file } };
      })
      .catch((error) => {
        if (error instanceof HubClosing) throw error;
        return { deny: `Memory could not be read: ${messageOf(error)}` };
      });
  }
}

function rewritableField(tool: ToolCall): string | undefined {
  const field = 'field' in tool ? tool.field : undefined;
  return Object.keys(tool.input).every((name) => name === field || IDLE_ARGUMENTS.includes(name)) ? field : undefined;
}
