import { oneLine, plural } from '../../core/text';
import type { HistoryReport, PastProject } from './historyImport';

export function sessionsIn(projects: readonly PastProject[]): number {
  return projects.reduce((sum, { sessions }) => sum + sessions, 0);
}

export function describeProject({ sessions, harnesses }: PastProject): string {
  return `${plural(sessions, 'session')} (${harnesses.join(', ')})`;
}

export function describeProgress({ sessions, added }: HistoryReport, total: number): string {
  return `${sessions} of ${plural(total, 'session')}, ${plural(added, 'record')} added`;
}

export function describeResult({ sessions, added, duplicates, cancelled }: HistoryReport): string {
  const counts = `Added ${plural(added, 'record')} from ${plural(sessions, 'session')}; ${duplicates} already there or forgotten.`;
  return cancelled ? `Cancelled. ${counts} Import again to go on.` : counts;
}

/** A line for each thing that was skipped or could not be read. */
export function describeGaps({ skipped, problems, rejected }: HistoryReport): string[] {
  return [
    ...skipped.map(({ harness, reason }) => `Skipped ${harness}: ${reason}`),
    ...problems.map(({ file, line, reason }) => `${file}${line ? `, line ${line}` : ''}: ${reason}`),
    ...(rejected > problems.length ? [`And ${rejected - problems.length} more.`] : []),
  ].map(oneLine);
}
