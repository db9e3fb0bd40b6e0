import type { TestFile } from '../project/discover.ts';
import { Repository } from '../project/git.ts';
import { slash } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { selectSources, type Selection } from '../project/selection.ts';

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
  if (sources.length === inventory.sources.length) return inventory.tests;
  const wanted = new Set(sources);
  const related: TestFile[] = [];
  for (const test of inventory.tests) {
    const closure = await graph.closureOf([test.path, ...test.project.config.setupFiles.map(slash)]);
    if (closure.some((path) => wanted.has(path) || COMPUTED_IMPORT.test(files.read(path) ?? ''))) related.push(test);
  }
  return related;
}
