import pLimit from 'p-limit';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestBaseline } from '../../shared/jobs/baseline.ts';
import type { Inventory, TestFile } from '../project/discover.ts';
import type { Project } from '../project/project.ts';
import type { FailingTest } from './blame.ts';
import type { SuiteCache } from './suite-cache.ts';
import { failingOf } from './suite-results.ts';
import { declarationsOf, isKnownBug, KNOWN_BUG } from './test-code.ts';

const REEXPORT = /\bexport\s+(\*|\{[^}]*\})[^;'"]*\bfrom\b|\bmodule\.exports\b[^;]*\brequire\(/;

/**
 * Finds the tests that fail or are marked as known bugs. Each file is looked at once per request, and a source's own
 * before it is written, so the answers do not depend on the order of the work.
 */
export class FailingTests {
  /** Where the drafts in a test file start. One that fails is about to be replaced, and blames nothing. */
  draftsIn: ((testFile: string) => Promise<number[]>) | undefined;
  readonly #project: Project;
  readonly #cache: SuiteCache;
  readonly #found = new WeakMap<Inventory, Map<string, Promise<FailingTest[]>>>();

  constructor(project: Project, cache: SuiteCache) {
    this.#project = project;
    this.#cache = cache;
  }

  /** Those in the source's own test file, and in the hand-written ones that load it. */
  async loading(source: string): Promise<FailingTest[]> {
    return this.#within(await this.#testFilesOf(source));
  }

  /** Those of the test files that are about any of `sources`. */
  async about(sources: string[]): Promise<FailingTest[]> {
    const tests = new Map<string, TestFile>();
    for (const source of sources)
      for (const test of await this.#testFilesOf(source))
        if (!tests.has(test.path) && (await this.#subjectsOf(test.path)).includes(source)) tests.set(test.path, test);
    return this.#within([...tests.values()]);
  }

  async #testFilesOf(source: string): Promise<TestFile[]> {
    const own = this.#project.testPaths.of(source);
    const others = (await this.#project.handWrittenTestsOf(source)).filter(({ path }) => path !== own?.path);
    return own ? [own, ...others] : others;
  }

  async #within(tests: TestFile[]): Promise<FailingTest[]> {
    const { inventory } = this.#project;
    if (!this.#found.has(inventory)) this.#found.set(inventory, new Map());
    const found = this.#found.get(inventory)!;
    const failing = await pLimit(this.#project.settings.workers).map(tests, (test) => {
      if (!found.has(test.path)) found.set(test.path, this.#find(test));
      return found.get(test.path)!;
    });
    return failing.flat();
  }

  async #find(test: TestFile): Promise<FailingTest[]> {
    const { path } = test;
    const text = this.#project.files.read(path);
    if (text === undefined) return [];
    const trace = await this.#cache.traceOf({ ...test, text });
    let red = failingOf(trace);
    if (red.length === 0 && !KNOWN_BUG.test(text)) return [];

    const drafts = (await this.draftsIn?.(path)) ?? [];
    const file = parse(path, text);
    const isDraft = ({ titles }: TestBaseline): boolean =>
      drafts.length > 0 && declarationsOf(file, titles).every((each) => drafts.includes(each.getStart()));
    red = red.filter((each) => !isDraft(each));
    if (red.length > 0) {
      const confirmed = failingOf(await this.#cache.confirmedTraceOf({ ...test, text }));
      red = red.filter((each) => confirmed.includes(each));
    }
    const subjects = await this.#subjectsOf(path);
    return trace.baseline.tests.flatMap((each) => {
      const { titles, reach } = each;
      const declarations = declarationsOf(file, titles);
      if (!red.includes(each) && !declarations.some(isKnownBug)) return [];
      return [
        { path, titles, name: [this.#project.nameOf(path), ...titles].join(' > '), reach, declarations, subjects },
      ];
    });
  }

  async #subjectsOf(testFile: string): Promise<string[]> {
    const { graph, files, inventory } = this.#project;
    const seen = new Set([testFile]);
    for (const path of seen)
      if (!inventory.sources.includes(path) || REEXPORT.test(files.read(path) ?? ''))
        for (const imported of await graph.importsOf(path)) seen.add(imported);
    return [...seen].filter((path) => inventory.sources.includes(path));
  }
}
