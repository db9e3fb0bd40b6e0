import { z } from 'zod';

/** The generator's options. The schema that Nx reads is made from this at build time. */
export const initSchema = z.object({
  projects: z
    .array(z.string())
    .optional()
    .describe('Projects whose Vite or Vitest config also gets the plugin that writes tests on watch and build.'),
});

export type InitOptions = z.infer<typeof initSchema>;
