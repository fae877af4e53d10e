import type { MemoryRecord, SessionHeading, SessionSummary } from '../core/records';
import { oneLine, plural } from '../core/text/text';
import { labelOf } from './recordLabel';

/** A session's three depths as plain text: a line, a summary, and the turns. */

export function sessionLine(heading: SessionHeading): string {
  return `${labelOf({ ...heading, kind: 'session' })}: ${heading.goal || plural(heading.records, 'record')}`;
}

export function summaryLines(summary: SessionSummary): string[] {
  const facts = {
    Goal: summary.goal,
    'Files changed': summary.filesChanged.join(', '),
    'Failed, then passed': summary.fixed.join('; '),
    Outcome: summary.outcome,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  const heading = `${labelOf({ ...summary, kind: 'session' })}, ${plural(summary.records, 'record')}`;
  return [heading, ...known.map(([name, value]) => `${name}: ${oneLine(value)}`)];
}

export function turnText({ id, kind, time, subagent, text }: MemoryRecord): string {
  return `[${id}] ${kind}${subagent ? ' of a subagent' : ''}, ${time}\n${text}\n`;
}
