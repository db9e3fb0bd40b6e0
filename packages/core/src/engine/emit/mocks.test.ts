import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PROMISIFIED, type MockTarget } from '../../shared/facts.ts';
import { installation, moduleMocks } from './mocks.ts';

/** Whatever a factory makes: it can be called, constructed or read from. */
type Mocked = {
  (): Mocked;
  new (): Mocked;
  [key: string]: Mocked;
};
type Exports = Record<string, Mocked>;

function targetOf(specifier: string | undefined, path: string[], how: Partial<MockTarget['module']> = {}): MockTarget {
  const module =
    specifier === undefined ? undefined : { specifier, via: 'import' as const, needsOriginal: false, ...how };
  return { name: 'theMock', module, path, shape: 0 };
}

/** Runs the printed calls, and gives what each factory makes. The mock of each target returns that target's index. */
async function mockedModules(targets: MockTarget[], original = {}): Promise<Record<string, Exports>> {
  const factories = new Map<string, (importOriginal: () => object) => Exports>();
  const code = moduleMocks(targets, (index) => `(() => ${index})`).join('\n');
  runInNewContext(code, { vi: { mock: factories.set.bind(factories) } });
  const made = [...factories].map(async ([specifier, factory]) => [specifier, await factory(() => original)] as const);
  return Object.fromEntries(await Promise.all(made));
}

test('the path of every target leads to its own mock, through members, calls and constructors', async () => {
  const key = fc.constantFrom('save', 'default', 'odd-key', "it's");
  const step = fc.tuple(key, fc.constantFrom([], ['()'], ['new'])).map(([name, use]) => [name, ...use]);
  // One export is either called or constructed, so each target starts from an export of its own.
  const paths = fc.uniqueArray(
    fc.tuple(fc.array(step, { maxLength: 2 }), key).map(([steps, last]) => [...steps.flat(), last]),
    { minLength: 1, selector: ([first]) => first },
  );
  const follow = (value: Mocked, part: string): Mocked =>
    part === '()' ? value() : part === 'new' ? new value() : value[part];
  await fc.assert(
    fc.asyncProperty(paths, async (all) => {
      const modules = await mockedModules(all.map((path) => targetOf('./db', path)));

      expect(all.map((path) => [...path, '()'].reduce(follow, modules['./db']))).toEqual([...all.keys()]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a function can be a mock and have mocked members', async () => {
  const { axios } = await mockedModules([targetOf('axios', ['default']), targetOf('axios', ['default', 'get'])]);

  expect([axios!.default(), axios!.default.get()]).toEqual([0, 1]);
});

test("a built-in module's mocks are on its default export too", async () => {
  const modules = await mockedModules([targetOf('node:fs', ['rm']), targetOf('node:fs', ['default', 'cp'])]);
  const fs = modules['node:fs']!;

  expect([fs.rm(), fs.default.rm(), fs.default.cp()]).toEqual([0, 0, 1]);
});

test('promisify finds the mock of a promisified function', async () => {
  const modules = await mockedModules([targetOf('./shell', ['exec', PROMISIFIED])]);

  expect(promisify(modules['./shell']!.exec)()).toBe(0);
});

test('a module that needs its original keeps its other exports', async () => {
  const modules = await mockedModules([targetOf('./db', ['save'], { needsOriginal: true })], { save: 1, LIMIT: 9 });

  expect([modules['./db']!.save(), modules['./db']!.LIMIT]).toEqual([0, 9]);
});

test('globals and required modules are replaced by fixtures, and imported modules are not', () => {
  const targets = [
    targetOf(undefined, ['fetch']),
    targetOf(undefined, ['process', 'stdout', 'write']),
    targetOf('fs', ['rm'], { via: 'spy' }),
  ];
  const localOf = (specifier: string): string => `${specifier}Module`;

  expect(moduleMocks(targets, String)).toEqual([]);
  expect(targets.map((target) => installation(target, localOf, false))).toEqual([
    { kind: 'global', name: 'fetch', value: 'theMock' },
    { kind: 'method', owner: 'process.stdout', name: 'write', implementation: 'theMock' },
    { kind: 'method', owner: 'fsModule', name: 'rm', implementation: 'theMock' },
  ]);
  expect(installation(targets[2]!, localOf, true)).toMatchObject({ implementation: 'theMock as never' });
  expect(installation(targetOf('fs', ['rm']), localOf, true)).toBeUndefined();
});
