import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { analyseFiles } from '../../../engine/analysis/test-support.ts';
import { printExpr } from '../../../shared/print/expressions.ts';
import { call, free, HOLE, object, type Program } from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import { Programs } from './programs.ts';
import { Scalars } from './scalars.ts';
import { Values } from './values.ts';

const { facts } = analyseFiles({
  'shop.ts': `
    import { z } from '${fileURLToPath(import.meta.resolve('zod'))}';
    interface User { id: string; email: string; name: string; roles: ('admin' | 'editor')[]; isLocked: boolean }
    interface Users { findById(id: string): Promise<User | null> }
    type Outcome = { ok: false; error: string } | { ok: true; total: number };
    interface Tree { value: number; children: Tree[] }
    export const cacheKey = (prefix: string, key: string) => prefix + key;
    export const merge = (first: { name: string }, second: { name: string }) => [first, second];
    export const total = (items: { sku: string; price: number; note?: string }[]) => items.length;
    export const accepts = (headers: { accept: string; authorization: string }) => headers;
    export const shortenUrl = (input: string) => input;
    export const report = (outcome: Outcome) => outcome;
    export const depth = (tree: Tree) => tree.children;
    interface Member { followers: Member[]; articles: { author: Member; comments: { author: Member }[] }[] }
    export const follow = (member: Member) => member;
    export const sortBy = <T>(items: T[], compare: (a: T, b: T) => number) => items.sort(compare);
    export const between = (start: Date, end: Date) => [start, end];
    export const patch = (changes: { title?: string }) => changes.title;
    export const store = (user: any) => user;
    const rule = (..._: unknown[]) => (..._: unknown[]) => {};
    const [IsEmail, Length, Min, Max, IsIn, Matches] = [rule, rule, rule, rule, rule, rule];
    export class SignupDto {
      @IsEmail() login!: string;
      @Length(12, 20) nickname!: string;
      @Min(40) @Max(60) age!: number;
      @IsIn(['free', 'pro'], { message: 'no such plan' }) plan!: string;
      @Matches(/^[A-Z]{2}\\d{2}$/) code!: string;
      note?: string;
    }
    declare const PartialType: <T>(base: new () => T) => new (...args: any[]) => Partial<T>;
    export class ChangeDto extends PartialType(class { title!: string }) {}
    export class OrdersService { change(id: string, dto: ChangeDto) { return [id, dto]; } }
    export const signUp = (dto: SignupDto) => dto;
    export class Author { name!: string; posts!: Post[]; greet() { return this.name; } }
    export class Post { title!: string; author!: Author }
    export const byline = (post: Post) => post.author.greet();
    export class Shelf<Item extends {} = string> { put(item: Item) { return item; } }
    export enum Level { Low, High }
    export namespace Level { export const parse = (text: string) => (text === 'high' ? Level.High : Level.Low); }
    interface Store { ${[...'abcdef'].map((name) => `${name}(): Promise<boolean>`).join('; ')} }
    export const isOn = async (store: Store) => ((await store.c()) ? 'on' : 'off');
    const order = z.object({ contact: z.string().email(), quantity: z.number().int().min(20), tags: z.array(z.string().min(6)).min(3) });
    export const place = (input: z.infer<typeof order>) => input;
    export const read = (body: unknown) => order.parse(body);
    export const page = (url: URL) => url.searchParams.get('page');
    export const pump = (source: AsyncIterable<number>) => source;
    export const elapsed = (moment: any) => moment.getTime();
    export const invite = (user: User, level: Level, notify: (user: User) => void) => notify(user) ?? level;
    export const pluck = <T, K extends keyof T>(item: T, keys: K[]) => keys.map((key) => item[key]);
    export const omit = (record: object, ...keys: PropertyKey[]) => [record, keys];
    export const lasting = (time: \`\${number}\${'s' | 'm'}\`) => time;
    export const build = <T>(type: new () => T) => new type();
    export const logIn = (password: string, load: () => { password: string; deletedAt: Date | null }, sign: () => string) => [password, load, sign];
    interface Money { amount: number; currency: string }
    export const show = (product: { handle: string; image: { url: string; alt: string; width: number } }) => product;
    export const span = (low: Money, high: Money) => [low, high];
    export const select = (state: { ids: string[]; entities: Record<string, { id: string }> }) => state;
    export const medianSorted = (x: number[]) => x;
    export const submit = (form: FormData) => form.get('title');
    export class Accounts {
      constructor(private users: Users) {}
      changeEmail(userId: string, email: string) { return this.users.findById(userId + email); }
    }`,
});

const subjectOf = (title: string): number => facts.subjects.findIndex(({ titles }) => titles.at(-1) === title);

function printed(make: (programs: Programs) => Program, seed = 1): string {
  const random = new Random(seed);
  const programs = new Programs(facts, new Values(facts, random, new Scalars(random, facts.vocabulary)), random);
  const scope = { isTyped: false, named: new Map(), nameOfStep: () => 'it', nameOfImport: ({ local = '' }) => local };
  return make(programs)
    .steps.map(({ expr }) => printExpr(expr, scope))
    .join('; ');
}

const typical = (title: string, variant = 0, seed = 1): string =>
  printed((programs) => programs.typical(subjectOf(title), variant), seed);

