import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const SOURCES = {
  'src/shipping.ts': 'export const shipping = (total: number) => (total >= 50 ? 0 : 5);\n',
  'src/café menu/price.ts': 'export const withTip = (price: number) => price + 2;\r\n',
  'src/age.ts': 'export const isAdult = (age: number) => age >= 18;\n',
};
const TESTS = Object.keys(SOURCES).map((source) => source.replace('.ts', '.gen.test.ts'));
const sourcesOf = ({ files }: { files: { source: string }[] }) => files.map(({ source }) => source);

test("two shards' patches give the tests of one whole run, after which --check passes", async () => {
  const [sharded, whole] = [inlineProject(SOURCES), inlineProject(SOURCES)];
  await sharded.commit();

  const [first, second] = await Promise.all([
    sharded.generate(['--shard', '1/2', '--patch', 'out/1.patch', '--check']),
    sharded.generate(['--shard', '2/2', '--patch', 'out/2.patch']),
    whole.generate(),
  ]);
  expect([first.code, second.code]).toEqual([1, 0]);
  expect([sourcesOf(first).length, sourcesOf(second).length]).toEqual([2, 1]);
  expect((await sharded.run('git', ['status', '--porcelain'])).stdout).toBe('?? out/\n');

  expect(await sharded.run('git', ['apply', 'out/1.patch', 'out/2.patch'])).toMatchObject({ code: 0 });
  expect(TESTS.map(sharded.read)).toEqual(TESTS.map(whole.read));
  const check = await sharded.testwright(['generate', '--check', '--patch', 'out/1.patch']);
  expect(check).toMatchObject({ code: 0, stdout: expect.stringContaining('The check passed.') });
  expect(sharded.read('out/1.patch')).toBe('');

  // A patch can also add to a test file that exists.
  await sharded.commit();
  await sharded.run('git', ['checkout', '-qb', 'feature']);
  sharded.edit('src/age.ts', (text) => `${text}export const isSenior = (age: number) => age >= 65;\n`);
  await sharded.commit();
  expect((await sharded.testwright(['generate', '--changed'])).stdout).toBe('No source file has changed.\n');
  expect(sourcesOf(await sharded.generate(['--changed', 'main', '--patch', 'out/1.patch']))).toEqual(['src/age.ts']);
  await sharded.run('git', ['apply', 'out/1.patch']);
  expect(sharded.read('src/age.gen.test.ts')).toMatch(/describe\('isAdult'[^]*describe\('isSenior'/);
});

test('--check does not pass on files that it did not get to', async () => {
  const { code, stdout } = await inlineProject(SOURCES).testwright(['generate', '--check', '--budget', '0.001']);
  expect(stdout).toMatch(/The time ran out before (src\/age.ts|any file)/);
  expect(code).toBe(1);
});

test.each([
  [['--patch', 'src/age.ts'], 'exists and is not a patch'],
  [['--shard', '3/2'], 'There is no shard 3/2'],
  [['--changed'], 'is not in a git repository'],
])('refuses %j', async (args, message) => {
  const project = inlineProject(SOURCES);
  const result = await project.testwright(['generate', ...args]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(project.read('src/age.ts')).toBe(SOURCES['src/age.ts']);
});
