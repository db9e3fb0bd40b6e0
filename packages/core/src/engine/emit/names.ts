import { freeName, keyOf, type TestCase } from '../../shared/test-case.ts';

/**
 * `tests` with names that no other test of the file has. `present` holds the titles of those that it has already.
 * Where only another block has a test's best name, the subject is added, since a worse name would say less.
 */
export function withUniqueNames<Test extends TestCase>(tests: Test[], present: string[][]): Test[] {
  const inBlock = new Set(present.map((titles) => keyOf(titles.slice(0, -1), titles.at(-1))));
  const inFile = new Set(present.map((titles) => titles.at(-1)));
  return tests.map((test) => {
    const { titles, otherNames = [] } = test;
    const best = freeName([test.name, ...otherNames], titles, inBlock);
    const options = [best, `${best}, in ${titles.join('.')}`];
    const name = options.find((each) => !inFile.has(each)) ?? freeName(options.slice(-1), titles, inBlock);
    for (const each of [best, name]) inBlock.add(keyOf(titles, each));
    inFile.add(name);
    return { ...test, name };
  });
}
