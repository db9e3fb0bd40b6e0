import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Files } from '../../shared/files.ts';
import { slash } from '../../shared/paths.ts';
import { stateOfAll, withFolders } from './input-states.ts';

/** Whether writing `name` changes the state of `input`, beside a test file that holds `code`. */
function notices(code: string, name: string, input = 'src/a.test.ts'): boolean {
  const root = slash(mkdtempSync(join(tmpdir(), 'input-states-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path: string, content: string | Buffer): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  write('src/a.test.ts', code);
  write('src/cases/deep/a.bin', Buffer.from([0xfe]));
  write('docs/a.md', '');
  const place = () => ({ files: new Files(), host: { root, workspaceRoot: root } });
  const paths = withFolders(place(), [`${root}/${input}`]);
  const before = stateOfAll(place(), paths);
  write(name, Buffer.from([0xff]));
  return stateOfAll(place(), paths) !== before;
}

// Vite would expand the calls below, were they written out.
const GLOB = ['import', 'meta', 'glob'].join('.');

test.each([
  [`${GLOB}('./cases/*.json')`, 'src/cases/b.json', true],
  [`${GLOB}('./cases/*.json')`, 'docs/b.json', false],
  [`${GLOB}<Record<string, Case>>(\n  './cases/**/*.json', { eager: true })`, 'src/cases/deep/b.json', true],
  [`${GLOB}(['!**/x.md', "/docs/*.md",\n])`, 'docs/b.md', true],
  [`${GLOB}('./absent/*.json')`, 'src/absent/b.json', true],
  [`${GLOB}('@/cases/*.json')`, 'src/cases/b.json', true],
  ['import(`./cases/${name}.json`)', 'src/cases/b.json', true],
])('with %j, a new %s matters: %s', (code, name, expected) => {
  expect(notices(code, name)).toBe(expected);
});

test('a recursive listing covers every folder below', () => {
  expect([notices('', 'src/cases/deep/b', 'src/**'), notices('', 'src/cases/deep/b', 'src')]).toEqual([true, false]);
});

test('a binary file is told by its bytes', () => {
  expect(notices('', 'src/cases/deep/a.bin', 'src/cases/deep/a.bin')).toBe(true);
});
