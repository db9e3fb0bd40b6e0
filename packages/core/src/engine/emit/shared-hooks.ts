import { printSetUp, type Fixture } from '../../shared/print/fixtures.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { groupsOf } from './groups.ts';

const MIN_TESTS = 2;
const MIN_REPLIES = 3;
const RUNNER_VARIABLE = /^(NODE_ENV|MODE|DEV|PROD|SSR|BASE_URL|TEST|VITEST.*|JEST.*)$/;

type HooksOf = (title: string) => string | undefined;
type IsSetBy = (hooks: string, statement: string) => boolean;

/**
 * Moves the fixtures that most tests of a top-level block have into its `beforeEach`. `hooksOf` gives the text of the
 * hooks of a block that is there already: its tests were proven under those, so it gets no more.
 */
export function withSharedFixtures(tests: TestCase[], hooksOf: HooksOf, isSetBy: IsSetBy): TestCase[] {
  const sharedIn = new Map(
    groupsOf(tests).map(({ title, all }) => {
      const hooks = hooksOf(title);
      const isShared = (fixture: Fixture): boolean =>
        hooks === undefined ? isWorthSharing(fixture, all) : printSetUp(fixture).every((line) => isSetBy(hooks, line));
      return [title, isShared];
    }),
  );
  return tests.map((test) => {
    const isShared = sharedIn.get(test.titles[0]!) ?? (() => false);
    const blockFixtures = test.fixtures.filter(isShared);
    return { ...test, blockFixtures, fixtures: test.fixtures.filter((each) => !blockFixtures.includes(each)) };
  });
}

/** The same for how the file's mocks reply. A test that sets no reply for a mock does not call it. */
export function withSharedReplies(tests: TestCase[], hooksOf: HooksOf, isSetBy: IsSetBy): TestCase[] {
  const lineOf = ({ name, behaviour }: TestCase['mocks'][number]): string => `${name}${behaviour};`;
  return tests.map((test) => {
    const block = tests.filter(({ titles }) => titles[0] === test.titles[0]);
    const hooks = hooksOf(test.titles[0]!);
    const blockMocks = test.mocks.filter((mock) => {
      if (hooks !== undefined) return isSetBy(hooks, lineOf(mock));
      const rivals = block.flatMap(({ mocks }) => mocks.filter(({ name }) => name === mock.name));
      const count = rivals.filter((other) => lineOf(other) === lineOf(mock)).length;
      const isPlain = /^\.mock(Return|Resolved)Value\(/.test(mock.behaviour) && !mock.behaviour.includes(' as ');
      const hasOwnImports = block.some(
        ({ raw, fixtures }) => raw ?? fixtures.some(({ kind }) => kind === 'freshModules'),
      );
      return (
        isPlain && !hasOwnImports && count >= MIN_REPLIES && count * 2 > rivals.length && count * 3 >= block.length
      );
    });
    return { ...test, blockMocks, mocks: test.mocks.filter((mock) => !blockMocks.includes(mock)) };
  });
}

/** The top-level blocks in which one of `tests` gets set-up from a hook that it was not judged with. */
export function blocksWithOtherSetUp(tests: TestCase[], hooksOf: HooksOf): string[] {
  return groupsOf(tests).flatMap(({ title, all }) => {
    const own = new Set(all.map(({ blockFixtures, blockMocks }) => JSON.stringify([blockFixtures, blockMocks])));
    return own.size > 1 || hooksOf(title)?.includes('beforeEach') ? title : [];
  });
}

function isWorthSharing(fixture: Fixture, tests: TestCase[]): boolean {
  const all = tests.flatMap(({ fixtures }) => fixtures);
  const isSame = (other: Fixture): boolean => printSetUp(other).join() === printSetUp(fixture).join();
  // These undo or follow other fixtures, so the order within a test matters.
  if (all.some(({ kind }) => kind === 'freshModules' || kind === 'namedImports')) return false;
  if ((fixture.kind === 'console' && fixture.local) || tests.some(({ raw }) => raw?.fixtures.length)) return false;
  const count = tests.filter(({ fixtures }) => fixtures.some(isSame)).length;
  const rivals = all.filter((each) => targetOf(each) === targetOf(fixture)).length;
  // A test may set a variable again, and one that sets none does not read it, unless the runner provides it.
  if (fixture.kind === 'variable')
    return count >= MIN_TESTS && count * 2 > rivals && (rivals === tests.length || !RUNNER_VARIABLE.test(fixture.name));
  // A second spy or clock is not undone under every runner.
  const isContested = rivals > count;
  // Fake timers would stall a test that waits on real ones.
  const isMost =
    fixture.kind === 'clock' && tests.some(({ isAsync, raw }) => isAsync || raw)
      ? count === tests.length
      : count * 2 > tests.length;
  return count >= MIN_TESTS && isMost && !isContested;
}

function targetOf(fixture: Fixture): string {
  if (fixture.kind === 'clock' || fixture.kind === 'date') return 'time';
  return fixture.kind === 'console' ? fixture.method : 'name' in fixture ? fixture.name : fixture.kind;
}
