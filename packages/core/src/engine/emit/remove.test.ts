import fc from 'fast-check';
import MagicString from 'magic-string';
import { expect, test } from 'vitest';
import { BLOCK_COMMENT } from '../../shared/marks.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { withMarks } from './ownership.ts';
import { removeStatement, withoutTests, withoutUnused } from './remove.ts';

const SEEDED = { seed: 1, numRuns: 100 };

function without(text: string, isUnwanted: (code: string) => boolean): string {
  const edited = new MagicString(text);
  const gone = new Set(parse('/a.ts', text).statements.filter((each) => isUnwanted(each.getText())));
  for (const statement of gone) removeStatement(edited, statement, gone);
  return edited.toString();
}

test('removing statements keeps every other statement and every comment', () => {
  const gap = fc.constantFrom(' ', '\n', '\n\n', '\r\n', ' // mine\n', '\n// mine\n', ' /* mine */ ');
  fc.assert(
    fc.property(fc.array(fc.tuple(gap, fc.constantFrom('keep();', 'drop();'))), gap, (parts, end) => {
      const text = parts.flat().join('') + end;
      const rest = without(text, (code) => code === 'drop();');

      expect(parse('/a.ts', rest).statements.map((each) => each.getText())).toEqual(text.match(/keep\(\);/g) ?? []);
      expect(rest.match(/mine/g)).toEqual(text.match(/mine/g));
    }),
    SEEDED,
  );
});

test('a generated block takes its mark and its blank line along', () => {
  expect(without(`keep();\n\n${BLOCK_COMMENT}\ndrop();\n`, (code) => code === 'drop();')).toBe('keep();\n');
});

test('exactly the imports that lost their last use go', () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const imports = "import a, { b, c, d } from 'x';\nimport e, * as f from 'y';\n";
  const using = (used: string[]): string => `${imports}use(${used.join(', ')});\n`;
  fc.assert(
    fc.property(fc.subarray(names), fc.subarray(names), (before, lost) => {
      const after = before.filter((name) => !lost.includes(name));
      const file = parse('/a.ts', withoutUnused(parse('/a.ts', using(before)), using(after)));

      expect(syntaxErrorOf(file)).toBeUndefined();
      expect([...importedNames(file).keys()].sort()).toEqual(
        names.filter((name) => after.includes(name) || !before.includes(name)),
      );
    }),
    SEEDED,
  );
});

test("an unused helper goes, and then the import that only it used, but not a person's function", () => {
  const ours = "import { vi } from 'vitest';\nconst fetchMock = vi.fn();\nfunction collect() {}\n";
  const top = `${withMarks('/a.ts', '', ours)}function mine() {}\n`;
  const original = parse('/a.ts', `${top}use(fetchMock, collect, mine);`);

  expect(withoutUnused(original, top)).toBe('function mine() {}\n');
  expect(withoutUnused(original, top, (name) => name === 'collect')).toBe(top.replace(/function collect.*\n/, ''));
});

test("a person's mock in a generated block outlasts the block's tests", () => {
  const ours = withMarks('/a.ts', '', `${BLOCK_COMMENT}\ndescribe('pay', () => {\n  it('pays', () => {});\n});\n`);
  const text = ours.replace('  it(', '  const mockBank = vi.fn();\n  it(');

  const rest = withoutTests(parse('/a.ts', text), { isUnwanted: () => true });

  expect(rest).toContain('const mockBank = vi.fn();');
  expect(rest).not.toContain('pays');
});
