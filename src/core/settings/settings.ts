import * as z from 'zod/mini';

const described = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> =>
  z.optional(schema).check(z.describe(description));

const memorySettings = {
  enabled: described(z.boolean(), 'Capture sessions, recall them and offer the memory tools. Default: true.'),
  capture: described(z.boolean(), 'Set to false to pause capture. Recall and the tools go on. Default: true.'),
  recallTokens: described(z.int().check(z.gte(0)), 'The most that is recalled unasked in one session. Default: 2000.'),
  harnesses: described(z.array(z.string()), 'The ids of the only harnesses that may write to or read this memory.'),
};

const maxMegabytes = described(
  z.number().check(z.gt(0)),
  'The size of the whole store, above which the oldest tool output goes, and then the oldest turns. Default: 5000.',
);

const pattern = z.string().check(z.minLength(1), z.maxLength(500));
const patterns = z.union([pattern, z.array(pattern).check(z.minLength(1), z.maxLength(100))]);
const sentence = z.string().check(z.maxLength(1000));

const customRule = z
  .strictObject({
    id: z.string().check(z.regex(/^[a-z\d][\w.-]{0,63}$/i, 'An id has only letters, digits, ".", "_" and "-"')),
    command: described(patterns, 'A whole command without its wrappers, such as "npm publish*". * is any text.'),
    mcp: described(patterns, 'An MCP tool, such as "github/delete_*".'),
    read: described(patterns, 'Files that are read, such as "data/**/*.csv". With no slash, a name in any folder.'),
    write: described(patterns, 'Files that are written or deleted.'),
    verdict: described(z.enum(['deny', 'ask']), 'Default: ask.'),
    reason: described(sentence, 'Why, for the agent and for you.'),
    saferWay: described(sentence, 'What the agent should do instead.'),
  })
  .check(z.refine((rule) => rule.command ?? rule.mcp ?? rule.read ?? rule.write, 'Give command, mcp, read or write'));

export type CustomRule = z.infer<typeof customRule>;

const custom = described(z.array(customRule).check(z.maxLength(500)), 'Rules of your own.');
const address = z.url({ protocol: /^https?$/ });

const guardSettings = {
  rules: described(z.record(z.string(), z.enum(['deny', 'ask', 'off'])), 'Verdicts by the id of the rule.'),
  custom,
  packages: described(
    z.strictObject({
      osv: described(z.boolean(), 'Look packages up in OSV before an install. Sends their names out. Default: false.'),
      minimumAgeDays: described(z.number().check(z.gte(0)), 'Ask about a younger release. Default: 0, no look-up.'),
      osvUrl: described(address, 'Default: https://api.osv.dev'),
      npmUrl: described(address, "The registry that dates npm releases. Default: npm's own."),
      pypiUrl: described(address, "The index that dates Python releases. Default: PyPI's own."),
    }),
    'Look-ups of the packages that a command installs.',
  ),
  enabled: described(z.boolean(), 'Judge tool calls before they run. Default: true.'),
  approvalSeconds: described(
    z.number().check(z.gt(0), z.lte(300)),
    'How long a question waits in the editor before the call is denied. Default: 120.',
  ),
  answerPermissionRequests: described(
    z.boolean(),
    "Answer the harnesses' own permission requests in the editor too. Default: false.",
  ),
  allow: described(
    z.array(z.strictObject({ rule: z.string(), subject: z.string() })),
    'What a rule lets pass. "Always for This Project" adds to this.',
  ),
};

const relaySettings = {
  enabled: described(z.boolean(), 'Let sessions send and receive messages. Default: true.'),
  wake: described(
    z.enum(['never', 'expected', 'always']),
    'What starts a turn in an idle session, which spends quota. Default: "expected", your messages and what it asked for.',
  ),
  stopWaitSeconds: described(
    z.number().check(z.gte(0), z.lte(600)),
    "How long a session's stop waits for a message while its workers run. 0 is never. Default: 600.",
  ),
  messagesPerMinute: described(z.int().check(z.gt(0)), 'The most that one session may send. Default: 60.'),
  collisionMinutes: described(
    z.number().check(z.gte(0), z.lte(60)),
    'Warn before an edit to a file that another session changed this recently. 0 is never. Default: 10.',
  ),
};

const workerSettings = {
  maxRunning: described(z.int().check(z.gte(0), z.lte(100)), 'How many may run at once. 0 allows none. Default: 4.'),
  maxDepth: described(z.int().check(z.gte(1), z.lte(10)), 'With 1, a worker may start no worker. Default: 2.'),
  minutes: described(z.number().check(z.gt(0), z.lte(1440)), 'How long one may run. Default: 30.'),
};

export const machineName = z
  .string()
  .check(z.regex(/^[a-z\d][a-z\d-]{0,23}$/, 'A name has up to 24 small letters, digits and "-"'));

