import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { FileFacts } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { Files } from '../../shared/files.ts';
import { slash } from '../../shared/paths.ts';
import { printExpr, type PrintScope } from '../../shared/print/expressions.ts';
import { Sources } from '../mutation/instrument/sources.ts';
import { Tsconfigs } from '../project/tsconfigs.ts';
import { Analyser, type Neighbours } from './analyser.ts';
import { Compiler } from './compiler.ts';

const SOURCES = {
  'subjects.ts': `
    export function add(a: number, b: number) { return helper(a) + b; }
    function helper(a: number) { return a; }
    export const double = (n: number) => n * 2;
    // testwright-ignore
    export function ignored(n: number) { return n; }
    export const text = { shout(word: string) { return word + '!'; }, en: { gb: { hi: () => 'Hi' } } };
    export class Stack {
      private items: number[] = [];
      constructor(first: number) { this.items.push(first); }
      static of(first: number) { return new Stack(first); }
      push(item: number) { this.grow(); this.items.push(item); }
      get size() { return this.items.length; }
      private grow() { this.items.sort(); }
    }`,
  'shapes.ts': `
    interface Tree { value: number; children: Tree[] }
    export class Account { #balance = 0; deposit(amount: number) { this.#balance += amount; } }
    export function scalars(a: number, b: string, c: boolean, d: bigint, e: unknown) { return [a, b, c, d, e]; }
    export function literals(size: 'small' | 'large') { return size; }
    export function lists(names: readonly string[], pair: [string, number]) { return [names, pair]; }
    export function objects(user: { id: number; tags: string[] }, counts: Record<string, number>) { return [user, counts]; }
    export function builtins(when: Date, index: Map<string, number>) { return [when, index]; }
    export function callbacks(keep: (item: string) => boolean) { return keep('a'); }
    export function generics<T, N extends number>(item: T, count: N) { return [item, count]; }
    export function recursive(tree: Tree) { return tree.value; }
    export function optional(first = 1, ...rest: number[]) { return [first, rest]; }
    export function nominal(account: Account) { account.deposit(1); }`,
  'untyped.js': `
    /** @param {string[]} names */
    export function documented(names) { return names.length; }
    export function used(label, count) { return label.toUpperCase() + count * 2; }
    export function defaulted(options = {}) { return options.size * 2; }`,
  'examples.ts': `
    /**
     * @example
     * clamp(15, 10); // => 10
     */
    export function clamp(value: number, max: number) { return Math.min(value, max); }
    export class Counter {
      count = 0;
      /**
       * @example
       * const counter = new Counter();
       * counter.add(2); // => 2
       */
      add(step: number) { return (this.count += step); }
    }`,
  'vocabulary.ts': `
    import { LIMIT } from './limits.ts';
    export function check(user: { role: string; age: number; zip: string }) {
      if (typeof user !== 'object') throw new Error('Not a user');
      return user.role === 'admin' && user.age > -18 && user.age < LIMIT && /^\\d{5}$/.test(user.zip);
    }
    export const region = () => process.env.REGION;`,
  'limits.ts': 'export const LIMIT = 120;',
};

const root = slash(realpathSync(mkdtempSync(join(tmpdir(), 'analysis-'))));
const pathOf = (name: string) => `${root}/${name}`;
let analyser: Analyser;

beforeAll(() => {
  const compilerOptions = { strict: true, lib: ['es2022'], target: 'es2022', module: 'preserve', types: [] };
  writeFileSync(pathOf('tsconfig.json'), JSON.stringify({ compilerOptions }));
  for (const [name, text] of Object.entries(SOURCES)) writeFileSync(pathOf(name), text);
  const files = new Files();
  const sources = new Sources(files);
  sources.paths = Object.keys(SOURCES).map(pathOf);
  analyser = new Analyser(new Compiler(root, files), new Tsconfigs(root, undefined), sources, files, []);
  // The first analysis builds the program that all the others share.
  factsOf('limits.ts');
}, 30_000);

afterAll(() => rmSync(root, { recursive: true }));

function factsOf(name: keyof typeof SOURCES, neighbours: Partial<Neighbours> = {}): FileFacts {
  return analyser.analyse(pathOf(name), { imports: [], closure: [], callers: [], ...neighbours }).facts;
}

function parametersOf({ subjects }: FileFacts, name: string): Field[] {
  return subjects.find(({ titles }) => titles.join('.') === name)!.signatures[0]!.parameters;
}

const SCOPE: PrintScope = {
  isTyped: false,
  named: new Map(),
  nameOfImport: ({ local }) => local,
  nameOfStep: (id) => `step${id}`,
};

