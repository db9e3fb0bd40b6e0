import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { MockTarget } from '../../shared/facts.ts';
import { NO_STEPS, type TestCase } from '../../shared/test-case.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { vitestDialect } from './dialect.ts';
import { readRawTest } from './read-test.ts';
import { Skeleton, type SkeletonParts } from './skeleton.ts';

const SOURCE = '/shop/cart.ts';
const FETCH: MockTarget = { name: 'fetchMock', path: ['fetch'], shape: 0 };
const SAVE: MockTarget = {
  name: 'saveMock',
  module: { specifier: './db', via: 'import', needsOriginal: false },
  path: ['save'],
  shape: 0,
};

function skeletonOf(parts: Partial<SkeletonParts> = {}, environment = 'node'): Skeleton {
  return new Skeleton({
    source: SOURCE,
    testFile: '/shop/cart.test.ts',
    existing: undefined,
    profile: {
      project: { config: { root: '/shop', browser: {}, environment: 'node' } },
      environment: { name: environment },
    } as WorkerProfile,
    dialect: vitestDialect(false),
    style: { testFunction: 'it', extension: 'js' },
    mockTargets: [],
    alwaysMocks: false,
    ...parts,
  });
}

function testOf(own: Partial<TestCase> = {}): TestCase {
  return { ...NO_STEPS, titles: ['total'], name: 'adds up', needsMocks: false, ...own };
}

test('a file imports what its tests use, and nothing else that was named', () => {
  const skeleton = skeletonOf();
  const total = skeleton.nameOf({ from: SOURCE, name: 'total', local: 'total' });
  skeleton.nameOf({ from: SOURCE, name: 'unused', local: 'unused' });

  expect(skeleton.compose([testOf({ assertions: [`expect(${total}()).toBe('unused');`] })])).toBe(`${skeleton.header}
import { describe, expect, it } from 'vitest';
import { total } from './cart.js';

describe('total', () => {
it('adds up', () => {
expect(total()).toBe('unused');
});
});
`);
});

test('the header asks for an environment only if the project has another', () => {
  expect(skeletonOf().header).not.toContain('environment');
  expect(skeletonOf({}, 'jsdom').header).toMatch(/\n\/\/ @vitest.environment jsdom$/);
});

