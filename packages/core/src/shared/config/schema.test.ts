import { expect, test } from 'vitest';
import { configSchema } from './schema.ts';

const faultsOf = (testPath: string) => configSchema.safeParse({ testPath }).error?.issues.map(({ message }) => message);

test('testPath takes the four fields', () => {
  expect(faultsOf('{dir}/{subdir}/{name}.test.{ext}')).toBeUndefined();
});

test.each(['{folder}/{name}.test.ts', '{dir}/{name}.test.{ts,tsx}'])('testPath %s is refused', (pattern) => {
  expect(faultsOf(pattern)).toEqual(['has no fields but {dir}, {subdir}, {name} and {ext}']);
});
