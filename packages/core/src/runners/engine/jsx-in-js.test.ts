import { expect, test } from 'vitest';
import { withoutJsx } from './jsx-in-js.ts';

test('compiles JSX for the automatic runtime, and keeps every import', () => {
  const code = withoutJsx('/p/tag.js', "import unused from './a';\nexport const Tag = () => <b>hi</b>;");
  expect(code).toContain('_jsx("b", { children: "hi" })');
  expect(code).toContain('"react/jsx-runtime"');
  expect(code).toContain("import unused from './a';");
});

test('leaves code that only looks like JSX as it is', () => {
  const code = "export const tag   = '<b>hi</b>';";
  expect(withoutJsx('/p/tag.js', code)).toBe(code);
});
