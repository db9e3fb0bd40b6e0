import fc from 'fast-check';
import { format } from 'prettier';
import { ts } from 'ts-morph';
import { expect, test } from 'vitest';
import type { Fixture } from '../../shared/print/fixtures.ts';
import { printEntries } from '../../shared/print/literals.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { NO_STEPS, type InputNote, type TestCase } from '../../shared/test-case.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { vitestDialect } from './dialect.ts';
import { formatterFor } from './formatter.ts';
import { layoutsOf } from './layouts.ts';
import { withTests } from './merge.ts';
import { withoutTests } from './remove.ts';
import { Skeleton } from './skeleton.ts';

const TEST_FILE = '/shop/cart.test.ts';
const USER: InputNote = { type: 'User', of: { from: '/shop/user.ts', name: 'User', local: 'User' } };
const userWith = (role: string): string => `{ id: 7, name: 'Ada Lovelace', email: 'ada@example.com', role: '${role}' }`;

function testOf(
  title: string,
  code: string,
  notes: Record<string, InputNote> = {},
  fixtures: Fixture[] = [],
): TestCase {
  const inputs = new Map(Object.entries(notes));
  return {
    ...NO_STEPS,
    titles: [title],
    name: `has ${code.length} letters`,
    act: [code],
    inputs,
    fixtures,
    needsMocks: false,
  };
}

const greeting = (role: string): TestCase => testOf('greet', `see(${userWith(role)});`, { [userWith(role)]: USER });

async function fileWith(
  tests: TestCase[],
  existing?: string,
  isWellTyped: (text: string) => boolean = () => true,
  isFormatted = true,
): Promise<string> {
  const skeleton = new Skeleton({
    source: '/shop/cart.ts',
    testFile: TEST_FILE,
    existing,
    profile: {
      environment: { name: 'node' },
      project: { config: { environment: 'node', root: '/shop', browser: {} } },
    } as WorkerProfile,
    dialect: vitestDialect(true),
    style: { testFunction: 'it', extension: 'none' },
    mockTargets: [],
    alwaysMocks: false,
  });
  const [best] = await layoutsOf(tests, skeleton, existing, isWellTyped);
  return withTests(existing, best!, skeleton, async (code) =>
    isFormatted ? format(code, { parser: 'babel-ts', printWidth: 120 }) : code,
  );
}

test('a factory serves the tests that are added later, and goes with the last one', async () => {
  const first = await fileWith([greeting('user'), greeting('admin'), greeting('editor'), testOf('total', 'see(1);')]);
  expect(first).toContain('function createUser(overrides: Partial<User> = {}): User {');
  expect(first).toContain('import type { User } from "./user";');

  const second = await fileWith([greeting('visitor')], first);
  expect(second).toContain('see(createUser({ role: "visitor" }));');
  expect(second.match(/function /g)).toHaveLength(1);

  const pruned = withoutTests(parse(TEST_FILE, second), { isUnwanted: ({ titles }) => titles[0] === 'greet' });
  expect(pruned).toContain('see(1)');
  expect(pruned).not.toContain('User');
});

test('a factory that the user has edited is not called by new tests', async () => {
  const edited = (await fileWith(['user', 'admin', 'editor'].map(greeting))).replace(
    '...overrides',
    '...overrides, id: 8',
  );
  expect(await fileWith([greeting('visitor')], edited)).toContain('email: "ada@example.com", role: "visitor"');
});

test('set-up that would be ill-typed stays in the tests', async () => {
  const text = await fileWith(
    ['user', 'admin', 'editor'].map(greeting),
    undefined,
    (each) => !each.includes('function'),
  );
  expect(text).not.toContain('createUser');
});

test('a partial object needs no cast in a test, and a value of the wrong type keeps its own', async () => {
  const text = await fileWith([
    testOf('add', 'see({ save } as never, {} as never);', { '{} as never': { isWrongType: true } }),
  ]);
  expect(text).toContain('see(stub({ save }), {} as never);');
});

