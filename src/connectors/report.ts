/** What the connectors tell the front ends. */
import type { ProgramLaunch } from './launchers/launch';

type HarnessState = 'absent' | 'detected' | 'connected' | 'drifted' | 'unreadable';

export interface HarnessStatus {
  readonly id: string;
  readonly name: string;
  readonly state: HarnessState;
  /** Our entries that are on disk now. */
  readonly entries: readonly EntryStatus[];
  /** When one of its hooks last reached the hub, as ISO 8601. */
  readonly lastEvent: string | null;
  /** What another program did to our entries, a line each. Empty unless `drifted`. */
  readonly drift: readonly string[];
  /** This version wants other entries than those that were written. Not drift. */
  readonly updateAvailable: boolean;
  /** Set while the harness will not run our hooks until the user approves them; says how to. */
  readonly pendingTrust?: string;
  /** Set while a setting of the harness keeps our hooks from running; says which. */
  readonly switchedOff?: string;
  /** The user disconnected it, so nothing should offer to connect it unasked. */
  readonly uninstalledByUser?: boolean;
  /** Why it is `unreadable`. */
  readonly error?: { readonly file: string; readonly line: number; readonly message: string };
}

export interface EntryStatus {
  readonly kind: 'hook' | 'mcp' | 'permission' | 'skill' | 'definition' | 'file';
  /** The event, server or skill. */
  readonly name: string;
  readonly file: string;
  /** 1-based. */
  readonly line: number;
  /** For a hook, the shell command that the config holds. */
  readonly command?: string;
  /** For a hook or MCP server, what runs that very command as the harness would. For a plugin, what loads it. */
  readonly run?: ProgramLaunch;
}

/** A harness that has entries of ours in a project's own config. */
export interface ProjectStatus {
  readonly id: string;
  readonly name: string;
  /** They were connected here with `--local`. */
  readonly local: boolean;
  readonly entries: readonly EntryStatus[];
  readonly error?: HarnessStatus['error'];
}

/** A skill of the user's in some harness's folder. */
export interface UserSkill {
  readonly name: string;
  readonly folder: string;
  /** The ids of those that have it. */
  readonly harnesses: readonly string[];
  /** Every harness that is present and reads skills has it. */
  readonly shared: boolean;
}

/** What it takes to bring the disk to the wanted state. With no changes, it is there already. */
export interface Plan {
  readonly changes: readonly Change[];
  /** What the user should know before saying yes: a widened permission, a shifted hook, something left alone. */
  readonly notes: readonly string[];
}

/** A file's text or a link's target, before and after. Undefined means that it does not exist. */
export interface Change {
  readonly kind: 'file' | 'link';
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** One identity file (such as CLAUDE.md) in a project, against that project's AGENTS.md. */
export interface InstructionStatus {
  readonly harness: string;
  readonly file: string;
  /** `native`: the harness sees AGENTS.md without us. `drifted`: someone edited inside our block. */
  readonly state: 'native' | 'synced' | 'stale' | 'drifted';
  readonly line: number;
  /** Why a sync cannot mend a `stale` one, such as the file being a link. */
  readonly obstacle?: string;
}
