import { createRequire } from 'node:module';
import { getHeapStatistics } from 'node:v8';
import { setup } from '../../host/worker/setup.ts';
import type { FileFacts } from '../../shared/facts.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { SearchInput } from '../../shared/jobs/search.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { rootsOf, type Expr } from '../../shared/program.ts';
import { Random } from '../../shared/random.ts';
import { withCommonJs } from '../runtime/commonjs.ts';
import type { Driver } from '../runtime/driver.ts';
import { retireWorker } from '../runtime/pollution.ts';
import { Snapshotter } from '../runtime/snapshotter.ts';
import { Suite } from '../runtime/suite.ts';
import { Programs } from './inputs/programs.ts';
import { Scalars } from './inputs/scalars.ts';
import { Values } from './inputs/values.ts';
import { Variations } from './inputs/vary.ts';
import { Ambient } from './run/ambient.ts';
import { Executor } from './run/execute.ts';
import { ModuleLoader } from './run/module-loader.ts';
import { ProgramRunner } from './run/program-runner.ts';
import { withLoadedValues, withReflectedPatterns, withReflectedSubjects } from './run/reflect.ts';
import { RUN } from './tuning.ts';

/** The loaded file, and the tools that both phases of the search work with. */
export interface SearchSession {
  /** What further runners need, to share this one's clock, mocks and imports. */
  runnerParts: { ambient: Ambient; executor: Executor; imported: string[] };
  facts: FileFacts;
  plan: ModulePlan;
  runner: ProgramRunner;
  snapshotter: Snapshotter;
  random: Random;
  values: Values;
  programs: Programs;
  variations: Variations;
  /** Per mutant, the subject whose own code it lies in. */
  owners: (number | undefined)[];
  isCautious?: boolean;
}

export function withSession<T>(
  driver: Driver,
  input: SearchInput,
  work: (session: SearchSession) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  // What the source loads with `require()` must not keep its state from one job to the next.
  return withCommonJs({}, () => inSession(driver, input, work));
}

async function inSession<T>(
  driver: Driver,
  input: SearchInput,
  work: (session: SearchSession) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  driver.forget([input.testFile]);
  const { loadFailure } = await Suite.collect(driver, input.testFile);
  if (loadFailure) return { loadFailure };
  const ambient = new Ambient(input.facts.vocabulary);
  const executor = new Executor(ambient, input.facts.mockTargets, createRequire(input.facts.path));
  try {
    const imported = importedFiles(input.facts);
    const loader = new ModuleLoader(driver, ambient, input.facts.path, imported);
    const moduleSet = await loader.open(input.entries);
    if (moduleSet.failure) return { loadFailure: moduleSet.failure };
    const facts = withReflectedSubjects(withLoadedValues(input.facts, moduleSet), moduleSet);
    const snapshotter = new Snapshotter(facts.hiddenMembers, `${setup.workspaceRoot}/`);
    const random = new Random(input.seed);
    const values = new Values(facts, random, new Scalars(random, withReflectedPatterns(facts.vocabulary)));
    const programs = new Programs(facts, values, random);
    const runner = new ProgramRunner({ loader, moduleSet, executor, ambient, snapshotter, fatal: input.fatal });
    const variations = new Variations(facts, values, programs, random);
    return await work({
      runnerParts: { ambient, executor, imported },
      facts,
      plan: input.plan,
      runner,
      snapshotter,
      random,
      values,
      programs,
      variations,
      owners: ownersOf(input.plan, facts),
      isCautious: input.isCautious,
    });
  } finally {
    executor.restore();
    ambient.restore();
    // A search with many loads leaves the heap large, and the next job would be blamed for running out of it.
    const { total_heap_size: size, heap_size_limit: limit } = getHeapStatistics();
    if (size > limit * RUN.maxHeapShare) retireWorker();
  }
}

export function ownersOf({ mutants, functions }: ModulePlan, { subjects }: FileFacts): SearchSession['owners'] {
  const ownerOf = (fn: number): number | undefined => {
    if (fn < 0) return undefined;
    const index = subjects.findIndex((subject) => subject.fn === fn);
    return index === -1 ? ownerOf(functions[fn]!.parent) : index;
  };
  const byFunction = functions.map(({ id }) => ownerOf(id));
  return mutants.map(({ fn }) => byFunction[fn]);
}

function importedFiles({ shapes, examples, subjects }: FileFacts): string[] {
  const filesIn = (expr: Expr): string[] => (expr.kind === 'import' ? [expr.of.from] : expr.items.flatMap(filesIn));
  const exprs = [
    ...subjects.flatMap(({ target }) => target ?? []),
    ...shapes.flatMap((shape) =>
      shape.kind === 'constant'
        ? [shape.value]
        : shape.kind === 'object'
          ? shape.producers.map(({ callee }) => callee)
          : [],
    ),
    ...examples.flatMap(({ program, documented }) => [...rootsOf(program), ...(documented ? [documented.value] : [])]),
  ];
  return [...new Set(exprs.flatMap(filesIn))].sort();
}
