import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Repository } from './git.ts';

function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'my repô ')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      stdio: 'pipe',
    });
  const write = (name: string, text: string) => writeFileSync(join(root, name), text);
  const commit = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) write(name, text);
    git('add', '-A');
    git('commit', '-m', 'Save');
  };
  return { root, git, write, commit };
}

const refusal = (words: string) => ({ code: 'GIT_UNUSABLE', message: expect.stringContaining(words) });

test("lists a branch's own changes, reads old text, and leaves the index alone", async () => {
  const { root, git, write, commit } = scratch();
  git('init', '-b', 'main');
  commit({ 'edited é.ts': 'old', 'touched.ts': '', 'deleted.ts': 'x', '.gitignore': 'ignored.ts' });
  git('branch', 'feature');
  commit({ 'on main.ts': '' });
  git('checkout', 'feature');
  commit({ 'committed.ts': '' });
  write('edited é.ts', 'staged');
  git('add', '-A');
  for (const name of ['edited é.ts', 'untracked.ts', 'ignored.ts']) write(name, 'new');
  rmSync(join(root, 'deleted.ts'));
  utimesSync(join(root, 'touched.ts'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));

  const repository = await Repository.open(root);
  const names = async (ref?: string) => (await repository.changedFiles(ref)).map((path) => basename(path));
  expect(await names()).toEqual(['deleted.ts', 'edited é.ts', 'untracked.ts']);
  expect(await names('main')).toEqual(['committed.ts', 'deleted.ts', 'edited é.ts', 'untracked.ts']);
  expect(await repository.textAt('main', join(root, 'edited é.ts'))).toBe('old');
  expect(await repository.textAt('', join(root, 'edited é.ts'))).toBe('staged');
  expect(await repository.textAt('HEAD', join(root, 'untracked.ts'))).toBeUndefined();
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test("sees a submodule's files, against the commit that is recorded for it", async () => {
  const library = scratch();
  library.git('init', '-b', 'main');
  library.commit({ 'edited.ts': 'old', 'committed.ts': 'old', 'same.ts': '' });
  const { root, git, write, commit } = scratch();
  git('init', '-b', 'main');
  git('clone', library.root, 'my lib');
  git('submodule', 'add', library.root, 'my lib');
  commit({});
  write('my lib/committed.ts', 'new');
  git('-C', 'my lib', 'commit', '-am', 'Change');
  git('add', '-A');
  for (const name of ['edited.ts', 'untracked.ts']) write(`my lib/${name}`, 'new');

  const repository = await Repository.open(root);
  const changed = ['committed.ts', 'edited.ts', 'untracked.ts'].map((name) => `${repository.root}/my lib/${name}`);
  expect(await repository.changedFiles()).toEqual(changed);
  const textsAt = (at: string) => Promise.all(changed.map((path) => repository.textAt(at, path)));
  expect(await textsAt('HEAD')).toEqual(['old', 'old', undefined]);
  expect(await textsAt('')).toEqual(['new', 'old', undefined]);
});

test('says why there is nothing to compare with', async () => {
  const { root, git, commit } = scratch();
  await expect(Repository.open(root)).rejects.toMatchObject(refusal('not in a git repository'));
  git('init', '-b', 'main');
  const repository = await Repository.open(root);
  await expect(repository.changedFiles()).rejects.toMatchObject(refusal('no commits'));
  commit({ 'a.ts': '1' });
  commit({ 'a.ts': '2' });
  await expect(repository.changedFiles('mian')).rejects.toMatchObject(refusal('"mian" is not a branch'));
  await expect(repository.changedFiles('--output=made')).rejects.toMatchObject(refusal('is not a branch'));
  expect(existsSync(join(root, 'made'))).toBe(false);

  git('clone', '--depth=1', pathToFileURL(root).href, 'clone');
  const clone = await Repository.open(join(root, 'clone'));
  await expect(clone.changedFiles('HEAD~1')).rejects.toMatchObject(refusal('shallow'));
});
