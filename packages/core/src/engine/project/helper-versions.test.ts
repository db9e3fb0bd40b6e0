import { expect, test } from 'vitest';
import { adapter } from '../../frameworks/react/engine/adapter.ts';
import { folderWith } from '../../shared/test-support.ts';
import { specOf } from './helper-versions.ts';

test.each<[Record<string, string>, string]>([
  [{}, 'vitest@4'],
  [{ '@types/node': '18.16.9' }, 'vitest@3'],
  [{ jest: '29.7.0' }, 'jest-environment-jsdom@29'],
  [{}, 'jest-environment-jsdom'],
  [{ react: '17.0.2' }, '@testing-library/react@12'],
  [{ react: '19.0.0' }, '@testing-library/react'],
  [{ react: '19.0.0 & echo' }, 'react-dom@19.0.0'],
])('beside %j, adds %s', (installed, spec) => {
  const files = Object.entries(installed).map(([name, version]) => [`node_modules/${name}/package.json`, { version }]);
  expect(specOf(spec.replace(/@\d.*/, ''), `${folderWith(Object.fromEntries(files))}/app`, [adapter])).toBe(spec);
});
