import type { Decision } from '../../core/activity';
import type { Answer, Finding, Question } from '../../core/findings';
import { plural } from '../../core/text/text';
import { canBeKept } from '../../guard/always';
import { harnessName } from '../ui/harnessNames';
import { glimpse, literal, revealed } from '../ui/literal';
import { facts, folderOfKey, projectName } from '../ui/words';

interface Choice {
  readonly answer: Answer;
  readonly title: string;
  /** The command that gives this answer. */
  readonly command: string;
}

export const CHOICES: readonly Choice[] = [
  { answer: 'once', title: 'Allow Once', command: 'allowOnce' },
  { answer: 'always', title: 'Always for This Project', command: 'allowAlways' },
  { answer: 'deny', title: 'Deny', command: 'deny' },
];

/** Together well under the 1,000 characters at which VS Code cuts a notification. */
const LONGEST = { call: 160, reasons: 240, subjects: 100, name: 40 };
const OWN_REQUEST = 'This is its own permission request.';

export function choicesFor({ findings }: Question): Choice[] {
  return CHOICES.filter(({ answer }) => answer !== 'always' || canBeKept(findings));
}

/** The notification. Its one link comes before any text of the agent's, which therefore cannot become part of it. */
export function toastText(question: Question): string {
  const { id, call, harness, project, tool } = question;
  const shown = glimpse(call, LONGEST.call);
  const isWhole = shown === glimpse(call, Infinity);
  const address = `command:harnessHub.showQuestion?${encodeURIComponent(JSON.stringify([id])).replaceAll(')', '%29')}`;
  const name = (text: string): string => glimpse(text, LONGEST.name);
  const details = [
    `in ${name(projectName(project))}:`,
    tool?.action === 'shell' ? '' : name(tool?.name ?? ''),
    `“${shown}”.`,
    reasonsOf(question),
    alwaysText(question),
  ];
  const link = `[${isWhole ? 'this call' : 'this call (cut short here)'}](${address})`;
  return `${literal(name(harnessName(harness))).replaceAll('[', '(')} asks to make ${link} ${literal(details.join(' '))}`;
}

export function reasonsOf({ findings }: Question): string {
  return glimpse([...new Set(findings.map(({ reason }) => reason))].join(' '), LONGEST.reasons) || OWN_REQUEST;
}

export function alwaysText({ findings }: Question): string {
  const [first, ...others] = findings;
  if (!first || !canBeKept(findings)) return '';
  if (others.length > 0) return `“Always” covers only the same rules on the same ${findings.length} subjects.`;
  return `“Always” covers only this rule on “${glimpse(first.subject, LONGEST.subjects)}”.`;
}

/** All of a question. The call comes last, so that nothing in it can pass for our words. */
export function questionText({ harness, project, cwd, tool, expires, findings, call }: Question): string {
  const size = `${plural(call.split('\n').length, 'line')}, ${plural(call.length, 'character')}`;
  const ending = findings.length > 0 ? 'it is denied' : 'the harness asks you itself';
  return paragraphs(
    [
      `${harnessName(harness)} asks to make a call. With no answer by ${new Date(expires).toLocaleTimeString()}, ${ending}.`,
    ],
    [`Project: ${folderOfKey(project)}`, `Folder: ${cwd}`, `Tool: ${tool?.name}`],
    ...findings.map(findingLines),
    canBeKept(findings) ? ['“Always for This Project” lets these rules pass on these subjects.'] : [],
    findings.length > 0 ? [] : [OWN_REQUEST],
    [`The call (${size}):`],
  ).concat(revealed(call));
}

export function checkText(command: string, findings: readonly Finding[], notes: readonly string[]): string {
  const verdict = findings[0]?.verdict === 'deny' ? 'denies' : 'asks about';
  return paragraphs([`The guard ${verdict} this command:`, command], ...findings.map(findingLines), notes);
}

export function auditText(decisions: readonly Decision[]): string {
  if (decisions.length === 0) return 'The guard has decided nothing yet. Calls that break no rule are not logged.\n';
  const clock = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  const entries = decisions.toReversed().map((decision) => {
    const { time, harness, project, rules, tool, text = '(forgotten)' } = decision;
    const origin = facts(clock.format(Date.parse(time) || 0), harnessName(harness), projectName(project));
    return [origin, `  ${facts(rulingText(decision), rules.join(', '))}`, `  ${tool?.name}: ${text}`];
  });
  return paragraphs([`${plural(decisions.length, 'decision')} of the guard, newest first.`], ...entries);
}

export function rulingText({ verdict, by }: Decision): string {
  if (verdict === 'ask') return by === 'timeout' ? 'Left to the harness, unanswered' : 'Asked in the harness';
  const ruling = verdict === 'allow' ? 'Allowed' : 'Denied';
  return by === 'timeout' ? `${ruling}, unanswered` : `${ruling} by ${by === 'user' ? 'you' : 'a rule'}`;
}

function findingLines({ rule, verdict, reason, subject, saferWay }: Finding): string[] {
  const safer = saferWay ? [`  Safer: ${saferWay}`] : [];
  return [`Rule ${rule} (${verdict}): ${reason}`, `  Subject: ${subject}`, ...safer];
}

/** No line can add another, or hide anything. */
function paragraphs(...groups: (readonly string[])[]): string {
  const filled = groups.filter((lines) => lines.length > 0);
  return filled.map((lines) => `${lines.map((line) => glimpse(line, Infinity)).join('\n')}\n\n`).join('');
}
