import { z } from 'zod';
import { optionsSchema } from './executor/options.ts';
import { initSchema } from './generator/options.ts';

/** The schemas that executors.json and generators.json name, by file. The build writes them out. */
export function nxSchemas(): Record<string, object> {
  // In a batch, Nx crashes without a word on an option that its schema refuses. So it gets only the types, by which it
  // reads the command line, and the executor does the checking.
  const typesOnly = z.toJSONSchema(z.object(optionsSchema.shape), {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      for (const bound of ['minimum', 'exclusiveMinimum', 'maximum', 'minLength'] as const) delete jsonSchema[bound];
      if (jsonSchema.type === 'integer') jsonSchema.type = 'number';
      // Nx reads a short hash such as 1234567 as a number.
      if (jsonSchema.anyOf) jsonSchema.anyOf.push({ type: 'number' });
    },
  });
  return {
    'nx-executor.schema.json': { version: 2, title: 'Write the unit tests that a project lacks', ...typesOnly },
    'nx-generator.schema.json': { title: 'Set up Testwright', ...z.toJSONSchema(initSchema, { target: 'draft-7' }) },
  };
}
