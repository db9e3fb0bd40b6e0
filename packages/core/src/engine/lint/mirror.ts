import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { ancestorsOf, isWithin, slash } from '../../shared/paths.ts';

const MIRRORED_FILE = /\.([cm]?[jt]sx?|jsonc?|ya?ml)$|^\.(\w*ignore|\w+rc|editorconfig)$/;

/**
 * Linters read files, and an unproven test must not appear in the project. So they work in a temporary likeness of the
 * workspace, in which the folders above `file` are copies and all others are links. `work` gets a path's place there.
 */
export async function inMirror<T>(
  workspaceRoot: string,
  file: string,
  work: (placeOf: (path: string) => string) => Promise<T>,
): Promise<T> {
  const mirror = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-lint-')));
  const placeOf = (path: string): string => join(mirror, relative(workspaceRoot, path));
  try {
    const folders = ancestorsOf(dirname(file))
      .map(slash)
      .filter((folder) => isWithin(workspaceRoot, folder));
    mkdirSync(placeOf(dirname(file)), { recursive: true });
    for (const folder of folders.filter((each) => existsSync(each))) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = `${folder}/${entry.name}`;
        if (path === file || folders.includes(path) || entry.name === '.git') continue;
        if (!entry.isFile()) symlinkSync(path, placeOf(path), 'junction');
        else if (MIRRORED_FILE.test(entry.name)) copyFileSync(path, placeOf(path));
      }
    }
    return await work(placeOf);
  } finally {
    rmSync(mirror, { recursive: true, force: true });
  }
}
