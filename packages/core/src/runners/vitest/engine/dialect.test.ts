import { expect, test } from 'vitest';
import { vitestDialect } from '../../../engine/emit/dialect.ts';
import { forVitest2 } from './dialect.ts';

test('Vitest 2 gets two assertions for the matcher that came with Vitest 3', () => {
  const dialect = forVitest2(vitestDialect(false), 'cart.test.ts');

  expect(dialect.translate("expect(save).toHaveBeenCalledExactlyOnceWith('a', 1);", []).code).toBe(
    "expect(save).toHaveBeenCalledTimes(1);\nexpect(save).toHaveBeenCalledWith('a', 1);",
  );
});
