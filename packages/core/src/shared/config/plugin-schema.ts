import { z } from 'zod';

export const pluginSchema = z
  .strictObject({
    triggers: z
      .array(z.enum(['watch', 'build', 'run', 'dev']))
      .default(['watch', 'build'])
      .describe('When to generate: in watch mode, after `vite build`, before `vitest run`, under `vite dev`.'),
    modes: z.array(z.string().min(1)).optional().describe('The Vite modes in which to generate. By default, all.'),
    ci: z.boolean().default(false).describe('Generates under CI too.'),
    scope: z
      .enum(['all', 'changed'])
      .default('all')
      .describe('`all` goes on to the backlog after the changed files, and `changed` leaves it alone.'),
    deadline: z
      .number()
      .positive()
      .max(86_400)
      .default(30)
      .describe('The seconds for which a build or `vitest run` waits. The next one carries on.'),
    debug: z.boolean().default(false).describe('Says why the plugin skipped a run, and what it did in one.'),
  })
  .describe('When the Vite and Vitest plugin generates. The CLI and the Nx executor ignore this.');

/** The `plugin` key as a user writes it. */
export type PluginConfig = z.input<typeof pluginSchema>;

/** The `plugin` key with its defaults filled in. */
export type PluginSettings = z.output<typeof pluginSchema>;
