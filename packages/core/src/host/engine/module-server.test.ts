import { expect, test } from 'vitest';
import { pathsFor } from './module-server.ts';

test.each([
  ['/p/a.test.ts', '/p', '/p/a.test.ts'],
  ['/@fs/other/a.ts', '/p', '/other/a.ts'],
  ['/src/a.ts', '/p', '/p/src/a.ts'],
  ['C:/p/a.test.ts', 'C:/p', 'C:/p/a.test.ts'],
  ['/@id/C:/p/a.test.ts', 'C:/p', 'C:/p/a.test.ts'],
  ['/@fs/D:/other/a.ts', 'C:/p', 'D:/other/a.ts'],
  ['/src/a.ts', 'C:/p', 'C:/p/src/a.ts'],
])('%s under %s may mean %s', (url, root, path) => {
  expect(pathsFor(url, root)).toContain(path);
});
