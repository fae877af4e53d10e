import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { messageOf } from '../../core/errors';
import type { HubEvent } from '../../core/events';
import type { Machine } from '../../core/machine';
import { Connectors } from '../connectors';
import { textOf } from '../dialect';
import type { Harness } from '../harness';
import { HARNESSES } from '../registry';
import { claudeCodeHistory } from './claudeCode';
import { clineHistory } from './cline';
import { codeBuddyHistory } from './codeBuddy';
import { codexHistory } from './codex';
import { continueHistory } from './continue';
import { copilotHistory } from './copilot';
import { geminiHistory } from './gemini';
import type { Entry, HistoryReader, Source, Transcript } from './history';
import { openClawHistory } from './openClaw';
import { openCodeHistory } from './openCode';
import { piHistory } from './pi';
import { qwenHistory } from './qwen';

/** A harness names its format and does not import it, so that neither the hub nor a hook loads a reader. */
const READERS = {
  'claude-code': claudeCodeHistory,
  cline: clineHistory,
  codebuddy: codeBuddyHistory,
  codex: codexHistory,
  continue: continueHistory,
  copilot: copilotHistory,
  gemini: geminiHistory,
  openclaw: openClawHistory,
  opencode: openCodeHistory,
  pi: piHistory,
  qwen: qwenHistory,
} satisfies Record<string, HistoryReader>;

export type HistoryFormat = keyof typeof READERS;

export interface FoundTranscript extends Transcript {
  readonly harness: string;
}

export interface PastEvent {
  readonly event: HubEvent;
  /** The branch at the time, where the transcript has it. */
  readonly branch?: string;
  readonly line?: number;
}

interface Listeners {
  reject: Source['reject'];
  /** A harness's history as a whole cannot be read. */
  skip(harness: string, reason: string): void;
}

/** The transcripts of every harness on the machine. */
export async function findTranscripts(machine: Machine, { reject, skip }: Listeners): Promise<FoundTranscript[]> {
  const connectors = new Connectors(machine);
  const found = new Map<string, FoundTranscript>();
  for (const harness of HARNESSES) {
    if (!harness.history) continue;
    try {
      for (const site of connectors.sites(harness.id)) {
        for await (const transcript of READERS[harness.history]({ harness, site, reject, asHook: hooksOf(harness) })) {
          const { file, session, subagent, cwd } = transcript;
          // Two of a harness's roots can share one history.
          const key = [file, session, subagent].join('\0');
          if (session && isFolder(cwd)) found.set(key, { ...transcript, harness: harness.id });
          else skip(harness.id, 'A session that names no folder on this machine belongs to no project.');
        }
      }
    } catch (error) {
      skip(harness.id, messageOf(error));
    }
  }
  return [...found.values()];
}

/** What hooks would have captured: prompts, tool calls, and of the model's texts those that ended a turn. */
export async function* eventsOf(transcript: FoundTranscript): AsyncGenerator<PastEvent> {
  let answer: PastEvent | undefined;
  for await (const past of everyEventOf(transcript)) {
    const { kind, subagent } = past.event;
    // What a subagent is asked and answers is part of a tool call of its session's.
    if (subagent) {
      if (kind === 'after-tool') yield past;
      continue;
    }
    if (answer && (kind === 'prompt' || kind === 'answer')) yield answer;
    answer = kind === 'answer' ? past : undefined;
    if (kind === 'prompt' || kind === 'after-tool') yield past;
  }
  if (answer) yield answer;
}

async function* everyEventOf(transcript: FoundTranscript): AsyncGenerator<PastEvent> {
  let time = statSync(transcript.file).mtimeMs;
  for await (const entry of transcript.entries()) {
    const { happening, cwd = '', line } = entry;
    if (!happening || (happening.kind === 'answer' && !happening.text.trim())) continue;
    time = timeOf(entry) ?? time;
    const origin = {
      harness: transcript.harness,
      session: entry.session || transcript.session,
      subagent: transcript.subagent || entry.subagent || undefined,
      cwd: isFolder(cwd) ? cwd : transcript.cwd,
    };
    yield { event: { id: '', time, can: [], ...origin, ...happening }, line, branch: entry.branch || undefined };
  }
}

function hooksOf({ dialect }: Harness): Source['asHook'] {
  return (point, payload) => [dialect?.points[point]?.read(payload)].flat()[0];
}

function isFolder(path: string): boolean {
  return isAbsolute(path) && !path.includes('\0');
}

const LAST_YEAR = 9999;

function timeOf({ time }: Entry): number | undefined {
  const date = new Date(typeof time === 'number' ? time : textOf(time));
  return date.getTime() > 0 && date.getUTCFullYear() <= LAST_YEAR ? date.getTime() : undefined;
}
