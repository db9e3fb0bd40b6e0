import { expect, test } from 'vitest';
import { parse } from '../../shared/syntax/nodes.ts';
import { Blame } from './blame.ts';
import { survey } from './instrument/survey.ts';
import { declarationsOf, isKnownBug } from './test-code.ts';

const SOURCES: Record<string, string> = {
  '/rates.ts': `export const RATE = 3, LIMITS = { low: 1, high: 9 };
    const DOUBLE = RATE * 2;
    export function price(n) { return clamp(n * RATE); }
    export function double(n) { return n * DOUBLE; }
    export function low() { return LIMITS.low; }
    export function high() { return LIMITS.high; }
    export function tax(n) { return clamp(n * 3); }
    export function clamp(n) { return Math.max(n, 0); }
    export { RATE as FACTOR };`,
  '/cart.ts': `import { FACTOR as F, tax } from './rates';
    import * as rates from './rates';
    const FEE = tax(1);
    export function viaAlias() { return F; }
    export function viaNamespace() { return rates.RATE; }
    export function fee() { return FEE; }
    export class Till { rate = F; total() { return this.rate; } }`,
  '/other.ts': 'const RATE = 1; export function unrelated() { return RATE; }',
};
const moduleOf = (path: string) => {
  const file = parse(path, SOURCES[path]!);
  return { file, functions: survey(file).plan.functions };
};

function blamedBy(body: string, entered: string[] = []): (string | undefined)[] {
  const file = parse('/rates.test.ts', `import { LIMITS, RATE, tax } from './rates';\nit('holds', () => { ${body} });`);
  const functions = moduleOf('/rates.ts').functions.flatMap(({ id, name }) => (entered.includes(name!) ? id : []));
  const blame = new Blame();
  blame.addSubjectsOf(
    {
      path: file.fileName,
      titles: ['holds'],
      name: 'holds',
      reach: { '/rates.ts': { mutants: [], functions } },
      declarations: declarationsOf(file, ['holds']),
      subjects: ['/rates.ts'],
    },
    Object.keys(SOURCES),
    moduleOf,
  );
  return Object.keys(SOURCES)
    .flatMap((path) => [...blame.functionsIn(path).keys()].map((fn) => moduleOf(path).functions[fn]!.name))
    .sort();
}

test('a constant that fails blames its readers, under any name, and no namesake', () => {
  expect(blamedBy('expect(RATE).toBe(2);')).toEqual(['double', 'price', 'total', 'viaAlias', 'viaNamespace']);
});

test('one property that fails leaves the readers of the others alone', () => {
  expect(blamedBy('expect(LIMITS.low).toBe(2);')).toEqual(['low']);
});

test('a test blames its subject and what is computed with it at import, but not a helper or an input', () => {
  expect(blamedBy('expect(tax(RATE)).toBe(2);', ['tax', 'clamp'])).toEqual(['fee', 'tax']);
});

test.each([
  ["it.fails('adds 1', f)", true],
  ["test.failing('adds 1', f)", true],
  ["it.concurrent.fails.each([1])('adds %i', f)", true],
  ["it('adds 1', { fails: true }, f)", true],
  ["it('adds 1', () => job.fails())", false],
  ["it.fails('adds 2', f); it('adds 1', f)", false],
])('%s marks a known bug: %s', (code, expected) => {
  expect(declarationsOf(parse('/a.test.ts', code), ['adds 1']).some(isKnownBug)).toBe(expected);
});
