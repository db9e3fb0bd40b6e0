import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchersFor } from '../../engine/authors/search/render/matchers.ts';
import { Snapshotter } from '../../worker/runtime/snapshotter.ts';
import { MAX_TEXT } from '../snapshot.ts';
import { printEntries, printKey, printPrimitive, printString } from './literals.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
const text = fc.oneof(anyText, fc.string({ unit: fc.constantFrom('\\', "'", '"', '`', '${', '\n', 'u', '😀') }));
const primitive = fc.oneof(text, fc.double(), fc.bigInt(), fc.boolean(), fc.constantFrom(null, undefined));

const evaluate = (code: string): unknown => new Function(`return ${code}`)();

test('a printed primitive evaluates to the same value', () => {
  fc.assert(
    fc.property(primitive, (value) => void expect(evaluate(printPrimitive(value))).toBe(value)),
    SEEDED,
  );
});

test('only a name is written in shorthand', () => {
  expect(printEntries(['id', '2', 'null'].map((each) => [each, each]))).toBe("{ id, '2': 2, null: null }");
});

test('a printed string is one line that survives being saved', () => {
  fc.assert(
    fc.property(text, (value) => {
      expect(printString(value)).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}]/u);
      expect(Buffer.from(printString(value)).toString()).toBe(printString(value));
    }),
    SEEDED,
  );
});

test('a printed key makes an own property of that name', () => {
  fc.assert(
    fc.property(fc.oneof(text, fc.constant('__proto__')), (key) => {
      expect(Object.keys(evaluate(`{ ${printKey(key)}: 1 }`) as object)).toEqual([key]);
    }),
    SEEDED,
  );
});

test('the assertions printed for a value hold for that value', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      primitive,
      fc.date(),
      fc.uint8Array(),
      fc.string({ minLength: MAX_TEXT + 1, maxLength: MAX_TEXT + 9 }),
      fc.array(tie('value')),
      fc.dictionary(fc.constantFrom('id', 'a b', 'a.b', '0', 'length'), tie('value'), { noNullPrototype: true }),
      fc.array(fc.integer()).map((items) => new Set(items)),
      fc.array(fc.tuple(text, fc.integer())).map((entries) => new Map(entries)),
    ),
  }));
  fc.assert(
    fc.property(value, (actual) => {
      const matchers = matchersFor(new Snapshotter({}).capture(actual));
      expect(matchers).not.toEqual([]);
      for (const matcher of matchers) new Function('expect', 'actual', `expect(actual)${matcher}`)(expect, actual);
    }),
    SEEDED,
  );
});
