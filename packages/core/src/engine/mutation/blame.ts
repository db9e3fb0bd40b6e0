// Which code the project's failing tests, and those marked as known bugs, say may be wrong.
import type { ts } from 'ts-morph';
import type { Reach } from '../../shared/jobs/baseline.ts';
import { readersOfConstant, type Constant, type Module } from './constant-readers.ts';
import { constantsCheckedBy, wordsIn } from './test-code.ts';
import { isNamedAfter } from './trials.ts';

export interface FailingTest {
  path: string;
  titles: string[];
  /** As a report names it. */
  name: string;
  reach: Reach;
  declarations: ts.CallExpression[];
  /** The sources that its file imports, itself or through re-exports and test helpers. */
  subjects: string[];
}

/** Functions and constants that no new test may run or read, each with the name of the test that is the reason. */
export class Blame {
  readonly #functions = new Map<string, Map<number, string>>();
  readonly #constants = new Map<string, string>();

  get isEmpty(): boolean {
    return this.#functions.size + this.#constants.size === 0;
  }

  functionsIn(source: string): ReadonlyMap<number, string> {
    return this.#functions.get(source) ?? new Map();
  }

  /** The failing test that stands against a test which ran `reach` and mentions `names`. */
  against(reach: Reach, names: Iterable<string>): string | undefined {
    const byFunction = Object.entries(reach).flatMap(([source, { functions }]) =>
      functions.flatMap((fn) => this.#functions.get(source)?.get(fn) ?? []),
    );
    // Sorted, as modules load in no fixed order.
    return [...byFunction, ...[...names].flatMap((name) => this.#constants.get(name) ?? [])].sort()[0];
  }

  add(source: string, functions: Iterable<number>, test: string): void {
    for (const fn of functions) {
      if (!this.#functions.has(source)) this.#functions.set(source, new Map());
      if (!this.#functions.get(source)!.has(fn)) this.#functions.get(source)!.set(fn, test);
    }
  }

  /**
   * Blames what a test is about, and no shared helper that it merely passed through: that would stop the whole project.
   * `moduleOf` gives any source, and `scope` are those whose readers of a constant matter.
   */
  addSubjectsOf(test: FailingTest, scope: string[], moduleOf: (source: string) => Module): void {
    const entered = test.subjects.flatMap((source) =>
      (test.reach[source]?.functions ?? []).map((fn) => ({ source, fn, name: moduleOf(source).functions[fn]?.name })),
    );
    type Entered = typeof entered;
    const narrowed = (all: Entered, isLikely: (each: Entered[number]) => boolean): Entered =>
      all.some(isLikely) ? all.filter(isLikely) : all;
    const inTitles = new Set(test.titles.flatMap((title) => title.split(/[^\p{L}\d_$]+/u)));
    const inCode = wordsIn(test.declarations);
    const named = narrowed(entered, ({ name }) => inTitles.has(name!));
    const near = narrowed(named, ({ source }) => isNamedAfter(test.path, source));
    const subjects = named.length < entered.length ? named : narrowed(near, ({ name }) => inCode.has(name!));

    const follow = (constant: Constant, origins: string[]): void => {
      const { functions, names } = readersOfConstant(constant, origins, scope.map(moduleOf));
      for (const [source, fns] of functions) this.add(source, fns, test.name);
      for (const name of constant.key ? names.slice(1) : names)
        if (!this.#constants.has(name)) this.#constants.set(name, test.name);
    };
    for (const { source, fn, name } of subjects) {
      this.add(source, [fn], test.name);
      if (name && scope.includes(source)) follow({ name, isFunction: true }, [source]);
    }
    for (const constant of test.declarations.flatMap((each) => constantsCheckedBy(each, entered.length > 0)))
      follow(constant, test.subjects);
  }
}
