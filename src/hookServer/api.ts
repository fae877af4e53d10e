import type { Cursor } from '../activity/activity';
import type { ActivityEvent, LiveSession } from '../core/activity';
import type { Outcome, ToolCall } from '../core/events';
import type { Answer, Question } from '../core/findings';
import type { Mail, Message, WakeClaim, WorkedFile } from '../core/messages';
import type { ImportTally, MemoryRecord, SessionHeading, StoredProject } from '../core/records';
import type { SkillText } from '../memory/experience/skillText';
import type { Suggestion } from '../memory/experience/suggestions';
import type { Forgot } from '../memory/forgetting';
import type { Import } from '../memory/importing';
import type { NewNote } from '../memory/notes';
import type { FoundRecord, Page, Search, SessionDetail } from '../memory/reading';
import type { HandoffApi, WorkerApi } from './calls/delegationApi';
import type { TeamApi } from './calls/teamApi';
import type { Sender } from './socket/listener';

/** Every call that a front end can make to the hub, as parameters and result. */
interface HubApi extends LifeApi, MemoryApi, ActivityApi, RelayApi, HandoffApi, WorkerApi, TeamApi {}

interface LifeApi {
  status(params: object): HubIdentity;
  /** Answers when the hub has ended. */
  outlive(params: object): HubIdentity;
  /** Answers when the hub has ended. `handOver` skips the tidying that would keep the next owner waiting. */
  stop(params: { handOver?: boolean }): HubIdentity;
}

export interface MemoryApi {
  search(params: From & Search): FoundRecord[];
  get(params: From & { ids: string[] }): MemoryRecord[];
  /** The project's and the personal ones: pinned first, then newest first. */
  notes(params: From): MemoryRecord[];
  /** Newest first. */
  sessions(params: From & Page): { sessions: SessionHeading[]; total: number };
  /** The session of the record with this id, with a page of its turns. */
  session(params: From & Page & { id: string }): SessionDetail;
  /** A page of the project's records, or of the personal notes, in the order of storing. */
  export(params: From & { after?: string; personal?: boolean }): { records: MemoryRecord[]; next?: string };
  projects(params: object): StoredProject[];
  remember(params: From & NewNote): MemoryRecord;
  editNote(params: From & { id: string; text?: string; pinned?: boolean }): MemoryRecord;
  forget(params: From & { ids: string[]; wholeSessions?: boolean }): Forgot;
  forgetProject(params: From): null;
  /** What recurs in the project's sessions, best first. */
  suggestions(params: From): Suggestion[];
  dismissSuggestion(params: From & { id: string }): null;
  /** The text of a skill, from a suggestion or from the session of a record. It writes nothing. */
  skillFrom(params: From & { id: string }): SkillText;
  /** Returns how many records the project at the old path `from` had. */
  reunite(params: From & { from: string }): number;
  /**
   * Takes lines of the export format. A rejected line is named by its index among them. Lines from a harness's own
   * history name it in `historyOf`, and are refused where its hooks would not have been captured. `more` says that
   * another batch follows, which makes this one quicker to take, and searchable only after the last.
   */
  import(params: From & Import): ImportTally;
}

export interface ActivityApi {
  /** Newest first. */
  liveSessions(params: Scope): LiveSession[];
  /** Also of the sessions that have ended, as far as the hub still knows them. */
  sessionNames(params: Scope): Pick<LiveSession, 'harness' | 'session' | 'name'>[];
  /** The latest, oldest first. */
  events(
    params: Scope & { limit: number; kind?: ActivityEvent['kind']; of?: Pick<LiveSession, 'harness' | 'session'> },
  ): ActivityEvent[];
  /** Streams the events since the cursor, then null, then each new one. An editor shows the questions meanwhile. */
  follow(params: Scope & { cursor: Cursor; showsQuestions?: boolean }): never;
  /** The approvals that are waiting, oldest first. */
  questions(params: object): Question[];
  /** False if it is no longer waiting. */
  answer(params: { id: string; answer: Answer }): boolean;
  /** Guards a call that no hook announces. */
  guardCall(params: UnhookedCall): Pick<Outcome, 'deny'>;
}

