import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { TestProject } from 'vitest/node';
import { formatOf } from '../../shared/component-files.ts';
import { isWithin, relativePath, slash, workspaceRootOf } from '../../shared/paths.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';
import type { Inventory, TestFile } from './discover.ts';
import { routeFolderFinder } from './route-folders.ts';

/** Where a source file's tests live, given its folder. */
type TestFolder = (folder: string) => string;

const SOURCE_FOLDER = /^(src|lib|source|app)(\/|$)/;
const TEST_EXTENSIONS: Record<string, string[]> = {
  '.ts': ['.ts', '.tsx', '.mts'],
  '.tsx': ['.tsx', '.ts'],
  '.mts': ['.mts', '.ts'],
  '.cts': ['.ts', '.mts'],
  '.js': ['.js', '.mjs', '.jsx', '.ts'],
  '.jsx': ['.jsx', '.js', '.tsx'],
  '.mjs': ['.mjs', '.js', '.ts'],
  '.cjs': ['.js', '.mjs', '.ts'],
};

export function isGeneratedPath(path: string): boolean {
  return /\.gen[._-][^/]+\.\w+$/.test(posix.basename(path));
}

/** Chooses each source file's test file: where the project keeps its tests, and where its runner will find it. */
export class TestPaths {
  readonly #root: string;
  readonly #pattern: string | undefined;
  readonly #sources: string[];
  readonly #languages: Inventory['languages'];
  readonly #chosen = new Map<string, TestFile | undefined>();
  readonly #existing: Set<string>;
  readonly #routeFolderOf: (path: string) => string | undefined;
  readonly #styles: {
    project: TestProject;
    isTest(path: string): boolean;
    layouts: TestFolder[];
    suffixes: string[];
  }[];

  constructor(
    root: string,
    projects: TestProject[],
    runner: ProjectRunner,
    inventory: Inventory,
    pattern: string | undefined,
  ) {
    this.#root = root;
    this.#pattern = pattern;
    this.#routeFolderOf = routeFolderFinder(root, workspaceRootOf(root));
    this.#sources = inventory.sources;
    this.#languages = inventory.languages;
    this.#existing = new Set(inventory.tests.map(({ path }) => path));
    const sourceFolders = new Set(inventory.sources.map((path) => posix.dirname(path)));
    this.#styles = projects
      .toSorted((a, b) => b.config.root.length - a.config.root.length)
      .map((project) => {
        const tests = inventory.tests
          .filter((test) => test.project === project && !isGeneratedPath(test.path))
          .map(({ path }) => path);
        return {
          project,
          isTest: runner.testMatcher(project),
          layouts: layoutsOf(project, tests, sourceFolders),
          suffixes: suffixesOf(project, tests),
        };
      });
  }

  of(source: string): TestFile | undefined {
    if (!this.#chosen.has(source)) this.#chosen.set(source, this.#choose(source));
    return this.#chosen.get(source);
  }

  /** Two sources can map to one test file, which then belongs to the first. */
  firstClaimantOf(testFile: string): string | undefined {
    return this.#sources.find((source) => this.of(source)?.path === testFile);
  }

  #choose(source: string): TestFile | undefined {
    const { dir, name: sourceName } = posix.parse(source);
    const ext = this.#languages?.[source] ?? posix.extname(source);
    const infix = formatOf(source)?.testInfix ?? '';
    // SvelteKit and Vike keep such names for themselves.
    const name = sourceName.replace(/^\+(?=.)/, '');
    const routes = this.#routeFolderOf(source);
    const besideRoutes: TestFolder[] = routes
      ? [(folder) => posix.join(routes, '../__tests__', relativePath(posix.dirname(routes), folder))]
      : [];
    const isAllowed = (path: string): boolean =>
      this.#pattern !== undefined || this.#existing.has(path) || !this.#routeFolderOf(path);
    const options = this.#styles
      .filter(({ project }) => isWithin(slash(project.config.root), source))
      .flatMap(({ project, isTest, layouts, suffixes }) => {
        const paths = this.#pattern
          ? [this.#fill(this.#pattern, dir, name, ext)]
          : [layouts[0]!, ...besideRoutes, ...layouts.slice(1)].flatMap((layout) =>
              suffixes.flatMap((suffix) =>
                TEST_EXTENSIONS[ext]!.map((extension) => `${layout(dir)}/${name}.gen${infix}${suffix}${extension}`),
              ),
            );
        const found = paths.filter((path) => isTest(path) && isAllowed(path));
        // Another extension would belong to a source file of the same name.
        const sameKind = found.filter((path) => posix.extname(path) === posix.extname(found[0]!));
        return sameKind.map((path) => ({ path, project }));
      });
    // A project whose globs reach the source's own folder is a better home than one that merely has a test folder.
    const isNear = ({ project }: TestFile): boolean => project.config.root === options[0]!.project.config.root;
    const beside = options.filter(
      (option) =>
        isNear(option) &&
        option === options.find(({ project }) => project === option.project) &&
        isWithin(dir, option.path),
    );
    return options.find(({ path }) => this.#existing.has(path)) ?? beside[0] ?? options[0];
  }

  #fill(pattern: string, dir: string, name: string, ext: string): string {
    const folder = relativePath(this.#root, dir);
    const fields: Record<string, string> = {
      dir: folder,
      subdir: folder.replace(SOURCE_FOLDER, ''),
      name,
      ext: TEST_EXTENSIONS[ext]![0]!.slice(1),
    };
    return posix.join(
      this.#root,
      pattern.replace(/\{(dir|subdir|name|ext)\}/g, (_, field: string) => fields[field]!),
    );
  }
}

function layoutsOf(project: TestProject, tests: string[], sourceFolders: Set<string>): TestFolder[] {
  const root = slash(project.config.root);
  const mirror =
    (base: string): TestFolder =>
    (folder) =>
      posix.join(
        base,
        isWithin(posix.dirname(base), folder)
          ? relativePath(posix.dirname(base), folder).replace(SOURCE_FOLDER, '')
          : relativePath(root, folder).replace(SOURCE_FOLDER, ''),
      );
  const seen = tests.map((path) => {
    const folder = posix.dirname(path);
    if (sourceFolders.has(folder)) return '.';
    if (
      /^__(tests?|specs?)__$/.test(posix.basename(folder)) &&
      sourceFolders.has(posix.dirname(folder)) &&
      posix.dirname(folder) !== root
    )
      return posix.basename(folder);
    const [, base] =
      /^((?:.*?\/)?(?:tests?|specs?|__tests?__|__specs?__)(?:\/unit)?)(?:\/|$)/.exec(relativePath(root, folder)) ?? [];
    return base === undefined ? '.' : posix.join(root, base);
  });
  const globbed = project.config.include.map((glob) =>
    slash(resolve(project.config.dir || root, picomatch.scan(glob).base)),
  );
  const places = [
    ...byFrequency(seen),
    '.',
    '__tests__',
    ...globbed.filter((base) => base !== root),
    `${root}/test`,
    `${root}/tests`,
  ];
  return [...new Set(places)].map((place) =>
    posix.isAbsolute(place) || place.includes(':') ? mirror(place) : (folder) => posix.join(folder, place),
  );
}

function suffixesOf(project: TestProject, tests: string[]): string[] {
  const used = tests.flatMap((path) => /[._-](test|spec)(?=\.\w+$)/.exec(path)?.[0] ?? []);
  const globbed = project.config.include.flatMap((glob) => /\*([\w.-]+)\.[^./]+$/.exec(glob)?.[1] ?? []);
  return [...new Set([...byFrequency(used), '.test', '.spec', ...globbed])];
}

function byFrequency(items: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
}
