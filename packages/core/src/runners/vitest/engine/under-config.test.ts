import { describe, expect, test } from 'vitest';
import { vitestDialect } from '../../../engine/emit/dialect.ts';
import { optionsFrom, type AnyConfig } from './options.ts';
import { underConfig } from './under-config.ts';

const PURE = 'const RATES = { a: 1 };\nexport const f = (n: number) => { let m = n; m++; return m * RATES.a; };';
const PLAIN_TEST = "it('works', () => { vi.stubEnv('A', 'b'); expect(f('vi.mock(')).toBe(1); });";
const MOCK = "vi.mock('node:fs', () => ({}));";
const RESETS = ['vi.hoisted(() => {\nvi.resetModules();\n});', 'afterAll(() => {\nvi.resetModules();\n});'];

function dialectUnder(
  config: AnyConfig,
  { source = PURE, tests = [''], setUpLoads = [] as string[], version = '4.1.0' } = {},
) {
  return underConfig(
    vitestDialect(false),
    { version, ...optionsFrom(config, {}, []) },
    {
      testFile: '/a.test.ts',
      source: '/a.ts',
      tests,
      setupFiles: ['/setup.ts'],
      loadedBy: async ([path]) =>
        path === '/a.ts' ? [{ path, text: source }] : [path!, ...setUpLoads].map((path) => ({ path, text: '' })),
    },
  );
}

describe('what test files share', () => {
  test.each<[AnyConfig, string]>([
    [{ isolate: true, poolOptions: { forks: { isolate: true } } }, 'nothing'],
    [{ isolate: false }, 'modules'],
    [{ poolOptions: { threads: { isolate: false } } }, 'modules'],
    [{ poolOptions: { forks: { singleFork: true } } }, 'process'],
    [{ pool: 'vmThreads' }, 'process'],
  ])('%j: %s', (config, shares) => {
    expect(optionsFrom(config, {}, []).shares).toBe(shares);
    expect(optionsFrom({}, config, []).shares).toBe(shares);
  });

  test.each([
    ['vitest run --isolate && other --no-isolate', 'nothing'],
    ['tsc && vitest run --no-isolate', 'modules'],
    ['vitest --isolate=false', 'modules'],
    ['vitest --poolOptions.forks.isolate false', 'modules'],
    ['vitest --poolOptions.threads.singleThread', 'process'],
    ['vitest --poolOptions.threads.singleThread=false', 'nothing'],
  ])('%s: %s', (script, shares) => {
    expect(optionsFrom({}, {}, ['vitest', script]).shares).toBe(shares);
  });
});

describe('with shared modules', () => {
  const shared = { isolate: false };

  test('a file resets them for a mock, and not for a pure function', async () => {
    const dialect = await dialectUnder(shared);
    expect(dialect.prologueFor!(PLAIN_TEST)).toEqual([]);
    expect(dialect.prologueFor!(`${MOCK}\n${PLAIN_TEST}`)).toEqual(RESETS);
  });

  test.each([
    'let count = 0; export const next = () => ++count;',
    'const seen = []; export const add = (x) => seen.push(x);',
    'export const store = new Store();',
    'export default createStore();',
    'export class Ids { static last = 0; }',
  ])('a file resets them for %s', async (source) => {
    expect((await dialectUnder(shared, { source })).prologueFor!(PLAIN_TEST)).toEqual(RESETS);
  });

  test("a file resets them if another's mock could have reached its subject", async () => {
    const source = "export { f } from './b';";
    expect((await dialectUnder(shared, { source })).prologueFor!(PLAIN_TEST)).toEqual([]);
    expect((await dialectUnder(shared, { source, tests: [MOCK] })).prologueFor!(PLAIN_TEST)).toEqual(RESETS);
  });

  test("a mock is refused where a reset could undo a set-up file's work", async () => {
    const dialect = await dialectUnder(shared, { setUpLoads: ['/registry.ts'] });
    expect(dialect.translate(MOCK, []).lacks).toContain('`isolate` is off');
    expect(dialect.translate(PLAIN_TEST, []).lacks).toBeUndefined();
  });
});

test('in a shared process, a file undoes what it set for its imports', async () => {
  const dialect = await dialectUnder({ poolOptions: { forks: { singleFork: true } } });
  expect(dialect.prologueFor!(`${MOCK}\n${PLAIN_TEST}`)).toEqual([]);
  expect(dialect.prologueFor!("vi.hoisted(() => { vi.stubEnv('A', 'b'); });")).toEqual([
    'afterAll(() => {\nvi.unstubAllEnvs();\n});',
  ]);
});

test.each([
  ['5.0.0', '{ concurrent: false }'],
  ['2.0.5', '{ concurrent: false, sequential: true }'],
])('Vitest %s is told to run tests in turn', async (version, options) => {
  const dialect = await dialectUnder({ sequence: { concurrent: true } }, { version });
  const { code } = dialect.translate("describe('a', () => { describe('b', () => {}); });", []);
  expect(code).toBe(`describe('a', ${options}, () => { describe('b', ${options}, () => {}); });`);
  expect(dialect.translate(code, []).code).toBe(code);
  expect(optionsFrom({}, {}, ['vitest --sequence.concurrent']).isConcurrent).toBe(true);
});

test('fake timers stand still and include the date, whatever the config says', async () => {
  const dialect = await dialectUnder({ fakeTimers: { shouldAdvanceTime: true, toFake: ['setTimeout'] } });
  const { code } = dialect.translate('vi.useFakeTimers({ now: 1 });', []);
  expect(code).toMatch(/^vi.useFakeTimers\(\{ now: 1, shouldAdvanceTime: false, toFake: \[.*'Date'\] \}\);$/);
  expect(dialect.translate(code, []).code).toBe(code);
});
