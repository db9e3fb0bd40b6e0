import type { ModulePlan } from '../../shared/mutation-plan.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Analysis } from '../analysis/analyser.ts';
import { generatedBlocksOf } from '../emit/test-file.ts';
import type { TestFile } from '../project/discover.ts';
import type { Toolchain } from '../toolchain.ts';
import { Blame, type FailingTest } from './blame.ts';
import type { Module } from './constant-readers.ts';
import type { Protection } from './existing-tests.ts';

/** A source file, and how well it is protected before anything is written. */
export interface Assessment extends Analysis {
  plan: ModulePlan;
  byHand: Protection;
  /** By the tests generated for this file earlier. Those of other files do not count, so files are independent. */
  byGenerated: Protection;
  /** The mutants that the hand-written tests leave alive. */
  alive: number[];
  /** Those that the generated tests leave alive too. */
  missing: number[];
  ignoredTests: IgnoredTest[];
  /** What the failing tests that load this file blame in it. */
  blame?: Blame;
  /** That, and what the failing tests of the files that it loads blame. These may have to run first. */
  blameWithDependencies?(): Promise<Blame>;
}

export interface AssessOptions {
  /** Narrows the mutants to judge. */
  only?: number[];
  /** Mutants that only slow tests could kill count as alive until the gate has them judged. */
  mayDefer?: boolean;
}

/** `existing` is the text of the source's test file, if it has one. */
export async function assess(
  toolchain: Toolchain,
  source: string,
  test: TestFile | undefined,
  existing: string | undefined,
  signal: AbortSignal,
  { only, mayDefer }: AssessOptions = {},
): Promise<Assessment> {
  const { existingTests } = toolchain;
  const plan = toolchain.planOf(source);
  const all = only ?? plan.mutants.map(({ id }) => id);
  const hasGenerated = test && existing !== undefined && generatedBlocksOf(parse(test.path, existing)).length > 0;
  const [byHand, analysis] = await Promise.all([
    toolchain
      .handWrittenSuitesOf(source)
      .then((suites) => existingTests.protectionOf(source, suites, all, signal, mayDefer)),
    toolchain.analyse(source),
  ]);
  const alive = all.filter((mutant) => !byHand.kills.has(mutant));
  const byGenerated = await existingTests.protectionOf(
    source,
    hasGenerated ? [{ ...test, text: existing }] : [],
    alive,
    signal,
  );
  const ignored = new Map(
    [...byHand.ignored, ...byGenerated.ignored].map((each) => [`${each.file} ${each.name}`, each]),
  );
  const failing = await existingTests.failing.loading(source);
  const blameWithin = (scope: string[], tests: FailingTest[]): Blame => {
    const blame = new Blame();
    const moduleOf = (path: string): Module => ({
      file: toolchain.sources.parsed(path),
      functions: toolchain.sources.instrumented(path).plan.functions,
    });
    for (const each of failing) blame.add(source, suspectsOf(each, analysis), toolchain.secrets.redact(each.name));
    for (const each of new Set([...failing, ...tests]))
      if (each.subjects.some((path) => scope.includes(path)))
        blame.addSubjectsOf({ ...each, name: toolchain.secrets.redact(each.name) }, scope, moduleOf);
    return blame;
  };
  return {
    ...analysis,
    blame: blameWithin([source], []),
    async blameWithDependencies() {
      const { graph, inventory } = toolchain.project;
      const loaded = (await graph.closureOf([source])).filter((path) => inventory.sources.includes(path));
      return blameWithin(loaded, await existingTests.failing.about(loaded));
    },
    plan,
    byHand,
    byGenerated,
    alive,
    missing: alive.filter((mutant) => !byGenerated.kills.has(mutant)),
    ignoredTests: [...ignored.values()],
  };
}

/** The functions of one file that may be why a test fails. */
function suspectsOf({ titles, reach }: FailingTest, { functions, facts }: Analysis): number[] {
  const entered = reach[facts.path]?.functions ?? [];
  const known = functions.filter(({ fn }) => entered.includes(fn));
  // A test names its subject, as a rule. Otherwise any function that it entered may be the cause.
  const named = known.filter(({ name }) => `${titles.join('.')}.`.startsWith(`${name}.`));
  const exported = known.filter(({ strategy }) => strategy !== 'through callers');
  return [named, exported].find(({ length }) => length > 0)?.map(({ fn }) => fn) ?? entered;
}

/** The mutants in a function and in the functions nested in it. */
export function mutantsOf({ mutants, functions }: ModulePlan, fn: number): number[] {
  const span = functions[fn];
  return span ? mutants.filter(({ start, end }) => start >= span.start && end <= span.end).map(({ id }) => id) : [];
}
