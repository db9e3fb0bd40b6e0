import fc from 'fast-check';
import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import { printSetUp, printUndos, type Fixture } from '../../shared/print/fixtures.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { freeName, keyOf, NO_STEPS, type TestCase } from '../../shared/test-case.ts';
import { printTest } from './print-test.ts';
import { readRawTest } from './read-test.ts';

const PATH = '/shop/cart.test.ts';
const SEEDED = { seed: 1, numRuns: 100 };
const BLANK: TestCase = { ...NO_STEPS, titles: ['total'], name: 'adds up', needsMocks: false };

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom("it's", '$&', '`${a}`', '\\', '\u2028', '*/'));
const fixture = fc.oneof(
  text.map((specifier): Fixture => ({ kind: 'freshModules', imports: [{ specifier, names: [] }] })),
  fc.constant<Fixture>({ kind: 'storage' }),
  fc.option(text, { nil: undefined }).map((now): Fixture => ({ kind: 'clock', now })),
  text.map((now): Fixture => ({ kind: 'date', now })),
  fc.constant<Fixture>({ kind: 'random', value: 0.5 }),
  text.map((method): Fixture => ({ kind: 'console', method })),
  text.map((name): Fixture => ({ kind: 'method', owner: 'fs', name, implementation: 'readMock' })),
  fc.tuple(text, text).map(([name, value]): Fixture => ({ kind: 'variable', name, value })),
  text.map((name): Fixture => ({ kind: 'global', name, value: 'fetchMock' })),
);
const testCase = fc
  .record({ name: text, fixtures: fc.array(fixture, { maxLength: 4 }), isAsync: fc.boolean() })
  .map((own): TestCase => ({ ...BLANK, ...own, assertions: ['expect(total()).toBe(0);'] }));

test('fixtures, mocks and arranging share a paragraph, and the act and the assertions have one each', () => {
  const steps = {
    fixtures: [{ kind: 'variable', name: 'REGION', value: undefined }] satisfies Fixture[],
    mocks: [{ name: 'rateMock', behaviour: '.mockReturnValue(2)' }],
    arrange: ['const cart = new Cart();'],
    act: ['cart.add(1);'],
    assertions: ['expect(cart.size).toBe(1);'],
  };

  expect(printTest({ ...BLANK, ...steps }, 'test')).toBe(`test('adds up', () => {
vi.stubEnv('REGION', undefined);
rateMock.mockReturnValue(2);
const cart = new Cart();

cart.add(1);

expect(cart.size).toBe(1);
});`);
});

test('a compact test has no blank line until it has a third statement', () => {
  const short = { ...BLANK, act: ['a();'], assertions: ['b();'], mayBeCompact: true };

  expect(printTest(short, 'it')).toContain('a();\nb();');
  expect(printTest({ ...short, fixtures: [{ kind: 'clock' }] }, 'it')).toContain('a();\n\nb();');
});

test('a fixture that awaits makes its test async', () => {
  const imports = [
    { specifier: './index', names: [] },
    { specifier: './cart', names: [{ name: 'default', local: 'cart' }] },
  ];

  expect(printTest({ ...BLANK, fixtures: [{ kind: 'freshModules', imports }] }, 'it')).toBe(`it('adds up', async () => {
vi.resetModules();
await import('./index');
const { default: cart } = await import('./cart');
});`);
});

test('a todo has no body', () => {
  expect(printTest({ ...BLANK, isTodo: true }, 'it')).toBe("it.todo('adds up');");
});

test('any name and any fixture give one statement, titled with that very name', () => {
  fc.assert(
    fc.property(testCase, (each) => {
      const file = parse(PATH, printTest(each, 'it'));
      const call = (file.statements[0] as ts.ExpressionStatement).expression as ts.CallExpression;

      expect([syntaxErrorOf(file), file.statements.length]).toEqual([undefined, 1]);
      expect((call.arguments[0] as ts.StringLiteral).text).toBe(each.name);
    }),
    SEEDED,
  );
});

test('a test read back from its text prints the same under any name, and has the same undone', () => {
  fc.assert(
    fc.property(testCase, text, (each, name) => {
      const read = { ...BLANK, ...readRawTest(PATH, printTest(each, 'it')), name };

      expect(printTest(read, 'it')).toBe(printTest({ ...each, name }, 'it'));
      expect(printUndos(read.raw.fixtures)).toEqual(printUndos(each.fixtures.map(({ kind }) => kind)));
    }),
    SEEDED,
  );
});

test('only real calls count in a raw test, not words in its strings or comments', () => {
  const mentions = "it('calls vi.spyOn(a) and collect(b)', () => { /* vi.stubEnv(c) */ list.collect(1); });";
  const calls = `it('x', async () => { ${printSetUp({ kind: 'clock' })} await collect(stream); });`;

  expect(readRawTest(PATH, mentions)).toMatchObject({ helpers: [], raw: { fixtures: [] } });
  expect(readRawTest(PATH, calls)).toMatchObject({ helpers: ['collect'], raw: { fixtures: ['clock'] } });
});

test('a raw test whose title is no string literal is printed as it came', () => {
  const code = 'it(title, () => {});';

  expect(printTest({ ...BLANK, ...readRawTest(PATH, code) }, 'it')).toBe(code);
});

test('a name is the first option that its block lacks, and then a numbered one', () => {
  const taken = new Set([keyOf(['add'], 'a'), keyOf(['add'], 'b'), keyOf(['add'], 'a, in a second example')]);

  expect(freeName(['a', 'b'], ['total'], taken)).toBe('a');
  expect(freeName(['a', 'c'], ['add'], taken)).toBe('c');
  expect(freeName(['a', 'b'], ['add'], taken)).toBe('a, in a third example');
});
