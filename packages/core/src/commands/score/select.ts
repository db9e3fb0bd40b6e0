import picomatch from 'picomatch';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Project } from '../../engine/project/project.ts';
import { selectSources } from '../../engine/project/selection.ts';
import { Repository } from '../../shared/git.ts';
import { relativePath, slash } from '../../shared/paths.ts';
import type { Selection } from '../../shared/requests.ts';

/** Imports whose targets only a run can tell. */
const COMPUTED_IMPORT = /import\.meta\.glob|\b(import|require)\(\s*[^'"\s]|\bimportActual\b/;

/** With `changed`, a changed test file brings in the sources that it loads, since their score is what it changes. */
export async function sourcesToScore(project: Project, selection: Selection): Promise<string[]> {
  const selected = await selectSources(project, selection);
  const { changed, paths, cwd } = selection;
  if (!changed) return selected;
  const repository = await Repository.open(project.root);
  const files = new Set(await repository.changedFiles(changed === true ? undefined : changed));
  const tests = project.inventory.tests.map(({ path }) => path).filter((path) => files.has(path));
  const wanted = new Set([...selected, ...(await project.graph.closureOf(tests))]);
  return project.select(paths, cwd).filter((source) => wanted.has(source));
}

/** The test files that may load one of `sources`. */
export async function testsFor(project: Project, sources: string[]): Promise<TestFile[]> {
  const { inventory, graph, files } = project;
  if (sources.length === 0) return [];
  const tests = [...inventory.tests, ...inSourceTestsOf(project)];
  if (sources.length === inventory.sources.length) return tests;
  const wanted = new Set(sources);
  const related: TestFile[] = [];
  for (const test of tests) {
    const closure = await graph.closureOf([test.path, ...test.project.config.setupFiles.map(slash)]);
    if (closure.some((path) => wanted.has(path) || COMPUTED_IMPORT.test(files.read(path) ?? ''))) related.push(test);
  }
  return related;
}

/** The sources that Vitest's `includeSource` also runs as test files. */
function inSourceTestsOf({ host, inventory, files }: Project): TestFile[] {
  return host.projects.flatMap((project) => {
    const { includeSource = [], exclude, dir, root } = project.config;
    if (includeSource.length === 0) return [];
    const isMatch = picomatch(includeSource, { dot: true, ignore: exclude });
    return inventory.sources
      .filter((path) => isMatch(relativePath(dir || root, path)) && files.read(path)!.includes('import.meta.vitest'))
      .map((path) => ({ path, project }));
  });
}
