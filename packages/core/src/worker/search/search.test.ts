import { readFileSync } from 'node:fs';
import { ts } from 'ts-morph';
import { expect, test, vi } from 'vitest';
import { analyseFiles } from '../../engine/analysis/test-support.ts';
import { bugOf, obstacleOf } from '../../engine/authors/search/findings.ts';
import { bestOf } from '../../engine/authors/search/parts.ts';
import { instrument } from '../../engine/mutation/instrument/instrument.ts';
import type { Draft, Exploration } from '../../shared/jobs/search.ts';
import { PROBE } from '../../shared/mutation-plan.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Driver } from '../runtime/driver.ts';
import { probeFor, probes } from '../runtime/probe.ts';
import { Explorer } from './explore/explorer.ts';
import { resultOf } from './grade.ts';
import { refine } from './refine/refine.ts';
import { withSession } from './session.ts';

// The search runs here as it does in a worker, but each load evaluates one module directly and not through Vitest.
vi.mock('../../host/worker/setup.ts', () => ({ setup: { vitestUrl: 'vitest' } }));
vi.mock('../runtime/heartbeat.ts', () => ({ heartbeat: () => {} }));
vi.mock('../runtime/modules.ts', () => ({ unload: () => [], loadedSources: () => [] }));
vi.mock('../runtime/commonjs.ts', () => ({
  withCommonJs: (_: unknown, work: () => unknown) => work(),
  requiredFiles: () => [],
}));
vi.mock('../runtime/suite.ts', async (original) => ({ ...(await original()), Suite: { collect: async () => ({}) } }));

interface Found {
  subject: string;
  /** The program's code. */
  input: string;
  outcome: unknown;
  draft: Draft;
}

