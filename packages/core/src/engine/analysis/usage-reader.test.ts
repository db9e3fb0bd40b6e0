import { expect, test } from 'vitest';
import { analyseFiles } from './test-support.ts';

test('a value may be used as a list that holds its own type', () => {
  const { facts } = analyseFiles({
    'a.ts': `type Reply = string | Reply[];
      declare function count(reply: Reply): number;
      export const size = (reply: any) => count(reply);`,
  });
  expect(facts.subjects.map(({ titles }) => titles)).toEqual([['size']]);
});
