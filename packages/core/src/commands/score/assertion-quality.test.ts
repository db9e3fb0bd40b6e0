import { expect, test } from 'vitest';
import { formsOf } from './assertion-quality.ts';

function faultsOf(text: string, assertions: number, title = 't'): string[] | undefined {
  return formsOf({ path: 'a.test.ts', text }, [{ index: 0, titles: [title], assertions, reach: {} }])[0]?.faults;
}

test.each([
  ["expect(screen.getByText('Saved')).toBeTruthy()", 1, []],
  ["expect(screen.queryByText('Saved')).toBeDefined(); expect(f.getByTitle('a')).not.toBeNull()", 2, ['weak']],
  ['expect(f()).not.toThrow(); expect(f()).toBeTruthy()', 2, ['weak']],
  ['expect(true).toBe(true)', 1, ['tautological']],
  ['if (never) expect(f()).toBe(1)', 0, ['no assertion']],
  [`vi.spyOn(api, 'get').mockReturnValue(1); expect(api.get()).toBe(1)`, 1, ['mocks its subject']],
  ['expect(f()).toBeDefined(); expect(f()).toBe(1)', 2, []],
  ['expect(f()).toMatchSnapshot()', 1, []],
  ['expect(cached(1)).toBe(cached(1))', 1, []],
  ['expect(f()).toBeDefined(); importedHelper()', 2, []],
  ['if (f() !== 1) throw new Error()', 0, []],
  [`screen.getByText('Hi')`, 0, []],
  [`within(row).getByText('Hi')`, 0, []],
  [`return request(app).get('/').expect(200, { ok: true })`, 0, []],
  [`return spec().get('/').expectStatus(200).toss()`, 0, []],
  [`f(); sinon.assert.calledOnce(spy)`, 0, []],
  [`return request(app).get('/')`, 0, ['no assertion']],
  [`expect.assertions(0); f().expected.push(1)`, 0, ['no assertion']],
])('%s', (body, executed, faults) => {
  expect(faultsOf(`it('t', () => { ${body} });`, executed)).toEqual(faults);
});

test('reads the helpers of the same file', () => {
  expect(faultsOf(`const exists = (x) => expect(x).toBeDefined(); it('t', () => exists(f()));`, 1)).toEqual(['weak']);
});

test('finds the table of a case by its title, and blames nothing when two fit', () => {
  const table = (title: string, matcher: string): string => `it.each(a)('${title}', (x) => expect(f(x)).${matcher});`;
  expect(faultsOf(table('has %s', 'toBeDefined()') + table('is %s', 'toBe(1)'), 1, 'has (2)')).toEqual(['weak']);
  expect(faultsOf(table('%s', 'toBeDefined()') + table('%i', 'toBe(1)'), 1, '2')).toEqual([]);
});
