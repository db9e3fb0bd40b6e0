import { createRequire } from 'node:module';
import type { FileFacts } from '../analyse/facts.ts';
import type { ModulePlan } from '../mutate/plan.ts';
import type { Activity } from '../sandbox/protocol.ts';
import { withCommonJs } from '../sandbox/worker/commonjs.ts';
import type { Driver } from '../sandbox/worker/driver.ts';
import { Suite, type Failure } from '../sandbox/worker/suite.ts';
import { Programs } from './inputs/programs.ts';
import { Scalars } from './inputs/scalars.ts';
import { Values } from './inputs/values.ts';
import { Variations } from './inputs/vary.ts';
import { rootsOf, type Expr, type Program } from './program.ts';
import { Random } from './random.ts';
import { Ambient } from './run/ambient.ts';
import { Executor } from './run/execute.ts';
import { Lab } from './run/lab.ts';
import { withReflectedPatterns, withReflectedSubjects } from './run/reflect.ts';
import { Camera } from './run/snapshot.ts';
import { Worlds } from './run/worlds.ts';

export interface SessionInput {
  facts: FileFacts;
  plan: ModulePlan;
  /** Where the skeleton's mocks are served, as a test file with no tests. */
  testFile: string;
  /** Modules to load first, should the file not load by itself. */
  entries: string[];
  /** The mutants to aim at. */
  wanted: number[];
  seed: number;
  /** Earlier tests were ill-typed, so keep clear of what often makes one so. */
  isCautious?: boolean;
  fatal: Activity[];
}

/** The loaded file, and the tools that both phases of the search work with. */
export interface Session {
  /** What further labs need, to share this one's clock, mocks and imports. */
  rig: { ambient: Ambient; executor: Executor; imported: string[] };
  facts: FileFacts;
  plan: ModulePlan;
  lab: Lab;
  camera: Camera;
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
  input: SessionInput,
  work: (session: Session) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  // What the source loads with `require()` must not keep its state from one job to the next.
  return withCommonJs({}, () => inSession(driver, input, work));
}

async function inSession<T>(
  driver: Driver,
  input: SessionInput,
  work: (session: Session) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  driver.forget([input.testFile]);
  const { loadFailure } = await Suite.collect(driver, input.testFile);
  if (loadFailure) return { loadFailure };
  const ambient = new Ambient(input.facts.vocabulary.env);
  const executor = new Executor(ambient, input.facts.edges, createRequire(input.facts.path));
  try {
    const imported = importedFiles(input.facts);
    const worlds = new Worlds(driver, ambient, input.facts.path, imported);
    const home = await worlds.open(input.entries);
    if (home.failure) return { loadFailure: home.failure };
    const facts = withReflectedSubjects(input.facts, home);
    const camera = new Camera(facts.hiddenMembers);
    const random = new Random(input.seed);
    const values = new Values(facts, random, new Scalars(random, withReflectedPatterns(facts.vocabulary)));
    const programs = new Programs(facts, values, random);
    const lab = new Lab({ worlds, home, executor, ambient, camera, fatal: input.fatal });
    const variations = new Variations(facts, values, programs, random);
    return await work({
      rig: { ambient, executor, imported },
      facts,
      plan: input.plan,
      lab,
      camera,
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
  }
}

/** The program calls the very function that the mutant lies in. */
export function callsOwner({ owners, facts }: Session, { steps }: Program, mutant: number): boolean {
  const owner = owners[mutant];
  return (
    owner === undefined ||
    steps.some(({ subject }) => subject !== undefined && facts.subjects[subject]!.fn === facts.subjects[owner]!.fn)
  );
}

export function ownersOf({ mutants, functions }: ModulePlan, { subjects }: FileFacts): Session['owners'] {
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