/** A shape, written much like the type that it stands for. */
function show(facts: FileFacts, id: ShapeId, outer: ShapeId[] = []): string {
  if (outer.includes(id)) return 'itself';
  const shape = facts.shapes[id]!;
  const inner = (each: ShapeId) => show(facts, each, [...outer, id]);
  const list = (fields: Field[]) => fields.map((field) => `${field.name}: ${inner(field.shape)}`).join(', ');
  switch (shape.kind) {
    case 'constant':
      return printExpr(shape.value, SCOPE).replaceAll('"', "'");
    case 'union':
      return [...new Set(shape.options.map(inner))].sort().join(' | ');
    case 'array':
      return `${inner(shape.item)}[]`;
    case 'tuple':
      return `[${shape.items.map((item) => inner(item.shape)).join(', ')}]`;
    case 'builtin':
      return shape.name + (shape.arguments.length > 0 ? `<${shape.arguments.map(inner).join(', ')}>` : '');
    case 'object':
      if (shape.calls[0]) return `(${list(shape.calls[0].parameters)}) => ${inner(shape.calls[0].returns)}`;
      return shape.index === undefined ? `{ ${list(shape.fields)} }` : `{ [key]: ${inner(shape.index)} }`;
    default:
      return shape.kind;
  }
}

describe('subjects', () => {
  test('are what a test can reach: no private, unexported or ignored function', () => {
    const subjects = factsOf('subjects.ts').subjects.map(({ use, titles }) => `${use} ${titles.join('.')}`);

    expect(subjects.sort()).toEqual([
      'call Stack.of',
      'call Stack.push',
      'call add',
      'call double',
      'call text.en.gb.hi',
      'call text.shout',
      'get Stack.size',
      'new Stack.constructor',
    ]);
  });

  test('a method needs an instance, which the constructor or a static factory makes', () => {
    const { subjects, shapes, hiddenMembers } = factsOf('subjects.ts');
    const receiver = shapes[subjects.find(({ titles }) => titles.at(-1) === 'push')!.receiver!]!;
    const producers = receiver.kind === 'object' ? receiver.producers : [];

    expect(producers.map(({ callee }) => printExpr(callee, SCOPE))).toEqual(['Stack', 'Stack.of']);
    expect(hiddenMembers.Stack).toContain('items');
  });
});

describe('shapes', () => {
  test.each([
    ['scalars', ['number', 'string', 'boolean', 'bigint', 'any']],
    ['literals', ["'large' | 'small'"]],
    ['lists', ['string[]', '[string, number]']],
    ['objects', ['{ id: number, tags: string[] }', '{ [key]: number }']],
    ['builtins', ['Date', 'Map<string, number>']],
    ['callbacks', ['(item: string) => boolean']],
    ['generics', ['generic', 'number']],
    ['recursive', ['{ value: number, children: itself[] }']],
  ])('follow the declared types: %s', (name, expected) => {
    const facts = factsOf('shapes.ts');

    expect(parametersOf(facts, name).map(({ shape }) => show(facts, shape))).toEqual(expected);
  });

  test('parameters with a default, and rest parameters, may be left out', () => {
    expect(parametersOf(factsOf('shapes.ts'), 'optional')).toMatchObject([
      { name: 'first', isOptional: true },
      { name: 'rest', isOptional: true, isRest: true },
    ]);
  });

  test('no literal may stand in for a class with private members', () => {
    const facts = factsOf('shapes.ts');

    expect(facts.shapes[parametersOf(facts, 'nominal')[0]!.shape]).toMatchObject({ name: 'Account', isNominal: true });
  });

  test('in JavaScript they come from JSDoc, or are guessed from use and left open to other values', () => {
    const facts = factsOf('untyped.js');
    const shown = (name: string) => parametersOf(facts, name).map(({ shape }) => show(facts, shape));

    expect(shown('documented')).toEqual(['string[]']);
    expect(shown('used')).toEqual(['any | string', 'any | number']);
    expect(shown('defaulted')).toEqual([expect.stringContaining('size')]);
  });
});

describe('examples', () => {
  const examplesOf = (neighbours?: Partial<Neighbours>) =>
    factsOf('examples.ts', neighbours).examples.map(({ program, documented }) => [
      program.steps.map(({ expr }) => printExpr(expr, SCOPE)).join('; '),
      documented?.text,
    ]);

  test('come from doc comments, with the steps that they need and the documented result', () => {
    expect(examplesOf()).toContainEqual(['clamp(15, 10)', '10']);
    expect(examplesOf()).toContainEqual(['new Counter(); step0.add(2)', '2']);
  });

  test('come from call sites whose arguments are known', () => {
    const text = `import { clamp } from './examples.ts';\nclamp(-3, 7);\nexport const f = (n: number) => clamp(n, 9);`;
    const examples = examplesOf({ callers: [{ path: pathOf('caller.ts'), text }] });

    expect(examples.filter(([call]) => call!.startsWith('clamp'))).toEqual([
      ['clamp(15, 10)', '10'],
      ['clamp(-3, 7)', undefined],
    ]);
  });
});

describe('vocabulary', () => {
  test('has the values that the code compares with, but no import path, type name or error message', () => {
    expect(factsOf('vocabulary.ts').vocabulary).toMatchObject({
      numbers: [-18],
      strings: ['admin'],
      keys: expect.arrayContaining(['role', 'age']),
      patterns: [{ source: '^\\d{5}$', flags: '' }],
      env: ['REGION'],
      hasTypeGuards: true,
    });
  });

  test("has the constants of imported files after the file's own", () => {
    expect(factsOf('vocabulary.ts', { imports: [pathOf('limits.ts')] }).vocabulary.numbers).toEqual([-18, 120]);
  });
});
