import { freeName, keyOf, type TestCase } from '../../shared/test-case.ts';

/**
 * `tests` with names that no other test of their block has. `present` holds the titles of those that the file has already.
 * Where only another block has a test's best name, it is qualified if it can be. Else the block's title tells the two apart.
 */
export function withUniqueNames<Test extends TestCase>(tests: Test[], present: string[][]): Test[] {
  const inBlock = new Set(present.map((titles) => keyOf(titles.slice(0, -1), titles.at(-1))));
  const inFile = new Set(present.map((titles) => titles.at(-1)));
  return tests.map((test) => {
    const { titles, otherNames = [], qualifiedName } = test;
    const best = freeName([test.name, ...otherNames], titles, inBlock);
    const isShared = best === test.name && inFile.has(best) && qualifiedName !== undefined;
    const name = isShared && !inFile.has(qualifiedName) ? qualifiedName : best;
    for (const each of [best, name]) inBlock.add(keyOf(titles, each));
    inFile.add(name);
    return { ...test, name };
  });
}
