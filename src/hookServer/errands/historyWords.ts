import { oneLine, plural } from '../../core/text/text';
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

export function describeResult(report: HistoryReport): string {
  const { sessions, added, cancelled } = report;
  const counts = `Added ${plural(added, 'record')} from ${plural(sessions, 'session')}; ${describeLeftOut(report)}`;
  return cancelled ? `Cancelled. ${counts} Import again to go on.` : counts;
}

export function describeLeftOut({ duplicates, forgotten }: Pick<HistoryReport, 'duplicates' | 'forgotten'>): string {
  const known = `${duplicates - forgotten} already there.`;
  if (forgotten === 0) return known;
  return `${known} ${forgotten} left out as forgotten or paused; \`harness-hub import --include-forgotten\` takes those too.`;
}

/** A line for each thing that was skipped or could not be read. */
export function describeGaps({ skipped, problems, rejected }: HistoryReport): string[] {
  return [
    ...skipped.map(({ harness, reason }) => `Skipped ${harness}: ${reason}`),
    ...problems.map(({ file, line, reason }) => `${file}${line ? `, line ${line}` : ''}: ${reason}`),
    ...(rejected > problems.length ? [`And ${rejected - problems.length} more.`] : []),
  ].map(oneLine);
}