test('the fixtures that most tests have are set in one hook, for later tests too', async () => {
  const mode = (value: string): Fixture[] => [{ kind: 'variable', name: 'MODE', value }];
  const first = await fileWith(['a', 'a', 'b'].map((value, at) => testOf('add', `see(${10 ** at});`, {}, mode(value))));
  const text = await fileWith([testOf('add', 'see(1000);', {}, mode('a'))], first);
  expect(text.match(/beforeEach|afterEach|see|"MODE", "\w"/g)).toEqual([
    'beforeEach',
    '"MODE", "a"',
    'afterEach',
    'see',
    'see',
    '"MODE", "b"',
    'see',
    'see',
  ]);
});

test('a variable that the runner provides is not changed for a test that leaves it alone', async () => {
  const fixtures: Fixture[] = [{ kind: 'variable', name: 'NODE_ENV', value: 'production' }];
  const tests = [fixtures, fixtures, []].map((each, at) => testOf('add', `see(${10 ** at});`, {}, each));
  expect(await fileWith(tests)).not.toContain('beforeEach');
});

test('a reply that most tests set is set in the hook, and another stays in its test', async () => {
  const tests = [1, 1, 1, 2].map((price, at) => ({
    ...testOf('add', `see(${10 ** at});`),
    mocks: [{ name: 'priceMock', behaviour: `.mockReturnValue(${price})` }],
  }));
  expect((await fileWith(tests)).match(/beforeEach|see|Value\(\d/g)?.join(' ')).toBe(
    'beforeEach Value(1 see see see Value(2 see',
  );
});

test('shared set-up makes the very values that the tests spelt out', async () => {
  const value = fc.constantFrom("'a long text that is worth sharing'", '7', 'undefined', '[1, 2]', 'local');
  const keys = fc.constantFrom(['a', 'b', 'c'], ['a', 'b', 'c', 'd'], ['a', 'b', 'c', 'e', 'd'], ['b', 'a', 'c']);
  const record = fc
    .tuple(keys, value, value)
    .map(([names, ...last]) =>
      printEntries(names.map((name, at) => [name, last[at - 2] ?? "'the same in each and every test'"])),
    );
  const input = fc.oneof(
    record.map((code) => ({ code, note: USER })),
    fc.tuple(record, fc.constantFrom('', ' as never'), value).map(([stub, cast, other]) => ({
      code: `new Cart(${stub}${cast}, ${other}, { currency: 'the same in each and every test' })`,
      note: { type: 'Cart', parameters: ['prices', 'limit', 'options'].map((name) => ({ name })) },
    })),
  );
  const seenIn = (code: string): string[] => {
    const seen: unknown[] = [];
    const run = (_: string, body: () => void): void => body();
    const Cart = function (...args: unknown[]) {
      return args;
    };
    new Function(
      'describe',
      'it',
      'see',
      'Cart',
      'exports',
      ts.transpile(code, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS }),
    )(run, run, (each: unknown) => seen.push(each), Cart, {});
    return seen.map((each) => JSON.stringify(each, (_, part: unknown) => part ?? 'unset'));
  };
  let shared = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(input, { minLength: 4, maxLength: 7 }), async (inputs) => {
      const tests = inputs.map(({ code, note }, at) => ({
        ...testOf('add', `see(${code});`, { [code]: note }),
        arrange: [`const local = ${at};`],
      }));
      const [best, plain] = await Promise.all(
        [true, false].map((isKept) => fileWith(tests, undefined, () => isKept, false)),
      );
      expect(seenIn(best!)).toEqual(seenIn(plain!));
      if (best!.includes('function create')) shared++;
    }),
    { seed: 1, numRuns: 12 },
  );
  expect(shared).toBeGreaterThan(4);
});

test.each([
  ['a template', 'export const query = `\n  query {\n    book\n  }\n`;\n', '  '],
  ['code that is indented as a whole', '    function f() {\n      return 1;\n    }\n', '  '],
  ['four spaces', 'function f() {\n    return 1;\n}\n', '    '],
])('with no formatter, the indentation is that of a source with %s', async (_, source, indent) => {
  const tidy = await formatterFor('/nowhere/a.test.ts', '/nowhere', source);
  expect(await tidy('function f() { return 1; }')).toContain(`\n${indent}return`);
});
