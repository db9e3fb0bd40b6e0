import { dirname, posix, resolve } from 'node:path';
import { globby } from 'globby';
import type { TestProject } from 'vitest/node';
import type { VitestHost } from '../../host/engine/vitest-host.ts';
import { componentFormats, formatOf } from '../../shared/component-files.ts';
import type { Settings } from '../../shared/config/schema.ts';
import type { Files } from '../../shared/files.ts';
import { matcherOf } from '../../shared/globs.ts';
import { isWithin, relativePath, slash, VITE_CONFIGS } from '../../shared/paths.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';
import { hasGeneratedMark } from './ignored.ts';
import type { Tsconfigs } from './tsconfigs.ts';

const CODE = '**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}';
const TYPED_SCRIPT = /<script\b(?:[^>"']|"[^"]*"|'[^']*')*?\blang=["']?ts/;
const NEVER_SOURCE = [
  '**/testwright.support.*',
  '**/*.d.{ts,mts,cts}',
  '**/*.{test,spec,test-d,bench,cy,stories,story,config,conf,setup,min,gen,generated}.*',
  '**/{__tests__,__mocks__,__fixtures__,__generated__}/**',
];
/** Left out unless the `include` setting names them. */
const RARELY_SOURCE = [
  '{dist,build,out,coverage,public,scripts,docs,examples,vendor,tmp}/**',
  '*/*/{dist,coverage}/**',
  '**/{test,tests,testing,e2e,cypress,fixtures,generated,migrations}/**',
  '**/{setupTests,test-setup,test-utils,vitest.workspace}.*',
];

export interface TestFile {
  path: string;
  project: TestProject;
}

export interface Inventory {
  sources: string[];
  tests: TestFile[];
  /** Folders with a Vitest config of their own, which this project's does not list. */
  foreignRoots: string[];
  /** The extensions of the single-file components that the project can load. */
  formats?: string[];
  /** For each component, the extension of a module in its language. */
  languages?: Record<string, string>;
}

/** Finds the project's source files and test files. */
export async function discover(
  host: VitestHost,
  runner: ProjectRunner,
  settings: Settings,
  tsconfigs: Tsconfigs,
  files: Files,
): Promise<Inventory> {
  const { root, projects, vitest } = host;
  const plugins = projects.flatMap(({ vite }) => vite.config.plugins.map(({ name }) => name));
  const components = componentFormats().filter((format) => format.isLoadable(root, plugins));
  const found = await globby([CODE, ...components.map(({ extension }) => `**/*${extension}`)], {
    cwd: root,
    gitignore: true,
    ignore: ['**/node_modules'],
    followSymbolicLinks: false,
  });
  const paths = found.sort().map((path) => posix.join(root, path));

  // A root config that lists `**/vitest.config.ts` makes itself a project, which matches the tests of all the others.
  const nearestFirst = projects.toSorted((a, b) => b.config.root.length - a.config.root.length);
  const matchers = nearestFirst.map((project) => ({ project, isTest: runner.testMatcher(project) }));
  const tests = paths.flatMap((path) => {
    const owner = matchers.find(({ isTest }) => isTest(path));
    return owner ? [{ path, project: owner.project }] : [];
  });

  const support = projects.flatMap(({ config }) => [...config.setupFiles, config.globalSetup].flat());
  const notSources = new Set([...tests.map(({ path }) => path), ...support.map((path) => slash(resolve(root, path)))]);
  const projectRoots = new Set([root, ...vitest.projects.map(({ config }) => slash(config.root))]);
  const foreignRoots = paths
    .filter((path) => VITE_CONFIGS.includes(posix.basename(path)) && !projectRoots.has(dirname(path)))
    .map(dirname);
  const glob = (patterns: string[] | undefined): ((path: string) => boolean) | undefined => {
    const isMatch = patterns?.length
      ? matcherOf(patterns.flatMap((pattern) => [pattern, posix.join(pattern, '**')]))
      : undefined;
    return isMatch && ((path) => isMatch(relativePath(root, path)));
  };
  const isExcluded = glob([...NEVER_SOURCE, ...settings.exclude, ...(settings.include ? [] : RARELY_SOURCE)])!;
  const candidates = paths.filter(
    (path) => !notSources.has(path) && !isExcluded(path) && !foreignRoots.some((folder) => isWithin(folder, path)),
  );

  const isWanted = glob(settings.include) ?? glob((vitest.config.coverage as { include?: string[] }).include);
  const listed = candidates.filter(isWanted ?? ((path) => tsconfigs.lists(path)));
  const sources = listed.length > 0 || isWanted ? listed : candidates;
  return {
    tests,
    foreignRoots,
    formats: components.map(({ extension }) => extension),
    languages: languagesOf(sources, files),
    sources: sources.filter((path) => !hasGeneratedMark(files.read(path) ?? '')),
  };
}

/** A component with no script is in the language of the project. */
function languagesOf(sources: string[], files: Files): Record<string, string> {
  const usual = sources.some((path) => path.endsWith('.ts')) ? '.ts' : '.js';
  const languageOf = (text: string): string =>
    TYPED_SCRIPT.test(text) ? '.ts' : text.includes('<script') ? '.js' : usual;
  return Object.fromEntries(sources.filter(formatOf).map((path) => [path, languageOf(files.read(path) ?? '')]));
}
