import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { realPath } from '../../shared/paths.ts';
import { Compiler } from '../analysis/compiler.ts';
import { typeFaultsOf } from './types.ts';

test("with no tsconfig, a test may name a .ts file and do without Node's types, but not misuse its subject", () => {
  const root = realPath(mkdtempSync(`${tmpdir()}/testwright-types-`));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const source = 'export const net = (n: number) => n;';
  writeFileSync(`${root}/net.ts`, source);
  const compiler = new Compiler(root, { read: (path) => (path === `${root}/net.ts` ? source : undefined) });
  const imports = "import assert from 'node:assert/strict';\nimport { net } from './net.ts';\n";
  const faultsOf = (code: string) => typeFaultsOf(compiler, undefined, `${root}/net.test.ts`, imports + code);

  expect(faultsOf('assert.equal(net(1), 1);')).toEqual([]);
  expect(faultsOf("assert.equal(net('1'), 1);")).toMatchObject([{ message: expect.stringContaining("'string'") }]);
});
