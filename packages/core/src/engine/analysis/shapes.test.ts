import { expect, test } from 'vitest';
import { analyseFiles, contentsAt } from './test-support.ts';

test('a function that has its type from a package gets a stand-in with the members that it uses', () => {
  const { facts } = analyseFiles({
    'page.ts': `import type { Load } from 'kit';
      export const load: Load = ({ route }) => route.length;`,
    'node_modules/kit/index.d.ts': `interface Event { route: string; a: 1; b: 2; c: 3; d: 4; e: 5; f: 6 }
      export type Load = (event: Event) => number;`,
  });
  expect(contentsAt(facts, facts.subjects[0]!.signatures[0]!.parameters[0]!.shape)).toEqual(['route']);
});
