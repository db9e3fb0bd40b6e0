import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestorsOf, slash } from '../../shared/paths.ts';

const MAX_PAGES = 30;

export function packageRootOf(path: string): string {
  return ancestorsOf(dirname(path)).find((folder) => existsSync(join(folder, 'package.json'))) ?? dirname(path);
}

/** The README of a source's package, and the pages in its `docs` folder. */
export function docFilesOf(source: string): string[] {
  const root = packageRootOf(source);
  const pagesIn = (folder: string, name: RegExp): string[] =>
    (existsSync(`${folder}/`) ? readdirSync(folder) : [])
      .filter((each) => name.test(each))
      .sort()
      .map((each) => slash(join(folder, each)));
  return [...pagesIn(root, /^readme\.mdx?$/i), ...pagesIn(join(root, 'docs'), /\.mdx?$/)].slice(0, MAX_PAGES);
}
