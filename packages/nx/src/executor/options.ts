import { z } from 'zod';

/** The executor's options. The schema that Nx reads is made from this at build time. */
export const optionsSchema = z.strictObject({
  paths: z.array(z.string()).optional().describe('Source files or folders, relative to the project. By default, all.'),
  changed: z
    .union([z.boolean(), z.string()], 'must be true or a git ref; give a commit by its full hash')
    .optional()
    .describe('Only files changed since this branch left a git ref, or with true, only uncommitted changes.'),
  shard: z.string().optional().describe("Only one of N equal parts of the project's files, as I/N."),
  check: z.boolean().optional().describe('Writes nothing, and fails if tests are missing.'),
  patch: z
    .string()
    .min(1)
    .optional()
    .describe('Puts the tests in this patch, relative to the workspace, not in the project.'),
  report: z
    .string()
    .min(1)
    .optional()
    .describe('Saves a report in this .md, .html or .json file, relative to the workspace.'),
  dryRun: z.boolean().optional().describe('Does everything but write.'),
  todo: z.boolean().optional().describe('Adds an it.todo with a hint for code that must be refactored first.'),
  seed: z.int().optional().describe('The same seed gives the same tests.'),
  budget: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .describe("Seconds after which a project's unfinished files are left for the next run."),
  model: z.boolean().optional().describe('With false, uses the embedded search alone even if a model is configured.'),
  vitestConfig: z
    .string()
    .optional()
    .describe('The Vitest or Vite config, relative to the project, if it has an unusual name.'),
  tsconfig: z.string().optional().describe('The tsconfig for all files, relative to the project.'),
  workers: z
    .int()
    .min(1)
    .optional()
    .describe('Files worked on at once, across all projects. By default one per core, up to 8.'),
  modelConcurrency: z
    .int()
    .min(1)
    .optional()
    .describe(
      'Requests in flight to one model server, across all projects. By default, the model.concurrency setting.',
    ),
  verbose: z.boolean().optional().describe('Shows every detail.'),
});

export type GenTestsOptions = z.infer<typeof optionsSchema>;
