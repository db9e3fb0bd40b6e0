import { z } from 'zod';
import { optionsSchema } from './executor/options.ts';
import { initSchema } from './generator/options.ts';

/** The schemas that executors.json and generators.json name, by file. The build writes them out. */
export function nxSchemas(): Record<string, object> {
  // Nx passes unknown options on in silence, unless the schema forbids them.
  const schemaOf = (title: string, { shape }: z.ZodObject): object => ({
    title,
    ...z.toJSONSchema(z.strictObject(shape), { target: 'draft-7' }),
  });
  return {
    'nx-executor.schema.json': { version: 2, ...schemaOf('Write the unit tests that a project lacks', optionsSchema) },
    'nx-generator.schema.json': schemaOf('Set up Testwright', initSchema),
  };
}
