import { expect, test } from 'vitest';
import type { MockTarget } from '../../../shared/facts.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { readRawTest } from '../../emit/read-test.ts';
import { withHelpersInlined } from '../model/inlining.ts';
import { testsIn } from './extract.ts';
import { importsIn } from './imports.ts';
import { mocksIn, withMockNames } from './mocks.ts';
import { verdictsIn } from './opinions.ts';
import { placementOf } from './placement.ts';
import { withSharedHelpers } from './shared-helpers.ts';
import { startUpIn } from './start-up.ts';
import { toVitest } from './to-vitest.ts';

const PATH = 'a.test.ts';

test.each([
  ['jest.spyOn(a, "jest")', 'vi.spyOn(a, "jest")'],
  ['assert.strictEqual(f(), 1, "why")', 'expect(f()).toBe(1)'],
  ['t.assert.deepStrictEqual(f(), [])', 'expect(f()).toStrictEqual([])'],
  ['assert(f() > 1); assert.ok(g())', 'expect(f() > 1).toBe(true); expect(g()).toBeTruthy()'],
  ['await assert.rejects(f(), { message: /no/ })', 'await expect(f()).rejects.toThrow(/no/)'],
  ['t.mock.method(a, "b", () => 1)', 'vi.spyOn(a, "b").mockImplementation(() => 1)'],
  ['assert.equal(f.mock.callCount(), f.mock.calls[0].arguments)', 'expect(f.mock.calls.length).toBe(f.mock.calls[0])'],
  [
    'mock.timers.enable({ apis: ["Date"], now: 5 }); mock.timers.tick(1)',
    'vi.useFakeTimers({ now: 5 }); vi.advanceTimersByTime(1)',
  ],
])('%s is put in the words of Vitest', (code, expected) => {
  expect(toVitest(PATH, code)).toBe(expected);
});

test('imports are read with their kind, however they are written', () => {
  const text = `import a, { type B, c as d, type } from 'x'; import type { E } from 'y'; const { f } = require('z');`;
  const found = [...importsIn(parse(PATH, text))].map(([local, { name, isType }]) => `${local} ${name} ${isType}`);
  expect(found).toEqual(['a default false', 'B B true', 'd c false', 'type type false', 'E E true', 'f f false']);
});

test("a text's module mocks become the skeleton's, and those that it lacks are dropped", () => {
  const target = (name: string, specifier: string, ...path: string[]): MockTarget => ({
    name,
    path,
    shape: 0,
    module: { specifier, via: 'import', needsOriginal: false },
  });
  const mockTargets = [target('readMock', 'fs', 'read'), target('queryMock', './db', 'db', 'query')];
  const file = parse(
    PATH,
    `import fs, { read } from 'fs';
     const mocks = vi.hoisted(() => ({ ask: vi.fn().mockResolvedValue([]) }));
     vi.mock('fs'); vi.mock('./db', () => ({ db: { query: mocks.ask } })); jest.mock('./pure');`,
  );
  const isSame = (specifier: string, { module }: MockTarget) => specifier === module?.specifier;
  const mocks = mocksIn(file, importsIn(file), { mockTargets, translate: (code) => code }, isSame);
  expect(mocks).toMatchObject({ setUp: ['queryMock.mockResolvedValue([]);'], dropped: ['./pure'] });
  expect(withMockNames(PATH, 'vi.mocked(fs.read).a(); (read as Mock).b(); expect(mocks.ask).c(o.read);', mocks)).toBe(
    'readMock.a(); readMock.b(); expect(queryMock).c(o.read);',
  );
});

test.each([
  [
    "describe('Cart', () => { it('sums', () => { const c = new Cart(); c.add(tax(1)); expect(c.total()).toBe(1) }) })",
    'Cart.total: sums',
  ],
  [
    "describe('Cart.add', () => describe('when full', () => it('throws', () => new Cart().add(1).total())))",
    'Cart.add: throws when full',
  ],
  ["it('tax rounds', () => expect(new Cart(tax(1)).total()).toBe(1))", 'tax: tax rounds'],
  ["it('adds', () => expect(new Cart().add(1).total()).toBe(1))", 'Cart.add: adds'],
  ["it('starts empty', () => expect(new Cart()).toEqual({}))", 'Cart: starts empty'],
  ["it('goes round', () => expect(other()).toBe(1))", 'fallback: goes round'],
])('%s is placed under its function', (text, expected) => {
  const [found] = testsIn(text, PATH);
  const subjects = [['Cart'], ['Cart', 'add'], ['Cart', 'total'], ['tax']];
  const { titles, name } = placementOf(found!, found!.code, PATH, subjects, ['fallback']);
  expect(`${titles.join('.')}: ${name}`).toBe(expected);
});

test('helpers with no state that tests have in common move to the top, unless the name is taken', () => {
  const helpers = 'const make = () => 1; const seen = []; function note() { seen.push(make()); } const old = () => 2;';
  const tests = ['note(old());', 'note(old(), 1);'].map((act) => ({
    ...readRawTest(PATH, `it('x', () => { ${helpers} ${act} });`),
    titles: ['f'],
    name: 'x',
    needsMocks: false,
  }));
  expect(withSharedHelpers(tests, PATH, 'const old = 3;')[0]!.raw).toMatchObject({
    shared: ['const make = () => 1;'],
    code: `it('x', () => { ${helpers.replace('const make = () => 1; ', '')} note(old()); });`,
  });
  expect(withSharedHelpers(tests.slice(1), PATH, 'const old = () => 2')[0]!.raw!.shared).toEqual([
    'const old = () => 2;',
  ]);
});

test('verdicts are read from prose and comments, with lists and ranges', () => {
  const verdicts = verdictsIn(
    '**EQUIVALENT #3, #7-8**: 0 either way\n  // UNREACHABLE 9: checked\nNot EQUIVALENT 1: no',
  );
  expect([...verdicts].map(([number, { verdict, reason }]) => `${number} ${verdict} ${reason}`)).toEqual([
    '3 equivalent 0 either way',
    '7 equivalent 0 either way',
    '8 equivalent 0 either way',
    '9 unreachable checked',
  ]);
});

test('only what is set before the imports counts as start-up', () => {
  const text = `vi.hoisted(() => { process.env.A = 'a'; vi.stubGlobal('b', { c: 1 }); }); vi.stubEnv('LATE', '1');`;
  expect(startUpIn(PATH, text)).toEqual([
    { kind: 'variable', name: 'A', value: 'a' },
    { kind: 'global', name: 'b', value: '{ c: 1 }' },
  ]);
});

test("a helper's value takes the place of its call, so that search can start from it", () => {
  const code = 'const order = (more = {}) => ({ id: 1, size: 2, ...more }); ship(order({ size: 9 }), order());';
  expect(withHelpersInlined(PATH, code)).toContain('ship(({ id: 1, size: 9 }), ({ id: 1, size: 2 }));');
});
