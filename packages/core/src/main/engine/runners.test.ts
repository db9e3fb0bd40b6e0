import { expect, test } from 'vitest';
import { detectRunner } from '../../engine/project/choose-runner.ts';
import { configSchema } from '../../shared/config/schema.ts';
import type { Manifest } from '../../shared/manifest.ts';
import { RUNNERS } from './runners.ts';

const both = { jest: '30', vitest: '4' };

test.each<[string, Manifest, string[], string]>([
  ['no sign of any', {}, [], 'vitest'],
  ['a Jest script', { scripts: { test: 'tsc && jest --ci' } }, [], 'jest'],
  ['a node:test script', { scripts: { 'test:unit': 'tsx --test src/*.test.ts' } }, [], 'node'],
  ['a flag that only starts like --test', { scripts: { test: 'node run.js --testing' } }, [], 'vitest'],
  ['a script that runs no tests', { scripts: { lint: 'eslint --plugin jest' } }, [], 'vitest'],
  ['a Vitest config beside a Jest script', { scripts: { test: 'jest' } }, ['vitest.config.mts'], 'vitest'],
  ['a node:test script beside a Jest config', { scripts: { test: 'node --test' } }, ['jest.config.js'], 'node'],
  ['a Jest script in a Vite project', { scripts: { test: 'jest' }, devDependencies: both }, ['vite.config.ts'], 'jest'],
  ['both set up', { devDependencies: both }, ['vite.config.ts', 'jest.config.js'], 'vitest'],
  ['a Jest config beside Vite without Vitest', {}, ['vite.config.ts', 'jest.config.js'], 'jest'],
  ['a jest key', { jest: {}, devDependencies: both }, [], 'jest'],
  ['only Jest installed', { devDependencies: { jest: '30' } }, [], 'jest'],
  ['both installed', { devDependencies: both }, [], 'vitest'],
])('detects the runner from %s', (_, manifest, files, name) => {
  expect(detectRunner(RUNNERS, manifest, (file) => files.includes(file)).name).toBe(name);
});

test('the vitestConfig setting outweighs a Jest script', () => {
  const manifest = { scripts: { test: 'jest' } };
  expect(detectRunner(RUNNERS, manifest, () => false, { vitestConfig: 'unit.config.ts' }).name).toBe('vitest');
});

test('the runner setting takes the name of each runner, and no other', () => {
  expect(configSchema.shape.runner.unwrap().options).toEqual(RUNNERS.map(({ name }) => name));
});
