import { expect, test } from 'vitest';
import type { Mismatch } from '../../shared/jobs/record.ts';
import { Snapshotter } from '../../worker/runtime/snapshotter.ts';
import { revise } from './revise.ts';

const snapshotter = new Snapshotter({});
const saw = (statement: number, expected: unknown, value: unknown): Mismatch => ({
  statement,
  expected: snapshotter.capture(expected),
  value: snapshotter.capture(value),
  paths: [],
});
const threw = (statement: number, isFromTest = false): Mismatch => ({
  statement,
  thrown: { message: 'no', type: 'Error', isCrash: false, isFromTest },
});
const revised = (name: string, body: string, ...mismatches: Mismatch[]) =>
  revise('a.test.ts', 'fee', { name, code: `it('${name}', async () => { ${body} });`, changes: [] }, mismatches);

const ROUTE =
  'const response = await get(); expect(response.status).toBe(400); expect(response.body).toEqual({ error: "No id" });';

test.each<[string, string, Mismatch[], string]>([
  ['returns 5 for 5', 'expect(fee(5)).toBe(5);', [saw(0, 5, 6)], 'returns 6 for 5'],
  ['returns "a for b" for 1', 'expect(fee(1)).toBe("a for b");', [saw(0, 'a for b', '$&')], 'returns "$&" for 1'],
  [
    'refuses to charge the fee when n is 0',
    'expect(() => fee(0)).toThrow("no");',
    [saw(0, 'no', 5)],
    'returns 5 when n is 0',
  ],
  [
    'leaves size at 1 after calling add',
    'expect(fees).toMatchObject({ size: 1 });',
    [saw(0, { size: 1 }, { size: 2 })],
    'leaves size at 2 after calling add',
  ],
  [
    'returns box.isOpen as true before close is called',
    'expect(fee()).toEqual({ box: { isOpen: true } });',
    [saw(0, { box: { isOpen: true } }, { box: { isOpen: false } })],
    'returns box.isOpen as false before close is called',
  ],
  ['returns the fee', 'expect(fee(1)).toBe(5);', [saw(0, 5, 6)], 'returns the fee'],
  ['returns 5 for 2', 'expect(fee(1)).toBe(5); expect(fee(2)).toBe(5);', [saw(0, 5, 6)], 'returns 5 for 2'],
  ['total returns 5 for 1', 'fee(1); expect(total()).toBe(5);', [threw(1)], 'total throws an error for 1'],
  [
    'returns a function that returns 5 for 1',
    'const total = fee(); expect(total(1)).toBe(5);',
    [threw(1)],
    'returns a function that throws an error for 1',
  ],
  [
    'GET / responds 400 with "No id"',
    ROUTE,
    [saw(1, 400, 422), saw(2, { error: 'No id' }, { error: 'Bad id' })],
    'GET / responds 422 with "Bad id"',
  ],
])('the name %j', (name, body, mismatches, newName) => {
  expect(revised(name, body, ...mismatches)).toMatchObject({ name: newName });
});

test.each<[string, string, Mismatch]>([
  ['may be a crash', ROUTE, saw(1, 400, 500)],
  ['cannot be recorded', 'expect(screen.getAllByText("Hi")).toHaveLength(1);', threw(0, true)],
  ['set-up now throws', 'const cart = new Cart(); expect(cart.fee()).toBe(1);', threw(0)],
  ['states no value', 'expect(fee(1)).toBeGreaterThan(5);', saw(0, 5, 1)],
  ['no longer throws', 'expect(() => fee(null as never)).toThrow("no");', saw(0, 'no', 0)],
])('a refusal: %s', (reason, body, mismatch) => {
  expect(revised('works', body, mismatch)).toMatchObject({ reason: expect.stringContaining(reason) });
});

test('assertions on one result that now say the same become one', () => {
  const body = 'const result = fee(1); expect(result).toHaveLength(2); expect(result).toContain(7);';
  expect(revised('works', body, saw(1, 2, null), saw(2, 7, null))).toMatchObject({
    code: "it('works', async () => { const result = fee(1); expect(result).toBeNull(); });",
  });
});

const REJECTION =
  'const promise = fee(1); await expect(promise).rejects.toBeInstanceOf(FeeError); await expect(promise).rejects.toThrow("old");';

test('a rejection that is pinned twice becomes one assertion on the new outcome', () => {
  const name = 'rejects with a FeeError when days is 1';
  expect(revised(name, REJECTION, saw(1, undefined, 5), saw(2, 'old', 5))).toMatchObject({
    code: "it('resolves to 5 when days is 1', async () => { const promise = fee(1); expect(await promise).toBe(5); });",
  });
  expect(revised(name, REJECTION, threw(1), threw(2))).toMatchObject({
    code: "it('rejects with an error when days is 1', async () => { const promise = fee(1); await expect(promise).rejects.toThrow('no'); });",
  });
});

test.each<[Mismatch, string]>([
  [saw(0, 'order-7', 'order-8'), 'places the order when days is 1'],
  [saw(0, 'order-7', null), 'returns null when days is 1'],
  [threw(0), 'throws an error when days is 1'],
])('a name that states a purpose stays only while the function achieves it: %#', (mismatch, name) => {
  expect(revised('places the order when days is 1', 'expect(fee(1)).toBe("order-7");', mismatch)).toMatchObject({
    name,
  });
});
