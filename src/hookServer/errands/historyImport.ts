import { basename, dirname } from 'node:path';
import type { Unreadable } from '../../connectors/histories/history';
import { eventsOf, type FoundTranscript, findTranscripts, type PastEvent } from '../../connectors/histories/index';
import { messageOf } from '../../core/errors';
import type { Machine } from '../../core/machine';
import { type Project, projectOf } from '../../core/project';
import { isCapturedFrom } from '../../core/settings/settings';
import { SettingsFile } from '../../core/settings/settingsFile';
import { HistoryLines } from '../../memory/history';
import type { HubClient } from '../client';

/** A project in which harnesses have had sessions. */
export interface PastProject {
  readonly key: string;
  readonly folder: string;
  readonly sessions: number;
  readonly harnesses: readonly string[];
}

export interface HistoryReport {
  /** How many have been read to their end. */
  sessions: number;
  added: number;
  /** Already stored, or forgotten on purpose. */
  duplicates: number;
  /** How many of those were forgotten. */
  forgotten: number;
  /** How many lines or files could not be read. `problems` has the first of them. */
  rejected: number;
  readonly problems: Unreadable[];
  readonly skipped: { harness: string; reason: string }[];
  cancelled: boolean;
}

interface Watcher {
  readonly signal: AbortSignal;
  onProgress(report: Readonly<HistoryReport>): void;
}

/** Lines from one folder, each with its number in the transcript. */
interface Batch {
  readonly folder: string;
  readonly lines: { text: string; line?: number }[];
  characters: number;
}

const BATCH = { lines: 500, characters: 1 << 19 };
const PROBLEMS_KEPT = 100;

/** Carries the harnesses' own histories into memory. It runs in a front end, and the hub only gets redacted lines. */
export class HistoryImport {
  readonly report: HistoryReport = {
    sessions: 0,
    added: 0,
    duplicates: 0,
    forgotten: 0,
    rejected: 0,
    problems: [],
    skipped: [],
    cancelled: false,
  };
  /** By project key, then by session: its transcripts, with those of subagents last. */
  private readonly sessions = new Map<string, Map<string, FoundTranscript[]>>();
  private readonly projects = new Map<string, Project>();
  private readonly settings: SettingsFile;

  /** `variables` are those of a `UserCaller`. */
  constructor(
    private readonly machine: Machine,
    private readonly hub: HubClient,
    private readonly variables?: readonly string[],
    private readonly includeForgotten?: boolean,
  ) {
    this.settings = new SettingsFile(machine);
  }

  /** Those with the most sessions come first. */
  async find(): Promise<PastProject[]> {
    const transcripts = await findTranscripts(this.machine, {
      reject: (problem) => this.reject(problem),
      skip: (harness, reason) => this.skip(harness, reason),
    });
    const homes = new Map<string, string>();
    for (const transcript of transcripts.sort((a, b) => Number(Boolean(a.subagent)) - Number(Boolean(b.subagent)))) {
      const id = `${transcript.harness} ${transcript.session}`;
      // A subagent goes with its session, wherever it worked.
      const key = (transcript.subagent && homes.get(id)) || this.projectAt(transcript.cwd).key;
      homes.set(id, key);
      const sessions = this.sessions.get(key) ?? new Map<string, FoundTranscript[]>();
      this.sessions.set(key, sessions.set(id, [...(sessions.get(id) ?? []), transcript]));
    }
    const projects = [...this.sessions].map(([key, sessions]) => ({
      key,
      folder: basename(key) === '.git' ? dirname(key) : key,
      sessions: sessions.size,
      harnesses: [...new Set([...sessions.values()].flat().map(({ harness }) => harness))],
    }));
    return projects.sort((a, b) => b.sessions - a.sessions);
  }

  /**
   * Takes keys that `find` gave, and adds to no other project. `all` also follows sessions into projects in which none
   * began. Running it again after a cancel or a crash adds only what is missing.
   */
  async run(picked: readonly string[] | 'all', watcher: Watcher): Promise<HistoryReport> {
    const keys = picked === 'all' ? [...this.sessions.keys()] : picked;
    for (const transcripts of keys.flatMap((key) => [...(this.sessions.get(key)?.values() ?? [])])) {
      let counters = new Map<string, HistoryLines>();
      for (const transcript of transcripts) {
        // Subagents add to their session's count of each thing. A second file of the session itself is a copy.
        if (!transcript.subagent) counters = new Map();
        for await (const batch of this.batchesOf(transcript, counters, watcher.signal)) {
          if (picked === 'all' || picked.includes(this.projectAt(batch.folder).key)) await this.send(batch, transcript);
          else this.skip(transcript.harness, `A session went on in ${batch.folder}, whose project was not picked.`);
          watcher.onProgress(this.report);
        }
      }
      this.report.cancelled = watcher.signal.aborted;
      if (this.report.cancelled) break;
      this.report.sessions++;
      watcher.onProgress(this.report);
    }
    return this.report;
  }

  /** `counters` is by project key, since a session can move between projects. */
  private async *batchesOf(
    transcript: FoundTranscript,
    counters: Map<string, HistoryLines>,
    signal: AbortSignal,
  ): AsyncGenerator<Batch> {
    let batch: Batch | undefined;
    try {
      for await (const past of eventsOf(transcript)) {
        if (signal.aborted) return;
        const text = this.lineOf(past, counters);
        if (!text) continue;
        if (batch && (past.event.cwd !== batch.folder || isFull(batch))) {
          yield batch;
          batch = undefined;
        }
        batch ??= { folder: past.event.cwd, lines: [], characters: 0 };
        batch.lines.push({ text, line: past.line });
        batch.characters += text.length;
      }
    } catch (error) {
      this.reject({ file: transcript.file, reason: messageOf(error) });
    }
    if (batch) yield batch;
  }

  private lineOf({ event, branch }: PastEvent, counters: Map<string, HistoryLines>): string | undefined {
    const project = this.projectAt(event.cwd);
    if (this.settings.namesKeptOutFile(event, project)) return undefined;
    const lines = counters.get(project.key) ?? new HistoryLines();
    counters.set(project.key, lines);
    return lines.lineOf(event, { ...project, branch });
  }

  private async send({ folder, lines }: Batch, { harness, file }: FoundTranscript): Promise<void> {
    const project = this.projectAt(folder);
    // The hub would refuse too, but with an error that cannot be told from a failure.
    if (!isCapturedFrom(this.settings.inForce(folder, project).memory, harness)) {
      return this.skip(harness, `The settings keep it from being captured in ${folder}.`);
    }
    const tally = await this.hub.call('import', {
      caller: { kind: 'user', folder, variables: this.variables },
      lines: lines.map(({ text }) => text),
      historyOf: harness,
      includeForgotten: this.includeForgotten,
    });
    this.report.added += tally.added;
    this.report.duplicates += tally.duplicates;
    this.report.forgotten += tally.forgotten;
    for (const { index, reason } of tally.rejected) this.reject({ file, line: lines[index]?.line, reason });
  }

  private projectAt(folder: string): Project {
    const project = this.projects.get(folder) ?? projectOf(folder);
    this.projects.set(folder, project);
    return project;
  }

  private reject(problem: Unreadable): void {
    if (this.report.rejected++ < PROBLEMS_KEPT) this.report.problems.push(problem);
  }

  private skip(harness: string, reason: string): void {
    const { skipped } = this.report;
    if (!skipped.some((each) => each.harness === harness && each.reason === reason)) skipped.push({ harness, reason });
  }
}

function isFull({ lines, characters }: Batch): boolean {
  return lines.length >= BATCH.lines || characters >= BATCH.characters;
}
