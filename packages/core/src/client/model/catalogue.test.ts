import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { chooseModel } from './catalogue.ts';

const machine = (memoryGb: number, modelsFolder = import.meta.dirname) => ({ memoryGb, modelsFolder });

test.each([
  [8, 'qwen2.5-coder-1.5b'],
  [16, 'qwen2.5-coder-7b'],
  [32, 'qwen3-coder-30b'],
])('%i GB of memory gets %s', (memoryGb, id) => {
  expect(chooseModel(undefined, machine(memoryGb)).id).toBe(id);
});

test('a fetched model is preferred to a new download', () => {
  const roomy = machine(64, mkdtempSync(join(tmpdir(), 'testwright-')));
  onTestFinished(() => rmSync(roomy.modelsFolder, { recursive: true }));
  writeFileSync(chooseModel('qwen2.5-coder-7b', roomy).path, '');
  expect(chooseModel(undefined, roomy)).toMatchObject({ id: 'qwen2.5-coder-7b', fetched: true });
});

test('an unknown name or a tiny machine gets the list of names', () => {
  expect(() => chooseModel('gpt', machine(16))).toThrow('There is no model "gpt". Name one of qwen2.5-coder-1.5b, ');
  expect(() => chooseModel(undefined, machine(2))).toThrow('No model fits in 2 GB');
});
