export interface Rule {
  readonly verdict: 'deny' | 'ask' | 'off';
  /** A sentence. `{}` stands for the finding's subject. */
  readonly reason: string;
  readonly saferWay: string;
}

const ask = (reason: string, saferWay: string): Rule => ({ verdict: 'ask', reason, saferWay });
const deny = (reason: string, saferWay: string): Rule => ({ verdict: 'deny', reason, saferWay });

const LEAVE_TO_USER = 'Tell the user what you need, and let them do it.';

export const RULES = {
  'discard-changes': ask('This discards uncommitted work: {}.', 'Commit it, or run `git stash -u` first.'),
  'discard-commits': ask(
    'This drops commits or stashes that may exist nowhere else: {}.',
    'Keep them on a branch, or use `git revert`.',
  ),
  'force-push': ask(
    'This overwrites or deletes pushed work: {}.',
    'Push to a new branch, or use `--force-with-lease` on a branch of your own.',
  ),
  'delete-everything': deny(
    'This deletes the home folder or a part of the system: {}.',
    'Name the exact files, inside the project.',
  ),
  'delete-project': ask('This deletes the project or its history: {}.', 'Delete only the files that are in the way.'),
  'delete-outside': ask(
    'This deletes or empties {}, outside the project and the temp folders.',
    'Keep to the project, or let the user delete it.',
  ),
  'delete-unset-path': ask('This deletes {} if a variable is empty.', 'Write the path out, or use `${NAME:?}`.'),
  'destroy-disk': deny('This overwrites a disk or a volume: {}.', 'Work on an image file.'),
  'destroy-database': ask(
    'This destroys stored data: {}.',
    'Take a backup first, and narrow it to the rows that must go.',
  ),
  'destroy-cloud': ask('This destroys remote resources: {}.', 'Show the user a plan or a dry run first.'),
  'disrupt-system': ask('This stops or alters the machine itself: {}.', LEAVE_TO_USER),
  'permissions-outside': ask(
    'This changes owners or permissions outside the project: {}.',
    'Change only the one file that needs it.',
  ),
  'grant-access': ask('This grants a login or more privileges: {}.', LEAVE_TO_USER),
  'read-secret': ask(
    'This shows or copies a secret: {}.',
    'Use an example file, or let the program load the secret without printing it.',
  ),
  'send-secret': ask('This sends a secret away: {}.', 'Send only what holds no credentials.'),
  'run-download': ask(
    'This runs code straight from the network: {}.',
    'Save it and read it first, or use a package manager.',
  ),
  'install-from-url': ask(
    'This installs from an address and not from a registry: {}.',
    'Install a published release by its name.',
  ),
  'vulnerable-package': ask(
    'OSV lists this release as malicious or vulnerable: {}.',
    'Choose a release that has no advisory.',
  ),
  'young-package': ask('This release is newer than the settings allow: {}.', 'Pin an older release.'),
  'unchecked-package': ask('This package could not be looked up: {}.', 'Check its name, and try again.'),
  'disable-hub': ask('This stops or changes Harness Hub or its guard: {}.', LEAVE_TO_USER),
  'disable-hooks': ask(
    "This may remove or switch off Harness Hub's hooks: {}.",
    "Make a small edit with the edit tool that leaves Harness Hub's entries as they are.",
  ),
  'team-sharing': ask(
    "This sends the user's files or notes to a team's remote, or lets that remote's in: {}.",
    'Ask the user to run it.',
  ),
  'self-approval': deny(
    "This could answer the guard in the user's place: {}.",
    'Ask the user, and wait for their answer.',
  ),
  'not-judged': ask('The guard could not judge this call, because {}.', 'Split it into smaller, plainer steps.'),
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;
