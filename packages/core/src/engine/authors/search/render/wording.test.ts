import { expect, test } from 'vitest';
import { FIXED_SHAPES, NUMBER, type FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import { call, construct, free, imported, literal, object, type Expr } from '../../../../shared/program.ts';
import type { Recording } from '../../../../shared/recording.ts';
import { parse } from '../../../../shared/syntax/nodes.ts';
import { NO_STEPS } from '../../../../shared/test-case.ts';
import { Snapshotter } from '../../../../worker/runtime/snapshotter.ts';
import { snapshotOfError } from '../../../../worker/runtime/thrown.ts';
import { chooseAssertions } from '../../../../worker/search/refine/assertions.ts';
import { parentOf } from '../../../../worker/search/test-support.ts';
import { vitestDialect } from '../../../emit/dialect.ts';
import { withUniqueNames } from '../../../emit/names.ts';
import { printSteps } from '../../../emit/print-test.ts';
import { Skeleton } from '../../../emit/skeleton.ts';
import { instrument } from '../../../mutation/instrument/instrument.ts';
import type { WorkerProfile } from '../../../pool/sandbox.ts';
import { candidateOf } from '../candidates.ts';
import { errorMatchersFor } from './errors.ts';
import { matchersFor } from './matchers.ts';
import { purposeOf, summaryOf } from './purpose.ts';
import { wordCalls } from './wording.ts';

const snapshotter = new Snapshotter({});
const named = (name: string, expr: Expr): Expr => ({ ...expr, slot: { name, shape: NUMBER } });
const list = (...items: Expr[]): Expr => ({ kind: 'array', items });
const record = (fields: Record<string, Expr>): Expr =>
  object(Object.entries(fields).map(([key, value]) => [key, named(key, value)]));
const stub = (reply?: Expr, more = {}): Expr => ({
  kind: 'function',
  parameters: [],
  isAsync: true,
  items: reply ? [reply] : [],
  ...more,
});

function factsFor(titles: string[], parameter = 'order'): FileFacts {
  const signatures = [{ parameters: [{ name: parameter, shape: NUMBER }], returns: NUMBER }];
  return {
    shapes: FIXED_SHAPES.map((kind) => ({ kind })),
    subjects: [{ titles, fn: 0, use: 'call', signatures }],
    mockTargets: [],
  } as Partial<FileFacts> as FileFacts;
}

/** The test of one call of `placeOrder`, which gives or throws `outcome`. */
function written(
  args: Record<string, Expr>,
  outcome: unknown,
  more: (inputs: Expr[]) => Partial<Draft> = () => ({}),
  title = 'placeOrder',
) {
  const inputs = Object.entries(args).map(([name, value]) => named(name, value));
  const expr = call(imported({ from: '/shop.ts', name: 'placeOrder', local: 'placeOrder' }), ...inputs);
  const program = { steps: [{ id: 0, subject: 0, expr }], flavour: 'any' as const };
  const isThrown = outcome instanceof Error;
  const draft: Draft = {
    program,
    handlings: [{ as: 'promise' }],
    thrown: isThrown ? snapshotOfError(outcome, snapshotter) : undefined,
    assertions: isThrown
      ? []
      : [{ target: { on: 'result', step: 0 }, snapshot: snapshotter.capture(outcome), paths: [] }],
    usage: { ...parentOf(program).usage, timers: false },
    tracked: [],
    kills: [],
    origin: 0,
    subject: 0,
    needsFreshModules: false,
    ...more(inputs),
  };
  const skeleton = new Skeleton({
    source: '/shop.ts',
    sourceText: "import { StockError } from './errors';",
    testFile: '/shop.test.ts',
    existing: undefined,
    profile: {} as WorkerProfile,
    dialect: vitestDialect(false),
    style: { testFunction: 'it', extension: 'none' },
    mockTargets: [],
    alwaysMocks: false,
  });
  const candidate = candidateOf(draft, factsFor([title]), { skeleton }, { word: wordCalls });
  return { name: candidate.name, qualifiedName: candidate.qualifiedName, code: printSteps(candidate) };
}

class StockError extends Error {
  sku = 'book-1';
}

test.each([
  [['UsersService', 'findById'], 'id', 'finds the user by id'],
  [['CategoriesService', 'findAll'], 'query', 'finds all categories'],
  [['sendResetEmail'], 'to', 'sends the reset email'],
  [['parse'], 'selector', 'parses the selector'],
  [['getDaysInMonth'], 'date', 'returns the days in month'],
  [['priceOf'], 'item', 'returns the price'],
  [['unfollowUser'], 'username', 'unfollows the user'],
  [['userMapper'], 'user', 'maps the user'],
  [['hex', 'decode'], 'str', 'decodes the string'],
  [['parseIPv4'], 'text', 'parses the IPv4'],
  [['listURLs'], 'text', 'lists the URLs'],
  [['medianSorted'], 'x', 'returns the median'],
  [['createCartAndSetCookie'], 'id', 'creates the cart and sets the cookie'],
  [['client', 'post'], 'endpoint', 'posts to the endpoint'],
  [['Cache', 'resize'], 'newSize', undefined],
  [['find'], 'id', undefined],
  [['isEmpty'], 'list', undefined],
])('the purpose of %j', (titles, parameter, purpose) => {
  const facts = factsFor(titles, parameter);
  expect(purposeOf(facts.subjects[0]!, facts, 'returns')).toBe(purpose);
});

test.each([
  ['Compute the `mean` of a list.\nIt runs in linear time.', 'computes the mean of a list'],
  ['Returns the user, or null if there is none.', undefined],
  ['The mean of a list.', undefined],
  [
    'Compute the [gamma function](https://example.com/gamma.html) of a value using the approximation that Nemes gave.',
    'computes the gamma function of a value',
  ],
])('the summary of %j', (doc, summary) => {
  expect(summaryOf(doc)).toBe(summary);
});

test('a title says what the function is for, and then what sets each test apart', () => {
  const order = (quantity: number): Expr =>
    record({ sku: free('book-1'), quantity: free(quantity), note: free('gift') });
  const varying = (path: string[], own: Expr, main?: Expr): Partial<Draft> => ({
    contrasts: [{ kind: 'field', path, own, main }],
    mainResult: snapshotter.capture('order-7'),
  });
  const down = new Error('down');
  expect([
    written({ order: order(2) }, 'order-7', () => ({ isMainPath: true })).name,
    written({ order: order(0) }, 'order-7', ([input]) => varying(['order', 'quantity'], input!.items[1]!, free(2)))
      .name,
    written({ order: order(-1) }, new RangeError('no'), ([input]) =>
      varying(['order', 'quantity'], input!.items[1]!, free(2)),
    ).name,
    written({ skus: list(free('a'), literal(null)) }, null, ([input]) => varying(['skus'], input!.items[1]!, free('b')))
      .name,
    written({ users: record({ find: stub(literal(null)) }) }, false, ([input]) =>
      varying(['users', 'find'], input!.items[0]!.items[0]!, order(1)),
    ).name,
    written({ users: record({ find: stub(construct('Error', free('down')), { throws: true }) }) }, down).name,
    written({ order: order(2) }, new Error('The shop is closed. Come back later.')).name,
  ]).toEqual([
    'places the order',
    'places the order when order.quantity is 0',
    'rejects with a RangeError when order.quantity is negative',
    'returns null when skus[1] is null',
    'returns false when no user is found',
    'passes on the error when users.find fails',
    'rejects with an error saying "The shop is closed"',
  ]);
});

test("a short result takes the place of the function's name, where the title goes on to say when", () => {
  const nameOf = (args: Record<string, Expr>, result: unknown, condition?: string): string =>
    written(args, result, () => ({ isMainPath: true, condition }), 'shipping').name;
  const many = { total: free(1), weight: free(2), distance: free(3) };
  expect([
    nameOf(many, 5, 'total is below 50'),
    nameOf({ total: free(2) }, 6),
    nameOf(many, 5),
    nameOf({ x: list(free(2), free(3)) }, 5),
  ]).toEqual([
    'returns 5 when total is below 50',
    'returns the shipping for a given total',
    'returns the shipping',
    'returns the shipping of a list of numbers',
  ]);
});

test('a title says how a varied value relates to the other inputs, or to the usual one', () => {
  const nameOf = (args: Record<string, Expr>, result: unknown, main: Expr): string =>
    written(args, result, (inputs) => ({
      contrasts: [{ kind: 'argument', path: [inputs.at(-1)!.slot!.name], own: inputs.at(-1), main }],
    })).name;
  const post = (): Expr => record({ authorId: free(42) });
  expect([
    nameOf({ post: post(), userId: free(42) }, true, free(7)),
    nameOf({ post: post(), userId: free(7) }, false, free(42)),
    nameOf({ items: list(free(3), free(7)), count: free(5) }, [3, 7], free(1)),
    nameOf({ min: free(5), value: free(3) }, 4, free(8)),
    nameOf({ price: free(9), max: free(6) }, 6, free(12)),
    nameOf({ path: free('/docs/') }, true, free('/docs')),
    nameOf({ code: free('SAVE') }, null, free('save')),
  ]).toEqual([
    'returns true when userId equals post.authorId',
    'returns false when userId differs from post.authorId',
    'returns items unchanged when count exceeds the length of items',
    'returns 4 when value is below min',
    'returns max when max is below price',
    'returns true when path ends with a slash',
    'returns null when code is in upper case',
  ]);
});

test("a response's status is asserted, and the title gives it with its cause", () => {
  const header = free('');
  const link = (): Expr => stub(undefined, { isAsync: false, returnsThis: true });
  const get = stub({ kind: 'snippet', run: '(value) => value', print: '$0', items: [header] }, { isAsync: false });
  const args = { req: record({ get }), res: record({ status: link(), end: link() }) };
  const { name, code } = written(args, undefined, (inputs) => {
    const program = { steps: [{ id: 0, expr: call(free(0), ...inputs) }] };
    const observations = inputs[1]!.items.map((node, at) => ({
      target: { on: 'calls', node },
      snapshot: snapshotter.capture([at === 0 ? [401] : []]),
    }));
    return {
      assertions: chooseAssertions({ program, observations } as Recording, [[{ observation: 1, path: [] }]]),
      contrasts: [{ kind: 'reply', path: ['req', 'get'], main: free('Bearer a'), own: header }],
    };
  });
  expect(name).toBe('calls res.status with 401 when req.get returns an empty string');
  expect(code).toContain('expect(status).toHaveBeenCalledExactlyOnceWith(401);');
});

test('a condition speaks of an input only while the parameter holds what the caller gave', () => {
  const source = `function fee(total, rate, limit) { if (!rate) rate = 1; if (rate > 2 || total < 0) return 0; while (limit > 1) limit--; }
    function depth(node) { return node.parent ? depth(node.parent) + 1 : 0; }`;
  const { branches } = instrument(parse('fee.js', source)).plan;
  expect(branches.filter(({ isAboutInput }) => isAboutInput).map(({ whenTrue }) => whenTrue)).toEqual([
    expect.stringMatching(/^rate is (not )?set$/),
    'total is negative',
  ]);
});

test('names are unique in their block, and say what their function does where another block has the same', () => {
  const at = (title: string, otherNames: string[], qualifiedName?: string) => ({
    ...NO_STEPS,
    titles: [title],
    name: 'a',
    otherNames,
    qualifiedName,
    needsMocks: false,
  });
  const tests = [at('add', ['b']), at('add', ['b']), at('total', ['c'], 'totals a'), at('count', ['c'])];
  expect(withUniqueNames(tests, [['add', 'a']]).map(({ name }) => name)).toEqual([
    'b',
    'a, in a second example',
    'totals a',
    'a',
  ]);
});

test('a failure gives its status, and can be told as what the function refuses', () => {
  const args = { users: record({ find: stub(literal(null)) }) };
  expect(
    written(args, Object.assign(new Error('No such user'), { status: 404 }), ([input]) => ({
      contrasts: [{ kind: 'reply', path: ['users', 'find'], own: input!.items[0]!.items[0], main: record({}) }],
    })),
  ).toMatchObject({
    name: 'rejects with a 404 error when no user is found',
    qualifiedName: 'refuses to place the order when no user is found',
  });
});

test('off the main path, a title states what differs in the result or in what is sent', () => {
  const varied = (own: Expr): Draft['contrasts'] => [{ kind: 'argument', path: ['note'], own, main: free('gift') }];
  const nameOf = (note: string, result: unknown, usual: unknown): string =>
    written({ note: free(note) }, result, ([own]) => ({
      contrasts: varied(own!),
      mainResult: snapshotter.capture(usual),
    })).name;
  const sending = written({ note: free(''), save: stub() }, undefined, ([own, node]) => {
    const target = { on: 'calls', node: node! } as const;
    return {
      contrasts: varied(own!),
      assertions: [{ target, snapshot: snapshotter.capture([[{ data: { id: 1 } }]]), paths: [] }],
      mainCalls: [{ target, snapshot: snapshotter.capture([[{ data: { id: 1, note: 'gift' } }]]) }],
    };
  });
  expect([
    nameOf('', { id: 2, box: { isWrapped: false } }, { id: 1, box: { isWrapped: true } }),
    nameOf('', ['plain'], ['paper']),
    nameOf('gift/', ['paper'], ['paper']),
    sending.name,
  ]).toEqual([
    'returns box.isWrapped as false when note is empty',
    'returns ["plain"] when note is empty',
    'ignores a slash at the end of note',
    'calls save without note when note is empty',
  ]);
});

test('a main path that is refused is not named after what its function is for', () => {
  const titleOf = (result: unknown): string => written({}, result, () => ({ isMainPath: true }), 'logIn').name;
  expect([titleOf({ status: 200 }), titleOf({ status: 401 }), titleOf('Invalid password')]).toEqual([
    'logs in',
    'returns { status: 401 }',
    'returns "Invalid password"',
  ]);
});

test('an error is pinned by its class, message and fields', () => {
  expect(written({ sku: free('book-1') }, new StockError('None left')).code).toBe(
    [
      "const promise = placeOrder('book-1');\n",
      'await expect(promise).rejects.toBeInstanceOf(StockError);',
      "await expect(promise).rejects.toMatchObject({ message: 'None left', sku: 'book-1' });",
    ].join('\n'),
  );
});

test('the matchers for an error hold for it, and for no other', async () => {
  const errors = [
    new Error('no'),
    new RangeError('no'),
    new StockError('no'),
    Object.assign(new Error(), { status: 422, message: { errors: { name: ['blank'] } } }),
    { status: 307, location: '/' },
  ];
  for (const [at, error] of errors.entries())
    for (const isRejection of [true, false]) {
      const matchers = errorMatchersFor(
        snapshotOfError(error, snapshotter)!,
        isRejection,
        error instanceof StockError ? 'StockError' : undefined,
      );
      const actual = isRejection ? 'Promise.reject(error)' : '() => { throw error; }';
      const check = new Function(
        'expect',
        'StockError',
        'error',
        `return (async () => { ${matchers.map((each) => `await expect(${actual})${each};`).join('')} })()`,
      );
      await check(expect, StockError, error);
      // A plain error is known by its message alone.
      for (const other of at === 0 ? [new Error('yes')] : errors.toSpliced(at, 1))
        await expect(check(expect, StockError, other)).rejects.toThrow();
    }
});

test('a reply that the test expects is written once, and no name hides a global', () => {
  const user = { id: 7, email: 'ada@example.com' };
  const { code } = written({ fetch: stub(record({ id: free(user.id), email: free(user.email) })) }, user, ([node]) => ({
    assertions: [
      { target: { on: 'result', step: 0 }, snapshot: snapshotter.capture(user), paths: [] },
      { target: { on: 'calls', node: node! }, snapshot: snapshotter.capture([['/me']]), paths: [] },
    ],
  }));
  expect(code.split('\n').filter(Boolean)).toEqual([
    "const record = { id: 7, email: 'ada@example.com' };",
    'const fetchMock = vi.fn().mockResolvedValue(record);',
    'expect(await placeOrder(fetchMock)).toEqual(record);',
    "expect(fetchMock).toHaveBeenCalledExactlyOnceWith('/me');",
  ]);
});

test('a stub of a wide interface holds only the members that are used', () => {
  const unused = (): Expr => stub(undefined, { isUnused: true, isAsync: false });
  const { code } = written({ store: record({ a: unused(), b: stub(literal(true)), c: unused(), d: unused() }) }, 1);
  expect(code).toBe('expect(await placeOrder({ b: async () => true } as never)).toBe(1);');
});

test('no matcher is empty, or pins the length of a text', () => {
  class Session {}
  const values = [[new Session()], { session: new Session(), id: 1 }, `${'select '.repeat(100)}from orders`];
  expect(values.flatMap((value) => matchersFor(snapshotter.capture(value))).join()).not.toMatch(
    /objectContaining\(\{\}\)|toHaveLength/,
  );
});

test("a query builder's condition is not looked into", () => {
  class Condition {
    chunks = ['id', '='];
    getSQL(): void {}
  }
  expect(matchersFor(snapshotter.capture({ table: 'orders', where: new Condition() }), [])).toEqual([
    ".toMatchObject({ table: 'orders' })",
  ]);
});

test('what is saved is always asserted, and a log only where it is all that happens', () => {
  const dependencies = named('context', record({ logger: record({ info: stub() }), orders: record({ save: stub() }) }));
  const [info, save] = dependencies.items.map(({ items }) => items[0]!);
  const program = { steps: [{ id: 0, expr: call(free(0), dependencies) }] };
  const called = (node: Expr) => ({ target: { on: 'calls', node }, snapshot: snapshotter.capture([['a']]) });
  const chosen = (...nodes: Expr[]): unknown[] =>
    chooseAssertions({ program, observations: nodes.map(called) } as Recording, [
      [{ observation: 0, path: [0, 0] }],
    ]).map(({ target }) => 'node' in target && target.node.slot!.name);
  expect([chosen(info!, save!), chosen(info!)]).toEqual([['save'], ['info']]);
});
