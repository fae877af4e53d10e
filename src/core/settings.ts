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

/** The settings file. The editor's completion is generated from this. */
export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  memory: z.optional(z.strictObject({ ...memorySettings, maxMegabytes })),
  projects: described(
    z.record(z.string(), z.strictObject({ memory: z.optional(z.strictObject(memorySettings)) })),
    'Settings for a folder and all below it, by its absolute path or one that starts with ~. A repository takes its worktrees along.',
  ),
});

export type WrittenSettings = z.infer<typeof settingsSchema>;

type WrittenMemory = NonNullable<WrittenSettings['memory']>;
export type MemorySettings = Readonly<Required<Omit<WrittenMemory, 'harnesses'>> & Pick<WrittenMemory, 'harnesses'>>;

/** The settings in force in one folder, with every default filled in. */
export interface Settings {
  readonly memory: MemorySettings;
}

export const DEFAULT_SETTINGS: Settings = {
  memory: { enabled: true, capture: true, recallTokens: 2000, maxMegabytes: 5000 },
};

export function isOpenTo({ enabled, harnesses }: MemorySettings, harness: string): boolean {
  return enabled && (harnesses?.includes(harness) ?? true);
}

export function isCapturedFrom(memory: MemorySettings, harness: string): boolean {
  return memory.capture && isOpenTo(memory, harness);
}
