import { expect, test } from 'vitest';
import { withTypedLookup } from './builtin-lookup.ts';
import { vitestDialect } from './dialect.ts';

const SPY = "vi.spyOn(process.getBuiltinModule('node:os'), 'hostname');";
const translated = (code: string, isDeclared: boolean) =>
  withTypedLookup(vitestDialect(false), '/p/a.test.ts', () => isDeclared).translate(code, []).code;

test("the lookup is given a type only where Node's types lack it", () => {
  expect(translated(SPY, true)).toBe(SPY);
  expect(translated(SPY, false)).toBe(
    "vi.spyOn((Reflect.get(process, 'getBuiltinModule') as (id: string) => typeof import('node:os'))('node:os'), 'hostname');",
  );
});

test('a text that looks like the lookup stays as it is', () => {
  const code = `expect(hint()).toBe("process.getBuiltinModule('node:os')");`;
  expect(translated(code, false)).toBe(code);
});