test('each export keeps one name, which nothing else in the file has', () => {
  const name = fc.constantFrom('total', 'it', 'collect', 'fetchMock', 'mine', 'cartTotal');
  const imports = fc.uniqueArray(fc.record({ from: fc.constantFrom(SOURCE, '/shop/old/cart.ts', 'cart'), name }), {
    selector: (each) => JSON.stringify(each),
  });
  fc.assert(
    fc.property(imports, (exports) => {
      const skeleton = skeletonOf({ existing: 'const mine = 1;', mockTargets: [FETCH] });
      const names = (): string[] => exports.map((of) => skeleton.nameOf({ ...of, local: of.name }));
      const first = names();

      expect(names()).toEqual(first);
      expect(new Set([...first, 'it', 'collect', 'fetchMock', 'mine']).size).toBe(exports.length + 4);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('an export that the file imports already keeps its local name', () => {
  const skeleton = skeletonOf({ existing: "import { total as sum } from './cart';" });

  expect(skeleton.nameOf({ from: SOURCE, name: 'total', local: 'total' })).toBe('sum');
});

test("one hook undoes everything once: the tests' clean-ups, then the mocks, then the fixtures", () => {
  const tests = [
    testOf({ fixtures: [{ kind: 'variable', name: 'A', value: '1' }, { kind: 'clock' }], cleanUps: ['unmount();'] }),
    testOf({ fixtures: [{ kind: 'date', now: '2024' }], cleanUps: ['unmount();'], needsMocks: true }),
    testOf(readRawTest('a.ts', "it('x', () => { vi.spyOn(Date, 'now'); });")),
  ];

  expect(skeletonOf({ mockTargets: [FETCH] }).hooksFor(tests, '')).toEqual([
    "beforeEach(() => {\nvi.stubGlobal('fetch', fetchMock);\n});",
    `afterEach(() => {
unmount();
vi.resetAllMocks();
vi.useRealTimers();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
});`,
  ]);
});

test('text that looks like set-up, in a name or an expected value, brings no hook and no helper', () => {
  const tests = [testOf({ name: 'vi.spyOn(a)', assertions: ["expect(f()).toBe('collect(b) vi.stubEnv(c)');"] })];

  expect([skeletonOf().hooksFor(tests, ''), skeletonOf().preambleFor(tests, '')]).toEqual([[], []]);
});

test('what the file has already is not added again, however it was formatted', () => {
  const skeleton = skeletonOf({ mockTargets: [FETCH, SAVE] });
  const tests = [testOf({ needsMocks: true, helpers: ['collect'], fixtures: [{ kind: 'clock' }] })];
  const restyled = (parts: string[]): string => parts.join('\n').replaceAll("'", '"').replaceAll(';\n', '\n');
  const [preamble, hooks] = [skeleton.preambleFor(tests, ''), skeleton.hooksFor(tests, '')];

  expect([preamble.length, hooks.length]).toEqual([2, 2]);
  expect(skeleton.preambleFor(tests, restyled(preamble))).toEqual([]);
  expect(skeleton.hooksFor(tests, restyled(hooks))).toEqual([]);
});

test('a helper that a module mock calls is declared above it', () => {
  const skeleton = skeletonOf({ mockTargets: [{ ...SAVE, wrapper: 'mockQuery' }] });

  expect(skeleton.compose([testOf({ needsMocks: true, helpers: ['collect'] })])).toMatch(
    /function mockQuery.*vi\.mock\(.*mockQuery\(saveMock\).*function collect/s,
  );
});

test('a JavaScript file gets its helper without types', () => {
  const [helper] = skeletonOf({ testFile: '/shop/cart.test.js' }).preambleFor([testOf({ helpers: ['collect'] })], '');

  expect(helper).toContain('async function collect(source) {\nconst items = [];');
});

test.each([
  { mockTargets: [SAVE], needsMocks: true, alwaysMocks: false, expected: true },
  { mockTargets: [SAVE], needsMocks: false, alwaysMocks: true, expected: true },
  { mockTargets: [SAVE], needsMocks: false, alwaysMocks: false, expected: false },
  { mockTargets: [FETCH], needsMocks: true, alwaysMocks: true, expected: false },
])('needsModuleMock tells whether the file would have a vi.mock (%#)', ({ needsMocks, expected, ...parts }) => {
  const [skeleton, each] = [skeletonOf(parts), testOf({ needsMocks })];

  expect(skeleton.needsModuleMock(each)).toBe(expected);
  expect(skeleton.compose([each]).includes('vi.mock(')).toBe(expected);
});

test('a fresh import loads the entry of a cycle first, and then the source', () => {
  const skeleton = skeletonOf();
  skeleton.entry = '/shop/index.ts';
  const fixture = skeleton.freshModules([
    { from: '/shop/item.ts', name: 'Item', local: 'Item' },
    { from: SOURCE, name: 'total', local: 'total' },
  ]);

  expect(fixture).toMatchObject({
    imports: ['./index.js', './cart.js', './item.js'].map((specifier) => ({ specifier })),
  });
});

test.each([
  { usesGlobals: true, saysSo: true },
  { usesGlobals: false, saysSo: false },
])('a TypeScript file that loads its source by a statement is still a module (%j)', ({ usesGlobals, saysSo }) => {
  const dialect = { ...vitestDialect(usesGlobals), importInPlace: (specifier: string) => `load(${specifier})` };
  const skeleton = skeletonOf({ dialect });
  const total = skeleton.nameOf({ from: SOURCE, name: 'total', local: 'total' });
  skeleton.stubAtImport(new Map([['process.env.RATE', '2']]));
  const text = skeleton.compose([testOf({ assertions: [`expect(${total}()).toBe(2);`] })]);

  expect(text).toContain("const { total } = load('./cart.js');");
  expect(text.includes('export {};')).toBe(saysSo);
});
