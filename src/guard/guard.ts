import { randomUUID } from 'node:crypto';
import { type Decision, entryOf } from '../core/activity';
import { messageOf } from '../core/errors';
import type { HubEvent, Outcome, ToolCall } from '../core/events';
import type { Answer, Finding } from '../core/findings';
import type { Log } from '../core/log';
import type { Environment } from '../core/machine';
import type { HubPaths } from '../core/paths';
import type { Patience } from '../core/patience';
import type { Project } from '../core/project';
import { allowInProject } from '../core/settings/changeSetting';
import type { GuardSettings } from '../core/settings/settings';
import { textOfCall } from '../core/text/callText';
import { sanitize } from '../core/text/sanitize';
import { canBeKept } from './always';
import { AuditLog } from './auditLog';
import type { Inbox } from './inbox';
import type { Judge } from './judge';
import { Passes } from './passes';
import { rulesOf, verdictText } from './verdictText';

/** A tool call that waits for the guard. */
export interface Case {
  readonly event: HubEvent & { readonly tool: ToolCall };
  readonly project: Project;
  readonly env: Environment;
  readonly settings: GuardSettings;
  readonly patience: Patience;
}

/** What a hub adds to a guard. A hook that finds no hub does without. */
interface InHub {
  readonly inbox: Inbox;
  onDecision(decision: Decision): void;
}

type Ruling = Pick<Decision, 'verdict' | 'by' | 'approval'>;

const LONGEST = { audited: 1000, shown: 100_000 };

/** Turns what the judge finds into a decision: by a rule, by the user, or by nobody's answering. */
export class Guard {
  readonly audit: AuditLog;
  private readonly passes: Passes;

  constructor(
    private readonly paths: HubPaths,
    private readonly judge: Judge,
    private readonly log: Log,
    private readonly hub?: InHub,
  ) {
    this.audit = new AuditLog(paths);
    this.passes = new Passes(paths);
  }

  /** A pass is the empty outcome, never an approval, so the harness's own permission rules still apply. */
  async decide(the: Case): Promise<Outcome> {
    const { event, project, env, settings, patience } = the;
    if (!settings.enabled) return {};
    if (event.kind === 'permission-request') return this.relayRequest(the);
    if (event.kind !== 'before-tool' || !event.can.includes('deny')) return {};

    const call = { tool: event.tool, cwd: event.cwd, project, env };
    const found = await this.judge.findingsOn(call, settings, patience.until);
    if (found.length === 0) return {};
    const passed = this.withPasses(found, project);
    const findings = found.filter((finding) => !passed.includes(finding));
    if (findings.some(({ verdict }) => verdict === 'deny')) return this.denyByRule(the, findings);
    if (findings.length > 0 && !event.can.includes('ask')) return this.askInEditor(the, findings, passed);
    // A harness does not tell how its dialog was answered, so the passes go either way.
    if (!this.usePasses(passed, project)) return this.denyByRule(the, passed);
    if (findings.length === 0) return this.settle(the, found, { verdict: 'allow', by: 'user' }, {});
    return this.settle(the, found, { verdict: 'ask', by: 'rule' }, { ask: verdictText.asked(findings) });
  }

  private withPasses(findings: readonly Finding[], project: Project): readonly Finding[] {
    return this.attempt('read its passes', () => findings.filter(({ rule }) => this.passes.has(project, rule))) ?? [];
  }

  /** A pass for one call is used up only by a call that it may get through. False if one of them is gone by now. */
  private usePasses(findings: readonly Finding[], project: Project): boolean {
    const use = (): boolean => rulesOf(findings).every((rule) => this.passes.use(project, rule));
    return this.attempt('use its passes', use) ?? false;
  }

  private denyByRule(the: Case, findings: readonly Finding[], approval?: string): Outcome {
    const deny = verdictText.deniedByRule(findings);
    return this.settle(the, findings, { verdict: 'deny', by: 'rule', approval }, { deny });
  }

