import { posix } from 'node:path';
import { dialectFor } from '../../runners/engine/choose-dialect.ts';
import { vitestDialect } from '../emit/dialect.ts';
import { domFor, environmentOf } from '../emit/environment.ts';
import { Skeleton } from '../emit/skeleton.ts';
import { styleOf } from '../emit/style.ts';
import { Gate } from '../gate/gate.ts';
import { typeFaultsOf } from '../gate/types.ts';
import type { Assessment } from '../mutation/assess.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import type { TestFile } from '../project/discover.ts';
import type { Toolchain } from '../toolchain.ts';
import type { FileJob } from './author.ts';

const MAX_ENTRIES = 3;

export function profileFor(
  { sources }: Toolchain,
  source: string,
  test: TestFile,
  existing: string | undefined,
): WorkerProfile {
  const dom = existing === undefined ? domFor(sources.parsed(source), test.project) : undefined;
  return {
    project: test.project,
    environment: dom ? { name: dom, options: null } : environmentOf(test.project, existing ?? ''),
  };
}

/** Sets up the skeleton and the gate for one source file. */
export async function prepareJob(
  toolchain: Toolchain,
  test: TestFile,
  existing: string | undefined,
  assessment: Assessment,
  signal: AbortSignal,
): Promise<FileJob> {
  const { project, compiler, sandbox, secrets } = toolchain;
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
  const profile = profileFor(toolchain, source, test, existing);
  const skeleton = new Skeleton({
    source,
    testFile: test.path,
    existing,
    profile,
    style,
    dialect: runner
      ? dialectFor(runner, test.path, toolchain.sources.parsed(source), textsOf(siblings), existing)
      : vitestDialect(style.usesGlobals),
    mockTargets: facts.mockTargets,
    alwaysMocks: loadEffects.length > 0,
  });
  const gate = new Gate({
    skeleton,
    sandbox,
    secrets,
    signal,
    faultsUnderRunner:
      runner &&
      (async (text) =>
        (await import('../../runners/engine/prove.ts')).faultsUnder(runner, toolchain, test, text, signal)),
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