const machineSettings = z.strictObject({
  server: described(
    z.string(),
    'A NATS server: tls://host:4222, or nats://127.0.0.1:4222. Default: none, which is off.',
  ),
  name: described(machineName, 'What other machines call this one. Default: its host name.'),
  token: described(z.string(), "The server's token."),
  user: described(z.string(), 'Your user on the server.'),
  password: described(z.string(), "That user's password."),
  credsFile: described(z.string(), 'The path of a NATS .creds file.'),
  caFile: described(z.string(), "The path of the certificate that the server's is checked against."),
});

/** These hold credentials, and so are no part of `Settings`. */
export type MachineSettings = z.infer<typeof machineSettings>;

/** The settings file. The editor's completion is generated from this. */
export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  memory: z.optional(z.strictObject({ ...memorySettings, maxMegabytes })),
  guard: z.optional(z.strictObject(guardSettings)),
  relay: z.optional(z.strictObject(relaySettings)),
  workers: z.optional(z.strictObject(workerSettings)),
  machines: described(machineSettings, 'The relay across machines.'),
  projects: described(
    z.record(
      z.string(),
      z.strictObject({
        memory: z.optional(z.strictObject(memorySettings)),
        guard: z.optional(z.strictObject(guardSettings)),
        relay: z.optional(z.strictObject(relaySettings)),
      }),
    ),
    'Settings for a folder and all below it, by its absolute path or one that starts with ~. A repository takes its worktrees along.',
  ),
});

/** A project's own file. Anyone who commits there can write it, so nothing in it can loosen the guard. */
export const projectPolicySchema = z.strictObject({
  $schema: z.optional(z.string()),
  guard: z.optional(
    z.strictObject({
      rules: described(
        z.record(z.string(), z.enum(['deny', 'ask'], 'A project can only tighten a rule, to "ask" or "deny"')),
        'The least verdict, by the id of the rule.',
      ),
      custom,
    }),
  ),
});

export type WrittenSettings = z.infer<typeof settingsSchema>;

type WrittenMemory = NonNullable<WrittenSettings['memory']>;
export type MemorySettings = Readonly<Required<Omit<WrittenMemory, 'harnesses'>> & Pick<WrittenMemory, 'harnesses'>>;

export type GuardSettings = Readonly<Required<NonNullable<WrittenSettings['guard']>>>;

export type RelaySettings = Readonly<Required<NonNullable<WrittenSettings['relay']>>>;

export type WorkerSettings = Readonly<Required<NonNullable<WrittenSettings['workers']>>>;

/** The settings in force in one folder, with every default filled in. */
export interface Settings {
  readonly memory: MemorySettings;
  readonly guard: GuardSettings;
  readonly relay: RelaySettings;
  readonly workers: WorkerSettings;
}

const DEFAULT_SETTINGS: Settings = {
  memory: { enabled: true, capture: true, recallTokens: 2000, maxMegabytes: 5000 },
  guard: {
    enabled: true,
    approvalSeconds: 120,
    answerPermissionRequests: false,
    rules: {},
    custom: [],
    packages: {},
    allow: [],
  },
  relay: { enabled: true, wake: 'expected', stopWaitSeconds: 600, messagesPerMinute: 60, collisionMinutes: 10 },
  workers: { maxRunning: 4, maxDepth: 2, minutes: 30 },
};

/** Later layers win, and lists of the guard's add up. `disabled` names the features that are off for this run. */
export function mergeSettings(layers: readonly WrittenSettings[], disabled: readonly string[] = []): Settings {
  const merged = <Feature extends keyof Settings>(feature: Feature): Settings[Feature] =>
    Object.assign(
      {},
      DEFAULT_SETTINGS[feature],
      ...layers.map((layer) => layer[feature]),
      disabled.includes(feature) ? { enabled: false } : {},
    );
  return {
    memory: merged('memory'),
    relay: merged('relay'),
    workers: merged('workers'),
    guard: {
      ...merged('guard'),
      rules: Object.assign({}, ...layers.map(({ guard }) => guard?.rules)),
      packages: Object.assign({}, ...layers.map(({ guard }) => guard?.packages)),
      custom: layers.flatMap(({ guard }) => guard?.custom ?? []),
      allow: layers.flatMap(({ guard }) => guard?.allow ?? []),
    },
  };
}

export function isOpenTo({ enabled, harnesses }: MemorySettings, harness: string): boolean {
  return enabled && (harnesses?.includes(harness) ?? true);
}

/** A harness that is kept from a project's memory could otherwise ask another for it. */
export function isRelayOpenTo({ relay, memory }: Settings, harness: string): boolean {
  return relay.enabled && (memory.harnesses?.includes(harness) ?? true);
}

export function isCapturedFrom(memory: MemorySettings, harness: string): boolean {
  return memory.capture && isOpenTo(memory, harness);
}
