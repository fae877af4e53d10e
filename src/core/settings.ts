import * as z from 'zod/mini';

const described = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> =>
  z.optional(schema).check(z.describe(description));

const featureSettings = {
  memory: z.optional(
    z.strictObject({
      enabled: described(z.boolean(), 'Capture sessions, recall them and offer the memory tools. Default: true.'),
    }),
  ),
};

/** The settings file. The editor's completion is generated from this. */
export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  ...featureSettings,
  projects: described(
    z.record(z.string(), z.strictObject(featureSettings)),
    'Settings for a folder and all below it, by its absolute path or one that starts with ~. A repository takes its worktrees along.',
  ),
});

export type WrittenSettings = z.infer<typeof settingsSchema>;

/** The settings in force in one folder, with every default filled in. */
export interface Settings {
  readonly memory: Readonly<Required<NonNullable<WrittenSettings['memory']>>>;
}

export const DEFAULT_SETTINGS: Settings = { memory: { enabled: true } };
