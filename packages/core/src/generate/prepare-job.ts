import { posix } from 'node:path';
import type { Workshop } from '../engine/workshop.ts';
import type { Job } from '../gate/author.ts';
import { Gate } from '../gate/gate.ts';
import { typeFaultsOf } from '../gate/types.ts';
import type { TestFile } from '../project/discover.ts';
import { dialectFor } from '../runners/choose-dialect.ts';
import { vitestDialect } from '../runners/dialect.ts';
import type { Venue } from '../sandbox/sandbox.ts';
import { domFor, environmentOf } from '../skeleton/environment.ts';
import { Skeleton } from '../skeleton/skeleton.ts';
import { styleOf } from '../skeleton/style.ts';
import type { Assessment } from './assess.ts';

const MAX_ENTRIES = 3;

export function venueFor({ sources }: Workshop, source: string, test: TestFile, existing: string | undefined): Venue {
  const dom = existing === undefined ? domFor(sources.parsed(source), test.project) : undefined;
  return {
    project: test.project,
    environment: dom ? { name: dom, options: null } : environmentOf(test.project, existing ?? ''),
  };
}

/** Sets up the skeleton and the gate for one source file. */
export async function prepareJob(
  workshop: Workshop,
  test: TestFile,
  existing: string | undefined,
  assessment: Assessment,
  signal: AbortSignal,
): Promise<Job> {
  const { project, compiler, sandbox, secrets } = workshop;
  const { facts, functions, plan, alive, loadEffects } = assessment;
  const source = facts.path;
  const tsconfig = project.tsconfigs.ownerOfTest(test.path, source)?.path;
  const textsOf = (paths: string[]): string[] => paths.map((path) => project.files.read(path) ?? '');
  const siblings = project.inventory.tests.filter((each) => each.project === test.project).map(({ path }) => path);
  const { runner } = project.host;
  const style = styleOf(
    textsOf(siblings),
    textsOf([source, ...project.inventory.sources]),
    !runner && test.project.config.globals,
    compiler.optionsOf(tsconfig),
  );
  if (runner?.name === 'node' && !runner.hasLoader) style.extension = 'ts';
  const venue = venueFor(workshop, source, test, existing);
  const skeleton = new Skeleton({
    source,
    testFile: test.path,
    existing,
    venue,
    style,
    dialect: runner
      ? dialectFor(runner, test.path, workshop.sources.parsed(source), textsOf(siblings), existing)
      : vitestDialect(style.usesGlobals),
    edges: facts.edges,
    alwaysMocks: loadEffects.length > 0,
  });
  const gate = new Gate({
    skeleton,
    sandbox,
    secrets,
    signal,
    faultsUnderRunner:
      runner &&
      (async (text) => (await import('../runners/prove.ts')).faultsUnder(runner, workshop, test, text, signal)),
    typeFaultsOf: (text) =>
      typeFaultsOf(compiler, tsconfig, test.path, text, style.usesGlobals ? 'vitest/globals' : undefined),
  });

  // Only a module that the source itself loads can be part of a cycle with it, or else the package's index.
  const closure = await project.graph.closureOf([source]);
  const indexes = project.inventory.sources
    .filter((path) => posix.parse(path).name === 'index' && source.startsWith(`${posix.dirname(path)}/`))
    .reverse();
  const cyclic = (await project.importersOf(source)).filter((path) => closure.includes(path));
  const entries =
    cyclic.length > 0
      ? [...new Set([...indexes, ...cyclic])].filter((path) => path !== source).slice(0, MAX_ENTRIES)
      : [];
  return {
    name: project.nameOf(source),
    throughCallers: assessment.throughCallers,
    facts,
    functions,
    plan,
    alive,
    earlier: [],
    entries,
    loadEffects,
    assessment,
    skeleton,
    gate,
    sandbox,
    settings: project.settings,
    signal,
  };
}
