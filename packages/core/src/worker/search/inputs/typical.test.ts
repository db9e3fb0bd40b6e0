import { expect, test } from 'vitest';
import { analyseFiles } from '../../../engine/analysis/test-support.ts';
import { printExpr } from '../../../shared/print/expressions.ts';
import { Random } from '../../../shared/random.ts';
import { Programs } from './programs.ts';
import { Scalars } from './scalars.ts';
import { Values } from './values.ts';

const { facts } = analyseFiles({
  'shop.ts': `
    interface User { id: string; email: string; name: string; roles: ('admin' | 'editor')[]; isLocked: boolean }
    interface Users { findById(id: string): Promise<User | null> }
    type Outcome = { ok: false; error: string } | { ok: true; total: number };
    interface Tree { value: number; children: Tree[] }
    export const cacheKey = (prefix: string, key: string) => prefix + key;
    export const merge = (first: { name: string }, second: { name: string }) => [first, second];
    export const total = (items: { sku: string; price: number; note?: string }[]) => items.length;
    export const accepts = (headers: { accept: string; authorization: string }) => headers;
    export const parseUrl = (input: string) => input;
    export const report = (outcome: Outcome) => outcome;
    export const depth = (tree: Tree) => tree;
    export const sortBy = <T>(items: T[], compare: (a: T, b: T) => number) => items.sort(compare);
    export const between = (start: Date, end: Date) => [start, end];
    export const patch = (changes: { title?: string }) => changes.title;
    export const store = (user: any) => user;
    export class Accounts {
      constructor(private users: Users) {}
      changeEmail(userId: string, email: string) { return this.users.findById(userId + email); }
    }`,
});

function typical(title: string, variant = 0, seed = 1): string {
  const random = new Random(seed);
  const programs = new Programs(facts, new Values(facts, random, new Scalars(random, facts.vocabulary)), random);
  const subject = facts.subjects.findIndex(({ titles }) => titles.at(-1) === title);
  const scope = { isTyped: false, named: new Map(), nameOfStep: () => 'it', nameOfImport: ({ local = '' }) => local };
  return programs
    .typical(subject, variant)
    .steps.map(({ expr }) => printExpr(expr, scope))
    .join('; ');
}

test.each([
  ['different roles get different values', 'cacheKey', "cacheKey('app', 'theme')"],
  ['so do two objects of one type', 'merge', "merge({ name: 'Ada' }, { name: 'Grace' })"],
  [
    'elements differ, and have what is required',
    'total',
    "total([{ sku: 'BOOK-1', price: 20 }, { sku: 'MUG-2', price: 50 }])",
  ],
  ['values suit their names', 'accepts', "accepts({ accept: 'application/json', authorization: 'Bearer test-token' })"],
  ["a vague parameter goes by its function's name", 'parseUrl', "parseUrl('https://example.com/docs')"],
  ['a union gives its case of success', 'report', 'report({ ok: true, total: 100 })'],
  ['a recursive type ends', 'depth', 'depth({ value: 3, children: [{ value: 7, children: [] }] })'],
  ['a comparator compares', 'sortBy', 'sortBy([3, 7, 2], (a, b) => a - b)'],
  ['dates come in order', 'between', "between(new Date('2024-01-15T10:30:00Z'), new Date('2024-07-01T12:00:00Z'))"],
  ['an object of optional fields is not left empty', 'patch', "patch({ title: 'Quarterly report' })"],
  ['an untyped record is an object', 'store', "store({ id: 42, name: 'Ada Lovelace' })"],
  [
    'a reply works, and agrees with the arguments',
    'changeEmail',
    "new Accounts({ findById: async () => ({ id: 'user-1', email: 'ada@example.com', name: 'Ada Lovelace', roles: ['admin', 'editor'], isLocked: false }) }); it.changeEmail('user-1', 'ada@example.com')",
  ],
])('%s', (_, title, expected) => {
  expect(typical(title)).toBe(expected);
});

test('a variant depends on its number alone, and variants differ', () => {
  expect(typical('total', 3, 1)).toBe(typical('total', 3, 2));
  expect(new Set([0, 1, 2, 3, 4].map((variant) => typical('total', variant))).size).toBeGreaterThan(2);
});
