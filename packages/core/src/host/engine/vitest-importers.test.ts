import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { importsVitest } from './vitest-importers.ts';

test.each([
  [true, { 'a.js': "import { expect } from 'vitest';" }],
  [true, { 'a.js': 'import{fn}from"@vitest/spy"' }],
  [true, { 'a.js': "export * from './b.mjs';", 'b.mjs': "await import('vitest/suite');" }],
  [false, { 'a.js': "import './b.js'; import './gone.js';", 'b.js': "import './a.js'; import 'vitest-dom';" }],
])('is %s for %j', (expected, files) => {
  const folder = mkdtempSync(join(tmpdir(), 'importers-')).replaceAll('\\', '/');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  expect(importsVitest(`${folder}/a.js`)).toBe(expected);
});