async function search(source: string, effort = 0.2, file = 'subject.ts') {
  const { facts } = analyseFiles({ [file]: source });
  const { plan, code } = instrument(parse(facts.path, readFileSync(facts.path, 'utf8')));
  const compiled = ts.transpile(code, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  const evaluate = new Function('exports', PROBE, `${compiled}\nreturn exports;`);
  probes.clear();
  const probe = probeFor(facts.path, plan.mutants.length, plan.branches.length);
  const driver = { forget() {}, importModule: async () => evaluate({}, probe) } as unknown as Driver;
  const input = {
    facts,
    plan,
    testFile: '',
    entries: [],
    wanted: plan.mutants.map(({ id }) => id),
    seed: 1,
    fatal: [],
  };

  const found = (await withSession(driver, input, (session) =>
    new Explorer(session, input.wanted, effort).run(),
  )) as Exploration;
  const mainPaths = bestOf(found.mainPaths);
  const lead = { subjects: mainPaths.map(({ subject }) => subject), mutants: found.killed };
  const drafts = (await withSession(driver, input, (session) =>
    refine(session, { programs: found.killers, wanted: found.killed, mainPaths, lead }),
  )) as Draft[];

  const tests = drafts.map((draft): Found => {
    const { subject, input: text } = bugOf({ kind: 'crash', message: '', ...draft }, found);
    const result = resultOf({ observations: draft.assertions, program: draft.program });
    return {
      subject,
      input: text,
      outcome: draft.thrown?.message ?? (result && 'value' in result ? result.value : result),
      draft,
    };
  });
  const textsOf = (mutants: number[]): string[] =>
    mutants.map((id) => source.slice(plan.mutants[id]!.start, plan.mutants[id]!.end));
  const killed = new Set(drafts.flatMap(({ kills }) => kills));
  return {
    tests,
    of: (subject: string) => tests.filter((each) => each.subject === subject),
    survivors: textsOf(input.wanted.filter((mutant) => !killed.has(mutant))),
    setAside: textsOf(found.setAside),
    bugs: found.suspects.map((suspect) => bugOf(suspect, found).input),
    reasons: found.outcomes.flatMap(obstacleOf).map(({ reason }) => reason),
  };
}

test('a function starts with a call that succeeds, and each further test differs from it in one thing', async () => {
  const { tests, survivors } = await search(`
    interface Order { sku: string; quantity: number; coupon?: string }
    export async function place(order: Order, save: (order: Order, status: string) => Promise<string>) {
      if (order.quantity <= 0) throw new RangeError('quantity must be positive');
      if (order.sku === '') throw new Error('sku is missing');
      return save(order, order.coupon ? 'review' : 'open');
    }`);

  const [main, ...others] = tests.map(({ draft }) => draft);
  expect(main).toMatchObject({ isMainPath: true, thrown: undefined });
  expect(others.map(({ contrasts }) => contrasts!.map(({ kind, path }) => `${kind} ${path.join('.')}`)).sort()).toEqual(
    [['field order.coupon'], ['field order.quantity'], ['field order.sku']],
  );
  expect(survivors).toEqual([]);
});

test('a getter returns what was put in, under a key that is not the prefix', async () => {
  const { of } = await search(`export class Store {
    readonly #items = new Map<string, string>();
    constructor(private readonly prefix: string) {}
    get(key: string): string | undefined { return this.#items.get(this.prefix + key); }
    set(key: string, value: string): void { this.#items.set(this.prefix + key, value); }
  }`);

  const [{ input, outcome, draft }] = of('Store.get') as [Found];
  const [prefix, key, value, sought] = [...input.matchAll(/'(.*?)'/g)].map(([, text]) => text);
  expect(draft.isMainPath).toBe(true);
  expect([sought, outcome]).toEqual([key, value]);
  expect(new Set([prefix, key, value]).size).toBe(3);
});

test('an untyped fluent object gets all its arguments, typical ones, and keeps one name', async () => {
  const { of } = await search(
    `export class Store {
      #items = new Map();
      set(key, value) { this.#items.set(key, value); return this; }
      get(key) { return this.#items.get(key); }
      isCrowded() { return this.#items.size > 1; }
    }`,
    0.5,
    'subject.js',
  );

  const inputs = [...of('Store.get'), ...of('Store.isCrowded')].map(({ input }) => input);
  expect(inputs.filter((input) => input.match(/\.set\(/g)?.length === 2)).toHaveLength(1);
  for (const input of inputs) {
    expect(new Set(input.match(/\w+(?=\.\w+\()/g)).size, input).toBe(1);
    expect(input).not.toMatch(/\.set\((?!'[a-z]+', ('[a-z]+'|\d)\))/);
  }
});

test('a message of failure is no main path, and a guard is set off by a value that says what it is not', async () => {
  const { of } = await search(`
    export const remove = (ids: string[], id: string) => (ids.includes(id) ? 'Removed' : 'Item not found in ' + ids.join().trim());
    export function run(task: () => number) {
      if (typeof task !== 'function') throw new TypeError('no task');
      return task();
    }`);

  expect(of('remove')[0]).toMatchObject({ outcome: 'Removed', draft: { isMainPath: true } });
  expect(of('run').at(-1)!.input).toContain("run('not a function'");
});

test('a state that takes ten calls is reached', async () => {
  const { tests } = await search(
    `export class Lock {
      #failures = 0;
      fail(): void { this.#failures++; }
      status(): string { return this.#failures > 8 ? 'locked' : 'open'; }
    }`,
    1,
  );

  expect(tests.map(({ outcome }) => outcome)).toContain('locked');
});

test('empty, negative, repeated and differently cased input is kept where the code has a step for it', async () => {
  const { of, survivors } = await search(`
    export const longest = (lengths: number[]) => Math.max(0, ...lengths);
    export const distance = (offset: number) => Math.abs(offset) * 2;
    export const count = (tags: string[]) => [...new Set(tags)].length;
    export const pageSize = (limit?: number) => limit ?? 20;
    export const isHome = (country: string) => country.toUpperCase() === 'US';`);

  const inputs = (subject: string): string =>
    of(subject)
      .map(({ input }) => input)
      .join('\n');
  expect(inputs('longest')).toContain('longest([])');
  expect(inputs('distance')).toMatch(/distance\(-\d/);
  expect(inputs('count')).toMatch(/('\w+'),.*\1/);
  expect(inputs('pageSize')).toContain('pageSize(0)');
  expect(inputs('isHome')).toContain("isHome('us')");
  expect(survivors).toEqual([]);
});

test('a text with Invalid Date, NaN or undefined in it is never pinned', async () => {
  const { tests, of, reasons } = await search(`
    export const due = (day: number) => 'Due ' + new Date('day ' + day + ' x').toUTCString();
    export const pathOf = (page: { slug?: string }) => '/articles/' + page.slug;
    export const session = (hours?: number) => ({ expires: hours ? hours * 60 : Number(hours) / 0 });
    export const kindOf = (value?: number) => (value === undefined ? 'undefined' : 'number');`);

  expect(tests.filter(({ outcome }) => /Invalid Date|\/undefined/.test(String(outcome)))).toEqual([]);
  expect(reasons).toEqual(['Every call gave an outcome with Invalid Date in it.']);
  expect(of('pathOf')[0]!.draft.isMainPath).toBe(true);
  expect(of('session').map(({ input }) => input)).toEqual([expect.stringMatching(/^session\(\d+\)$/)]);
  expect(of('kindOf').map(({ outcome }) => outcome)).toContain('undefined');
});

test('a constant is not restated, and its mutants are set aside unless a function shows them', async () => {
  const { tests, setAside } = await search(`
    export const TAG = 'books';
    export const UNIT = 'kg';
    export const label = (weight: number) => weight + UNIT;`);

  expect(new Set(tests.map(({ subject }) => subject))).toEqual(new Set(['label']));
  expect(setAside).toEqual(["'books'"]);
});

test("a mock's own error is no test for a function that never succeeds", async () => {
  const { tests } = await search(`export function sync(load: () => string): number {
    return JSON.parse('{' + load()).never.size;
  }`);

  expect(tests).toEqual([]);
});

test('a crash is a suspected bug only for input that the types vouch for, in a function that otherwise works', async () => {
  const { bugs } = await search(`
    const RATES: Record<string, { rate: number }> = { USD: { rate: 1 }, EUR: { rate: 2 }, '': { rate: 0 } };
    export const first = (names: string[]) => names[0]!.toUpperCase();
    export const rateOf = (currency: string) => RATES[currency]!.rate;
    export const widthOf = (scale: number) => (globalThis as any).screen.width * scale;`);

  expect(bugs).toEqual(['first([])']);
});

test('the entries of a table are found, and a length that only a repeated text has', async () => {
  const { tests, survivors } = await search(
    `const VOID = new Set(['br', 'hr', 'embed', 'wbr']);
    export function close(html: string): string {
      const name = /^<(\\w+)/.exec(html)?.[1];
      return name === undefined || VOID.has(name) ? html : html + '</' + name + '>';
    }
    export function store(note: string): number {
      if (note.length > 5000) throw new Error('note is too long');
      return note.length;
    }`,
    1,
  );

  const inputs = tests.map(({ input }) => input).join('\n');
  for (const piece of ['<br', '<hr', '<embed', '<wbr', '.repeat(5000)']) expect(inputs).toContain(piece);
  expect(survivors).toEqual([]);
});

test('a crash that the code catches and reports is not pinned, though a failure of its dependency is', async () => {
  const { tests } = await search(
    `export function show(find: () => { name: string } | null): string {
    try {
      return find()!.name.toUpperCase();
    } catch {
      return ['status', 500].join(' ');
    }
  }`,
    1,
  );

  const failures = tests.filter(({ outcome }) => outcome === 'status 500');
  expect(failures.map(({ draft }) => draft.contrasts)).toMatchObject([[{ kind: 'reply', own: { throws: true } }]]);
});

test("a mutant's placeholder is never what a test looks for", async () => {
  const { tests, setAside } = await search(
    `export const screenOf = (label = ''): Record<string, boolean> => (label ? { [label]: true } : {});`,
  );

  expect(JSON.stringify(tests.map(({ draft }) => draft.assertions.map(({ paths }) => paths)))).not.toContain('mutated');
  expect(setAside.filter((text) => text !== "''")).toEqual([]);
});

test('the main path of a factory goes on to use what it made', async () => {
  const { of } = await search(`export function createCounter(start: number, onCreate: () => void) {
    onCreate();
    return (step: number) => start + step;
  }`);

  expect(of('createCounter')[0]).toMatchObject({ outcome: expect.any(Number), draft: { isMainPath: true } });
});

test("a function's effect on an object is shown by another that reads it", async () => {
  const { tests } = await search(`
    export class Ledger { #rows: number[] = []; add(row: number) { this.#rows.push(row); } rows() { return [...this.#rows]; } }
    export function restore(ledger: Ledger, rows: number[]) { for (const row of rows) ledger.add(row); }
    export function backUp(ledger: Ledger) { return ledger.rows().join(); }`);

  expect(tests.filter(({ draft }) => draft.isMainPath).map(({ outcome }) => outcome)).toContain('3,7,2');
});

test("a method's test asserts the response that it sends, and not what the constructor did", async () => {
  const { tests } = await search(`
    interface Host { getResponse(): { json(body: unknown): void } }
    export class Filter {
      constructor(private tracer: { setScope(name: string): void }) { tracer.setScope('filter'); }
      answer(reason: string, host: Host) { host.getResponse().json({ reason }); }
    }`);
  const assertedIn = (subject: string) =>
    tests
      .filter((each) => each.subject === subject)
      .flatMap(({ draft }) => draft.assertions.map(({ target }) => 'node' in target && target.node.slot?.name));

  expect(assertedIn('Filter.constructor')).toEqual(['setScope']);
  expect(assertedIn('Filter.answer')).toEqual(['json']);
});

test('a function that takes anything is given the rarer kinds of value', async () => {
  const { tests } = await search(`export const sizeOf = (value: unknown): number =>
    typeof (value as Iterator<unknown> | null)?.next === 'function' ? [...(value as Iterable<unknown>)].length : -1;`);

  expect(tests.map(({ input }) => input).join(' ')).toMatch(/sizeOf\(\[.*?\]\.values\(\)\)/);
});

test('each clause of a condition, and each form that a type takes, gets its input', async () => {
  const { survivors } = await search(`
    export const size = (value: object) => (value instanceof Map || value instanceof Set ? value.size : -1);
    export const last = (items: Iterable<number>) => Array.from(items).at(-1);
    export const width = (text: string) => (/[^ -~]/.test(text) ? Array.from(text).length : text.length);`);

  expect(survivors.filter((text) => /^(value instanceof \w+|Array.from\(\w+\))$/.test(text))).toEqual([]);
});

test('a text that is spread like an object is never pinned', async () => {
  const { tests } = await search('export const copy = (make: () => any) => ({ ...make(), isCopy: true });');

  expect(JSON.stringify(tests.map(({ outcome }) => outcome))).not.toContain('"0","1","2","3"');
});

test('a doc comment is checked with its own input, even where that fits the types poorly', async () => {
  const { bugs, tests } = await search(`/**
     * @example
     * countKeys({ user: 'ada', active: true }); // => 2
     */
    export function countKeys<T>(pattern: Partial<T> | ((item: T) => boolean)): number {
      return Object.keys(pattern).length;
    }`);

  expect(bugs).toEqual([]);
  expect(tests).not.toEqual([]);
});
