import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withAwaits } from './awaits.ts';
import { codeIn, testsIn } from './extract.ts';
import { selfContained } from './self-contained.ts';

const TESTS = [
  `it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n})`,
  `test("keeps a fence", async () => {\n  expect(quote('\`\`\`')).toBe('it(');\n})`,
  `it('is short', () => expect(add(0, 0)).toBe(0))`,
];
const ALL = TESTS.map((code) => `${code};`).join('\n');
const codesIn = (reply: string) => testsIn(codeIn(reply), 'a.test.ts').map(({ code }) => code);

test.each(
  Object.entries({
    'nothing around them': ALL,
    'a fence and prose': `Here's what I'd write:\n\`\`\`typescript\n${ALL}\n\`\`\`\nDon't forget to run it (twice).`,
    'a fence each': TESTS.map((code, index) => `${index + 1}. It's this:\n\`\`\`js\n${code}\n\`\`\``).join('\n'),
    'an open fence': `\`\`\`ts\n${ALL}`,
    'prose and no fence': `Sure!\n${TESTS.join("\nNow here's a `tick, and {more\n")}\nThat's it.`,
    'a whole file': `import { add } from './add';\ndescribe('add', () => {\n${ALL}\n});`,
    'Windows line ends': `\`\`\`ts\n${ALL}\n\`\`\``.replaceAll('\n', '\r\n'),
    'each repeated': `${ALL}\n${ALL}`,
    'a broken test before them': `it('breaks', () => {\n  expect(add(1,;\n${ALL}`,
  }),
)('tests are found with %s', (_, reply) => {
  expect(codesIn(reply)).toEqual(TESTS);
});

test('a reply that is cut off anywhere yields just the tests that ended', () => {
  for (let length = 0; length <= ALL.length; length++) {
    const text = ALL.slice(0, length);
    expect(codesIn(text)).toEqual(TESTS.filter((code) => text.includes(code)));
  }
});

test('no text before the tests hides them', () => {
  const garbage = fc.array(fc.constantFrom('it(', '`', "'", '{', ')', '/*', '<a>', 'const ', '\n', 'x'), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(garbage, (pieces) => {
      expect(codesIn(`${pieces.join('')}.\n${ALL}`)).toEqual(expect.arrayContaining(TESTS));
    }),
    { seed: 1 },
  );
});

test('a test comes with the helpers and set-up of the blocks around it, and of no others', () => {
  const reply = `const one = 1;
    describe('a', () => { let two; beforeEach(() => { two = 2; }); ${TESTS[0]}; });
    describe('b', () => { const three = 3; });`;
  expect(testsIn(reply, 'a.test.ts')).toMatchObject([
    { shared: [{ names: ['one'] }, { names: ['two'] }], setUp: ['two = 2;'] },
  ]);
});

const standingAlone = (text: string) =>
  testsIn(text, 'a.test.ts').map((found) => {
    const pieces = { reword: (code: string) => code, isGiven: (name: string) => name === 'add' };
    const body = found.body && selfContained(found, found.body.statements, 'a.test.ts', pieces);
    return `${[...found.titles, found.name].join(' > ')}: ${body?.replace(/\s+/g, ' ')}`;
  });

test.each([
  [
    "it.each([[1, 2], [-3, 4]])('%i and %i', (a, b) => f(a ** b));",
    ['1 and 2: f((1) ** (2));', '-3 and 4: f((-3) ** (4));'],
  ],
  [
    "const rows = [{ a: 'x', b: [1] }]; test.each(rows)('$a', ({ a, b }) => { f({ a }, b, b) });",
    ["x: const b = [1]; f({ a: 'x' }, b, b)"],
  ],
  [
    "describe.each(['p', 'q'])('for %s', (s) => { it('runs', () => f(s)); });",
    ["for p > runs: f('p');", "for q > runs: f('q');"],
  ],
  ["const one = 1; it.each([[[one]]])('t', (a) => f(a, a));", ['t: const one = 1; const a = [one]; f(a, a);']],
  ['for (const [n] of [[1], [2]]) it(`takes ${n}`, () => f(n));', ['takes 1: f(1);', 'takes 2: f(2);']],
  ["it.each(rowsOf())('%s', (a) => f(a)); it.skip('s', () => f());", ['%s: undefined', 's: undefined']],
  [
    "const add = () => 0, unused = 1; const two = () => one + 1; const one = 1; it('t', () => add(two()));",
    ['t: const two = () => one + 1; const one = 1; add(two());'],
  ],
  [
    "let c: Cart, d; beforeEach(() => { c = make()\n d = 1 }); it('t', () => c.f());",
    ['t: let c: Cart, d; c = make(); d = 1; c.f();'],
  ],
  [
    "let c: Cart; let d; beforeEach(() => { c = make(); d = 1; }); it('t', () => c.f());",
    ['t: const c: Cart = make(); c.f();'],
  ],
  ["afterEach(() => { vi.useRealTimers(); close(); }); it('t', () => f());", ['t: try { f(); } finally { close(); }']],
])('%s gives tests that stand alone', (text, expected) => {
  expect(standingAlone(text)).toEqual(expected);
});

test.each([
  ['expect(load()).toBe(1);', 'expect(await load()).toBe(1);'],
  ['const n = api.load(); expect(n).toBe(1);', 'const n = await api.load(); expect(n).toBe(1);'],
  ['expect(load()).rejects.toThrow("x");', 'await expect(load()).rejects.toThrow("x");'],
  ['const p = load(); tick(); expect(await p).toBe(1);', 'const p = load(); tick(); expect(await p).toBe(1);'],
])('a missing await or async is added to %s', (given, mended) => {
  expect(withAwaits('a.test.ts', `it('x', () => { ${given} });`, new Set(['load']))).toBe(
    `it('x', async () => { ${mended} });`,
  );
});
