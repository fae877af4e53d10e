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

const guardSettings = {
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

/** The settings file. The editor's completion is generated from this. */
export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  memory: z.optional(z.strictObject({ ...memorySettings, maxMegabytes })),
  guard: z.optional(z.strictObject(guardSettings)),
  projects: described(
    z.record(
      z.string(),
      z.strictObject({
        memory: z.optional(z.strictObject(memorySettings)),
        guard: z.optional(z.strictObject(guardSettings)),
      }),
    ),
    'Settings for a folder and all below it, by its absolute path or one that starts with ~. A repository takes its worktrees along.',
  ),
});

export type WrittenSettings = z.infer<typeof settingsSchema>;

type WrittenMemory = NonNullable<WrittenSettings['memory']>;
export type MemorySettings = Readonly<Required<Omit<WrittenMemory, 'harnesses'>> & Pick<WrittenMemory, 'harnesses'>>;

export type GuardSettings = Readonly<Required<NonNullable<WrittenSettings['guard']>>>;

/** The settings in force in one folder, with every default filled in. */
export interface Settings {
  readonly memory: MemorySettings;
  readonly guard: GuardSettings;
}

const DEFAULT_SETTINGS: Settings = {
  memory: { enabled: true, capture: true, recallTokens: 2000, maxMegabytes: 5000 },
  guard: { enabled: true, approvalSeconds: 120, answerPermissionRequests: false, allow: [] },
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
    guard: { ...merged('guard'), allow: layers.flatMap(({ guard }) => guard?.allow ?? []) },
  };
}

export function isOpenTo({ enabled, harnesses }: MemorySettings, harness: string): boolean {
  return enabled && (harnesses?.includes(harness) ?? true);
}

export function isCapturedFrom(memory: MemorySettings, harness: string): boolean {
  return memory.capture && isOpenTo(memory, harness);
}
