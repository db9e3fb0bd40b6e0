import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { modelSchema } from './model-schema.ts';
import { pluginSchema } from './plugin-schema.ts';

const MAX_DEFAULT_WORKERS = 8;
const globs = z.array(z.string().min(1));

/** The one description of the configuration. Its types and its JSON Schema both come from here. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  include: globs
    .optional()
    .describe("Source files to test, as globs. By default, Vitest's coverage.include or what the tsconfig lists."),
  exclude: globs.default([]).describe('Source files to leave alone, as globs.'),
  testPath: z
    .string()
    .regex(/\{name\}/, 'must contain {name}, as in "test/{subdir}/{name}.test.{ext}"')
    .refine(
      (pattern) => !/\{(?!(dir|subdir|name|ext)\})/.test(pattern),
      'has no fields but {dir}, {subdir}, {name} and {ext}',
    )
    .refine((pattern) => !pattern.split('/').includes('..'), 'must stay inside the project')
    .optional()
    .describe('Where tests go, with {dir}, {subdir}, {name} and {ext}. By default, where the project keeps its tests.'),
  seed: z.int().default(1).describe('The same seed gives the same tests.'),
  effort: z.number().min(0.05).max(100).default(1).describe('Scales how long the search goes on.'),
  maxTestsPerFunction: z.int().positive().default(80).describe('The most generated tests that one function gets.'),
  workers: z.int().positive().optional().describe('Files worked on at once. By default one per core, up to 8.'),
  workerMemory: z.int().min(128).default(512).describe('The heap of each confined worker, in MiB.'),
  globalSetup: z
    .boolean()
    .default(false)
    .describe("Runs the project's Vitest globalSetup, unconfined, before any test."),
  allowAddons: z.boolean().default(false).describe('Lets confined code load native addons, which no guard can check.'),
  lint: z.boolean().default(true).describe("Holds tests to the project's ESLint, Biome or oxlint."),
  titleStyle: z
    .string()
    .regex(
      /^(plain|should)$|\{[dD]o(es)?\}/,
      'must be "plain", "should" or a pattern such as "must {do}" or "it {does}"',
    )
    .optional()
    .describe(
      "How titles are worded: plain, should, or a pattern. By default, as the project's tests and linter have it.",
    ),
  runner: z
    .enum(['vitest', 'jest', 'node'])
    .optional()
    .describe('The test runner to write for. By default, the one that the project uses.'),
  vitestConfig: z
    .string()
    .min(1)
    .optional()
    .describe('The Vitest or Vite config file, if Vitest would not find it by itself.'),
  tsconfig: z.string().min(1).optional().describe('The tsconfig for all files. By default, the nearest to each.'),
  plugin: pluginSchema.optional(),
  model: modelSchema.optional(),
});

/** The configuration as a user writes it. */
export type Config = z.input<typeof configSchema>;

/** The configuration with every default filled in. */
export type Settings = z.output<typeof configSchema> & { workers: number };

export function withDefaults(config: z.output<typeof configSchema>): Settings {
  return { ...config, workers: config.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) };
}

export function jsonSchema(): object {
  return { title: 'Testwright configuration', ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }) };
}