  private async askInEditor(the: Case, findings: readonly Finding[], passed: readonly Finding[]): Promise<Outcome> {
    const { answer, approval } = await this.ask(the, findings);
    if (answer === undefined) {
      const deny = verdictText.unanswered(findings, approval !== undefined);
      return this.settle(the, findings, { verdict: 'deny', by: 'timeout', approval }, { deny });
    }
    if (answer === 'deny') {
      const deny = verdictText.deniedByUser(findings);
      return this.settle(the, findings, { verdict: 'deny', by: 'user', approval }, { deny });
    }
    if (answer === 'always' && canBeKept(findings))
      this.attempt('keep an answer', () => allowInProject(this.paths, the.project, findings));
    if (!this.usePasses(passed, the.project)) return this.denyByRule(the, passed, approval);
    return this.settle(the, [...passed, ...findings], { verdict: 'allow', by: 'user', approval }, {});
  }

  /** With no answer, the harness opens its own dialog. */
  private async relayRequest(the: Case): Promise<Outcome> {
    const isWanted = the.settings.answerPermissionRequests && the.event.can.includes('permit');
    if (!isWanted || !this.hub?.inbox.isAttended) return {};
    const { answer, approval } = await this.ask(the, []);
    if (answer === undefined) return this.settle(the, [], { verdict: 'ask', by: 'timeout', approval }, {});
    const permit = answer === 'deny' ? 'deny' : 'allow';
    return this.settle(the, [], { verdict: permit, by: 'user', approval }, { permit });
  }

  private async ask(the: Case, findings: readonly Finding[]): Promise<{ answer?: Answer; approval?: string }> {
    const { event, settings, patience } = the;
    // The same in the next hub, so that a notification which is already shown can answer it there.
    const id = `${event.id}/approval`;
    if (!this.hub || !(await this.hub.inbox.isAttendedFor(id))) return {};
    const question = {
      kind: 'approval',
      ...entryAbout(the, findings),
      id,
      expires: new Date(Math.min(patience.until, Date.now() + settings.approvalSeconds * 1000)).toISOString(),
      call: wholeTextOf(event.tool),
      findings,
    } as const;
    patience.extend();
    return { answer: await this.hub.inbox.ask(question, patience.signal), approval: question.id };
  }

  private settle(the: Case, findings: readonly Finding[], ruling: Ruling, outcome: Outcome): Outcome {
    const decision: Decision = { kind: 'decision', ...entryAbout(the, findings), ...ruling };
    this.attempt('write its audit log', () => this.audit.add(decision));
    this.hub?.onDecision(decision);
    return outcome;
  }

  /** A full disk must not cost a verdict. */
  private attempt<T>(what: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.log(`The guard could not ${what}: ${messageOf(error)}`);
      return undefined;
    }
  }
}

function entryAbout({ event, project }: Case, findings: readonly Finding[]): Omit<Decision, 'kind' | keyof Ruling> {
  return {
    ...entryOf(event, project),
    id: randomUUID(),
    time: new Date().toISOString(),
    text: sanitize(textOfCall(event.tool), LONGEST.audited),
    rules: rulesOf(findings),
  };
}

/** Whoever approves a call must be able to see all of it, or be told that they cannot. */
function wholeTextOf(tool: ToolCall): string {
  const text = spelledOut(tool);
  const unseen = text.length - LONGEST.shown;
  return unseen > 0 ? `${text.slice(0, LONGEST.shown)}\n… and ${unseen} more characters` : text;
}

function spelledOut(tool: ToolCall): string {
  if (tool.kind === 'mcp' || tool.kind === 'other') return JSON.stringify(tool.input);
  if (tool.kind === 'write') return `${textOfCall(tool)}\n${JSON.stringify(tool.input, null, 2)}`;
  return tool.kind === 'shell' && tool.folder ? `${tool.command}\n# Runs in ${tool.folder}` : textOfCall(tool);
}
