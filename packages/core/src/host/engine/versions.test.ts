import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canHost, HOST_VERSIONS } from './versions.ts';

const read = (path: string) => readFileSync(new URL(`../../../../../${path}`, import.meta.url), 'utf8');

test.each(['4.1.0', '4.1.12', '5.1.2'])('Vitest %s can host', (version) => {
  expect(canHost(version)).toBe(true);
});

test.each(['2.1.9', '3.2.4', '4.0.18', '4.1.0-beta.1', '4.2.0', '4.10.0', '5.0.5', '5.2.0', '6.1.0', '14.1.0'])(
  'Vitest %s cannot',
  (version) => expect(canHost(version)).toBe(false),
);

test('the versions that can host are those that CI installs, and the copy that we ship is one of them', () => {
  const byDefault = /E2E_VITEST \?\? '(.+)'/.exec(read('e2e/support/install.ts'))![1];
  const others = [...read('.ci/run').matchAll(/E2E_VITEST=(\S+)/g)].map(([, version]) => version);
  expect(HOST_VERSIONS).toEqual([byDefault, ...others]);
  expect(canHost(JSON.parse(read('node_modules/vitest/package.json')).version)).toBe(true);
});