test.each([
  ['different roles get different values', 'cacheKey', "cacheKey('app', 'theme')"],
  ['so do two objects of one type', 'merge', "merge({ name: 'Ada' }, { name: 'Grace' })"],
  [
    'elements differ, and have what is required',
    'total',
    "total([{ sku: 'BOOK-1', price: 20 }, { sku: 'MUG-2', price: 50 }])",
  ],
  ['values suit their names', 'accepts', "accepts({ accept: 'application/json', authorization: 'Bearer test-token' })"],
  ["a vague parameter goes by its function's name", 'shortenUrl', "shortenUrl('https://example.com/docs')"],
  [
    "an owner's name narrows a field's",
    'show',
    "show({ handle: 'getting-started', image: { url: 'https://example.com/photo.png', alt: 'A red teapot', width: 640 } })",
  ],
  ['amounts share a currency', 'span', "span({ amount: 100, currency: 'USD' }, { amount: 20, currency: 'USD' })"],
  [
    'normalised data lists its ids',
    'select',
    "select({ ids: ['id-1', 'id-2'], entities: { 'id-1': { id: 'id-1' }, 'id-2': { id: 'id-2' } } })",
  ],
  ["a function's name may ask for a sorted list", 'medianSorted', 'medianSorted([2, 3, 7])'],
  ['a form is made by a helper', 'submit', "submit(formDataOf({ title: 'Quarterly report' }))"],
  ['a union gives its case of success', 'report', 'report({ ok: true, total: 100 })'],
  ['a recursive type ends', 'depth', 'depth({ value: 3, children: [{ value: 7, children: [] }] })'],
  ['a comparator compares', 'sortBy', 'sortBy([3, 7, 2], (a, b) => a - b)'],
  ['dates come in order', 'between', "between(new Date('2024-01-15T10:30:00Z'), new Date('2024-07-01T12:00:00Z'))"],
  ['an object of optional fields is not left empty', 'patch', "patch({ title: 'Quarterly report' })"],
  ['an untyped record is an object', 'store', "store({ id: 42, name: 'Ada Lovelace' })"],
  [
    'a class with no constructor is filled, by its decorators',
    'signUp',
    "signUp({ login: 'ada@example.com', nickname: 'ada-grace-alan', age: 45, plan: 'free', code: 'AY10' })",
  ],
  [
    'an entity has the relations that the code uses',
    'byline',
    "byline(Object.assign(new Post(), { title: 'Quarterly report', author: Object.assign(new Author(), { name: 'Ada Lovelace' }) }))",
  ],
  ['a type parameter takes its default', 'put', "new Shelf(); it.put('hello')"],
  ["an enum's namespace has subjects", 'parse', "Level.parse('hello')"],
  ['a wide interface has only what is used', 'isOn', 'isOn({ c: async () => true })'],
  [
    'a type that is inferred from a schema is valid for it',
    'place',
    "place({ contact: 'ada@example.com', quantity: 25, tags: ['travel', 'news-travel', 'food-news'] })",
  ],
  [
    'so is a value that is parsed with one',
    'read',
    "read({ contact: 'ada@example.com', quantity: 25, tags: ['travel', 'news-travel', 'food-news'] })",
  ],
  ['a URL has the parameters that the code reads', 'page', "page(new URL('https://example.com/docs?page=2'))"],
  ['an async iterable yields several values', 'pump', 'pump((async function* () { yield* [3, 7, 2]; })())'],
  ["untyped code that uses a built-in's members gets one", 'elapsed', "elapsed(new Date('2024-01-15T10:30:00Z'))"],
  ['keys are those of the object beside them', 'pluck', "pluck({ id: 42, name: 'Ada', price: 20 }, ['id', 'name'])"],
  ['also where the types do not say so', 'omit', "omit({ name: 'Ada', city: 'London' }, 'name')"],
  ['a template type is filled in', 'lasting', "lasting('2m')"],
  ['a constructor is a class', 'build', 'build(class Example {})'],
  [
    'a stored row has a hash and is not deleted',
    'logIn',
    "logIn('Example-pass-1!', () => ({ password: 'hashed-password', deletedAt: null }), () => 'test-token')",
  ],
  ['relations that the code does not read are empty', 'follow', 'follow({ followers: [], articles: [] })'],
  [
    "an id is named after its service, and a mixin's fields are filled",
    'change',
    "new OrdersService(); it.change('order-1', { title: 'Quarterly report' })",
  ],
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

test('a recorded call is fitted to its types: holes and what is missing are filled, and enums are named', () => {
  const subject = subjectOf('invite');
  const user = object([
    ['email', free('kim@shop.test')],
    ['id', HOLE],
    ['stray', free(1)],
  ]);
  const expr = call(facts.subjects[subject]!.target!, user, free(1));

  expect(printed((programs) => programs.fitted({ steps: [{ id: 0, expr, subject }], flavour: 'number' }))).toBe(
    "invite({ email: 'kim@shop.test', id: 'user-1', name: 'Ada Lovelace', roles: ['admin', 'editor'], isLocked: false }, Level.High, vi.fn())",
  );
});

test('a key that is passed to a call is in the vocabulary, and a method that is called is not', () => {
  const { keys } = analyseFiles({ 'a.ts': 'export const f = (order: any) => Math.abs(order.total);' }).facts.vocabulary;

  expect(keys).toEqual(['total']);
});
