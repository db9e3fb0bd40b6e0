import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordUpToDate } from '../../commands/generate/record-up-to-date.ts';
import { Project } from '../../engine/project/project.ts';
import { FRAMEWORKS } from '../../main/engine/frameworks.ts';
import { RUNNERS } from '../../main/engine/runners.ts';
import type { GenerateRequest } from '../requests.ts';
import { installedVitest } from '../vitest-package.ts';
import { checkUpToDate } from './record.ts';

const workspace = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-record-')));
const root = join(workspace, 'app');
const report = { root, files: [], testsWritten: 0, mutants: { total: 3, caughtBefore: 2, caughtAfter: 2 }, seconds: 0 };
const env = { ...process.env };
let project: Project;

function write(name: string, text: string) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}
const holds = async (request: GenerateRequest = {}, variables = env) =>
  (await checkUpToDate(root, request, variables)) !== undefined;
async function issue() {
  await project.refresh();
  await recordUpToDate(project, {}, report);
  expect(await holds()).toBe(true);
}

beforeAll(async () => {
  write('../package.json', '{ "workspaces": ["*"] }');
  write('../shared/base.json', '{}');
  write('../shared/rate.ts', 'export const rate = 1;');
  write('package.json', '{ "type": "module" }');
  write('.gitignore', 'scratch');
  write('scratch/old.ts', '');
  write('tsconfig.json', '{ "extends": "../shared/base.json" }');
  write('vitest.config.js', 'export default { define: { FLAVOUR: process.env.APP_FLAVOUR } };');
  write('src/price.ts', "export { rate } from '../../shared/rate';");
  write('src/spare.ts', '');
  // Unbuilt, the engine has no Vitest of its own.
  mkdirSync(join(workspace, 'node_modules'));
  symlinkSync(
    dirname(installedVitest(import.meta.dirname)!.manifest),
    join(workspace, 'node_modules/vitest'),
    'junction',
  );
  project = await Project.open(root, {}, { frameworks: FRAMEWORKS, runners: RUNNERS });
}, 60_000);

afterAll(async () => {
  await project.close();
  rmSync(workspace, { recursive: true });
});

test('a record gives its report back for the same request, whatever builds and ignored files do', async () => {
  await issue();
  write('dist/index.js', '');
  write('scratch/new.ts', '');
  write('src/notes.md', '');
  expect((await checkUpToDate(root, { paths: [], dryRun: true, config: { seed: undefined } }, env))?.()).toEqual(
    report,
  );
  expect(await holds({ config: { seed: 2 } })).toBe(false);
  expect(await holds({ paths: ['src/price.ts'] })).toBe(false);
  expect(await holds({ shard: { index: 1, count: 2 } })).toBe(false);
  expect(await holds({}, { ...env, APP_FLAVOUR: 'lemon' })).toBe(false);
  expect(await holds({}, { ...env, TESTWRIGHT_MODEL: 'other' })).toBe(false);
}, 60_000);

test.each([
  ['a new source in a new folder', () => write('src/deep/new.ts', '')],
  ['a new test', () => write('src/price.test.ts', '')],
  ['a deleted source', () => rmSync(join(root, 'src/spare.ts'))],
  [
    "an edit of the same length to another package's source",
    () => write('../shared/rate.ts', 'export const rate = 2;'),
  ],
  ['an edit to an extended tsconfig', () => write('../shared/base.json', '{ "compilerOptions": { "strict": true } }')],
  ["a new config file in the workspace's root", () => write('../testwright.config.json', '{}')],
  ['a new lockfile', () => write('../pnpm-lock.yaml', '')],
])(
  '%s voids it, and none is issued to a run that missed the change',
  async (_, change) => {
    await issue();
    change();
    expect(await holds()).toBe(false);
    await recordUpToDate(project, {}, report);
    expect(await holds()).toBe(false);
  },
  60_000,
);