export interface RelayApi {
  /** The project's live sessions, newest first, and the caller's own name. Only the user gets `allProjects`. */
  peers(params: From & { allProjects?: boolean }): { self: string; peers: LiveSession[] };
  /** `to` is a name. The user can address any project's session, an agent only its own project's and `user`. */
  send(params: From & { to: string; text: string }): Message;
  /** Answers a message that the caller got. */
  reply(params: From & { id: string; text: string }): Message;
  /** Sends a request, and waits up to `seconds` (at most 50) for the answer, which is then among the mail. */
  ask(params: From & { to: string; text: string; seconds?: number }): Mail & { request: Message };
  /** Takes the caller's queued messages, which makes them delivered. */
  inbox(params: From): Mail;
  /** The latest messages with their states, oldest first. It delivers nothing. An agent's shell gets only its own. */
  messages(params: Scope & { limit: number }): Message[];
  /** Newest first. */
  workedFiles(params: Scope): WorkedFile[];
  /**
   * Waits until one of the listener's sessions is idle and has mail that may wake it, and claims that mail. Null after
   * five minutes: call again. Meanwhile nothing else delivers to that session, so follow it with `settleWake`.
   */
  claimWake(params: WakeListener): WakeClaim | null;
  /** Confirms a claim, or gives its mail back, which then wakes nobody again. A later hub takes this too. */
  settleWake(params: { claim: string; delivered: boolean }): null;
}

/** A plugin or MCP server that can start a turn. It names its sessions, or else they are those of its harness's process. */
export interface WakeListener {
  readonly harness: string;
  readonly sessions?: readonly string[];
  /** The listener's own process: the harness's, or one that the harness started. */
  readonly pid?: number;
}

export interface UnhookedCall {
  readonly tool: ToolCall;
  readonly cwd: string;
  /** Stands for the harness in the audit log. */
  readonly via: string;
  /** The caller's HARNESS_HUB_DISABLE. */
  readonly disable?: string;
}

/** The caller's project, unless it asks for all. */
interface Scope {
  readonly caller: UserCaller;
  readonly allProjects?: boolean;
}

export type Method = keyof HubApi;
export type Params<M extends Method> = Parameters<HubApi[M]>[0];
export type Result<M extends Method> = ReturnType<HubApi[M]>;

/** The calls that features answer. */
export type Handlers<Api = Omit<HubApi, keyof LifeApi>> = {
  [M in keyof Api & Method]: (params: Params<M>, requestId: string, sender: Sender) => Promise<Result<M>>;
};

export interface HubIdentity {
  readonly pid: number;
  readonly host: 'editor' | 'headless';
  readonly version: string;
}

interface From {
  readonly caller: Caller;
}

/** A person, at the command line or in the editor. */
export interface UserCaller {
  readonly kind: 'user';
  readonly folder: string;
  /** Names the project outright, for one whose folder is gone or that a search of all projects found. */
  readonly projectKey?: string;
  /** The names of the command's environment variables, which tell when it is really an agent's shell. */
  readonly variables?: readonly string[];
  /** What tells the relay whose shell a command runs in. The editor gives none. */
  readonly shell?: ShellClues;
}

interface ShellClues {
  readonly pid: number;
  readonly isTerminal: boolean;
  /** The values of the variables that may hold the id of a session or a worker. */
  readonly ids: readonly string[];
  /** The name that an agent with no hooks has chosen. */
  readonly as?: string;
  /** The command's HARNESS_HUB_DISABLE. */
  readonly disable?: string;
}

export type Caller =
  | UserCaller
  /** An agent's MCP call, with all the clues to its project. The hub weighs them. */
  | {
      readonly kind: 'mcp';
      readonly harness?: string;
      readonly tool: string;
      readonly input: Readonly<Record<string, unknown>>;
      readonly meta: Readonly<Record<string, unknown>>;
      /** Absent over HTTP, where it says nothing of the caller. */
      readonly serverFolder?: string;
      /** The server's process, which is absent over HTTP too. */
      readonly pid?: number;
      /** The server's HARNESS_HUB_DISABLE. */
      readonly disable?: string;
    };
