import { expect, test } from 'vitest';
import { z } from 'zod';
import { VariableGuesses } from './plausible.ts';

type Check = (variables: Record<string, string | undefined>) => string | undefined;

/** The values that `check` accepts, or undefined once the guesses run out. */
function solve(names: string[], check: Check, examples = {}): Record<string, string> | undefined {
  const guesses = new VariableGuesses(examples);
  for (;;) {
    const values = Object.fromEntries(guesses.values);
    const complaint = check({ NODE_ENV: 'test', ...values });
    if (complaint === undefined) return values;
    if (!guesses.revise(names, ['NODE_ENV'], complaint)) return undefined;
  }
}

test('a schema is met from names and from its messages, and what is optional stays unset', () => {
  const schema = z.object({
    NODE_ENV: z.enum(['development', 'production']),
    API_URL: z.url(),
    PORT: z.coerce.number().int(),
    SIGNING_KEY: z.string().length(40),
    STRIPE_KEY: z.string().startsWith('pk_'),
    STORAGE: z.enum(['disk', 's3']),
    REGION: z.string().optional(),
  });
  const names = Object.keys(schema.shape).slice(1);

  expect(solve(names, (variables) => schema.safeParse(variables).error?.message)).toEqual({
    NODE_ENV: 'development',
    API_URL: 'https://example.com',
    PORT: '3000',
    SIGNING_KEY: 'a'.repeat(40),
    STRIPE_KEY: expect.stringMatching(/^pk_/),
    STORAGE: 'disk',
  });
});

test('the example is tried first, also when the message names no variable', () => {
  const check: Check = ({ SHARD }) => (SHARD === 'eu-7' ? undefined : 'Invalid environment');
  expect(solve(['SHARD', 'OTHER'], check, { SHARD: 'eu-7' })).toEqual({ SHARD: 'eu-7' });
});

test('guessing ends when nothing helps', () => {
  expect(solve(['A_B', 'C_D'], () => 'A_B is wrong')).toBeUndefined();
});
