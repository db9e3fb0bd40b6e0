import { expect, test } from 'vitest';
import type { MockTarget } from '../../shared/facts.ts';
import { withReplacements } from './replacements.ts';

const targetIn = (specifier: string, name: string) => ({ name, module: { specifier } }) as MockTarget;

test('a module gets one mock, though an alias and a path both name it', () => {
  const targets = [targetIn('@/queries', 'getUserMock')];
  const others = [targetIn('/app/queries.ts', 'getTeamMock'), targetIn('/app/db.ts', 'selectMock')];
  const fileOf = (specifier: string) => (specifier === '@/queries' ? '/app/queries.ts' : undefined);

  const names = withReplacements(others, { targets, unloaded: new Set() }, fileOf).map(({ name }) => name);

  expect(names).toEqual(['getUserMock', 'selectMock']);
});
