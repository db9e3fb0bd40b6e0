import fc from 'fast-check';
import MagicString from 'magic-string';
import { expect, test } from 'vitest';
import { importedNames } from '../../shared/syntax/names.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { extendImports, printImports, type ImportLine } from './imports.ts';

const SEEDED = { seed: 1, numRuns: 100 };

const lines = fc
  .uniqueArray(
    fc.record({
      specifier: fc.constantFrom('./cart', "./it's", 'vitest'),
      name: fc.constantFrom('default', '*', 'total', 'add', 'odd-name'),
    }),
    { selector: (each) => JSON.stringify(each) },
  )
  .map((all) => all.map((each, index) => ({ ...each, local: `local${index}` })));

function linesIn(text: string): ImportLine[] {
  const file = parse('/a.ts', text);
  expect(syntaxErrorOf(file)).toBeUndefined();
  return sorted([...importedNames(file)].map(([local, { specifier, name }]) => ({ specifier, name, local })));
}

function sorted(all: ImportLine[]): ImportLine[] {
  return all.toSorted((a, b) => a.local!.localeCompare(b.local!));
}

test('printed imports bind exactly the names that were asked for', () => {
  fc.assert(
    fc.property(lines, (all) => {
      expect(linesIn(printImports(all))).toEqual(sorted(all));
    }),
    SEEDED,
  );
});

test('extending some imports and printing the rest binds every name once', () => {
  fc.assert(
    fc.property(lines, fc.nat(5), (all, count) => {
      const file = parse('/a.ts', printImports(all.slice(0, count)));
      const edited = new MagicString(file.text);
      const rest = extendImports(file, edited, all.slice(count));

      expect(linesIn(`${edited.toString()}\n${printImports(rest)}`)).toEqual(sorted(all));
    }),
    SEEDED,
  );
});

test('one module gets one statement, as an import or as a require', () => {
  const all = [
    { specifier: './index' },
    { specifier: './cart', name: 'total', local: 'total' },
    { specifier: './cart', name: 'add', local: 'cartAdd' },
  ];

  expect(printImports(all)).toBe("import './index';\nimport { add as cartAdd, total } from './cart';");
  expect(printImports(all, true)).toBe("require('./index');\nconst { 'add': cartAdd, total } = require('./cart');");
});

test('a name joins a wrapped import on a line of its own, and never a type-only import', () => {
  const file = parse('/a.ts', "import type { Item } from './item';\r\nimport {\r\n  add,\r\n} from './cart';");
  const edited = new MagicString(file.text);
  const item = { specifier: './item', name: 'price', local: 'price' };

  expect(extendImports(file, edited, [item, { specifier: './cart', name: 'total', local: 'total' }])).toEqual([item]);
  expect(edited.toString()).toContain('{\r\n  add,\r\n  total,\r\n}');
});
