import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printTest } from '../../engine/emit/print-test.ts';
import { readRawTest } from '../../engine/emit/read-test.ts';
import { faultInForm } from '../../engine/gate/form.ts';
import { printRegExp, printString } from './literals.ts';

// Spelt with another sign, or Vitest would obey them here.
const DIRECTIVES = [
  '%vitest-environment jsdom',
  '%jest-environment-options {',
  '%module-tag slow',
  '%jsxImportSource preact',
  '# sourceMappingURL=a.map',
  'import.meta.vitest',
].map((directive) => directive.replace('%', '@'));
const text = fc.string({ unit: fc.constantFrom(...DIRECTIVES, '// ', '\\', "'", '\n', '@') });
const evaluate = (code: string): unknown => new Function(`return ${code}`)();
const directivesIn = (code: string): string[] => DIRECTIVES.filter((directive) => code.includes(directive));

test('a printed string keeps its value, and shows no directive', () => {
  fc.assert(
    fc.property(text, (value) => {
      expect(evaluate(printString(value))).toBe(value);
      expect(directivesIn(printString(value))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test.each(DIRECTIVES)('a pattern with %s keeps its source', (directive) => {
  const pattern = new RegExp(`/\\s${directive}`, 'g');
  expect(evaluate(printRegExp(String(pattern)))).toEqual(pattern);
  expect(directivesIn(printRegExp(String(pattern)))).toEqual([]);
});

test('a test that came as text has its directives escaped, or is refused', () => {
  const printed = (value: string): string => {
    const test = readRawTest('a.test.ts', `it('a', () => { expect(f()).toBe(\`${value}\`); });`);
    return printTest({ ...test, titles: [], name: DIRECTIVES[0]!, needsMocks: false }, 'it');
  };
  expect(directivesIn(printed(`// ${DIRECTIVES[2]}`))).toEqual([]);
  expect(faultInForm('a.test.ts', printed(`// ${DIRECTIVES[2]}`), [])).toBeUndefined();
  expect(faultInForm('a.test.ts', printed('import.meta.vitest'), [])).toContain('would obey');
});
