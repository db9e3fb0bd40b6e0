import { stripVTControlCharacters } from 'node:util';
import { takesElements } from '../analysis/platform.ts';
import { withTypedLookup } from '../emit/builtin-lookup.ts';
import { needsDom } from '../emit/environment.ts';
import type { Dialect } from '../emit/dialect.ts';
import { Skeleton } from '../emit/skeleton.ts';
import { styleOf } from '../emit/style.ts';
import { Gate, type FileFault } from '../gate/gate.ts';
import { typeFaultsOf } from '../gate/types.ts';
import type { Assessment } from '../mutation/assess.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { environmentOf } from '../pool/test-environment.ts';
import type { TestFile } from '../project/discover.ts';
import { usesDomOnImport } from '../project/dom-on-import.ts';
import { supportFileOf } from '../project/helper-files.ts';
import { withProjectValues } from '../seeds/learn.ts';
import type { Toolchain } from '../toolchain.ts';
import type { FileJob } from './author.ts';
import { entriesFor } from './cycle-entries.ts';

const MAX_FAULT_LINES = 4;

export async function profileFor(
  { project, sources, frameworks }: Toolchain,
  source: string,
  test: TestFile,
  existing: string | undefined,
): Promise<WorkerProfile> {
  // A new test file asks for a DOM if its source, or a module that this loads, needs one that the project does not give by default.
  const lacksDom =
    existing === undefined &&
    environmentOf(test, '').name === 'node' &&
    (needsDom(sources.parsed(source), frameworks) ||
      takesElements(sources.parsed(source)) ||
      (await project.loadedBy([source])).some(({ path, text }) => usesDomOnImport(path, text)));
  const dom = lacksDom ? project.runner.domFor(source) : undefined;
  return {
    project: test.project,
    environment: dom ? { name: dom, options: null } : environmentOf(test, existing ?? ''),
  };
}

function siblingTextsOf({ project }: Toolchain, test: TestFile): string[] {
  return project.inventory.tests
    .filter((each) => each.project === test.project)
    .map(({ path }) => project.files.read(path) ?? '');
}

/** How the project's runner words this test file. */
export function dialectOf(
  toolchain: Toolchain,
  test: TestFile,
  source: string,
  existing: string | undefined,
): Promise<Dialect> {
  const { project, compiler, sources } = toolchain;
  return project.runner.dialectFor({
    testFile: test.path,
    project: test.project,
    source: sources.parsed(source),
    compilerOptions: compiler.optionsOf(project.tsconfigs.ownerOfTest(test.path, source)?.path),
    loadedBy: (paths) => project.loadedBy(paths),
    tests: siblingTextsOf(toolchain, test),
    existing,
  });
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
  const sources = [source, ...project.inventory.sources].map((path) => project.files.read(path) ?? '');
  const style = styleOf(siblingTextsOf(toolchain, test), sources, compiler.optionsOf(tsconfig));
  if (project.runner.needsRealExtensions) style.extension = 'ts';
  const dialect = withTypedLookup(
    await dialectOf(toolchain, test, source, existing),
    test.path,
    (code) => typeFaultsOf(compiler, tsconfig, test.path, code).length === 0,
  );
  const profile = await profileFor(toolchain, source, test, existing);
  const skeleton = new Skeleton({
    source,
    sourceText: sources[0],
    testFile: test.path,
    existing,
    profile,
    style,
    dialect,
    support: supportFileOf(project, source),
    mockTargets: facts.mockTargets,
    beforeImports: facts.beforeImports,
    alwaysMocks: assessment.isMockedAtLoad,
  });
  const setUpFiles = test.project.config.setupFiles.filter((path) => project.tsconfigs.lists(path));
  const gate = new Gate({
    skeleton,
    sandbox,
    secrets,
    signal,
    faultsUnderRunner: (text) => faultsUnderRunner(toolchain, test, text, signal),
    typeFaultsOf: (text) => typeFaultsOf(compiler, tsconfig, test.path, text, dialect.globalTypes, setUpFiles),
  });

  return {
    name: project.nameOf(source),
    throughCallers: assessment.throughCallers,
    withProjectValues: (known) => withProjectValues(toolchain, known, signal),
    facts,
    functions,
    plan,
    alive,
    earlier: [],
    entries: await entriesFor(project, source),
    loadEffects,
    assessment,
    skeleton,
    gate,
    sandbox,
    runner: project.runner,
    settings: project.settings,
    signal,
  };
}

/** What fails when the project's own runner runs a test file with this text. */
export async function faultsUnderRunner(
  toolchain: Toolchain,
  test: TestFile,
  text: string,
  signal: AbortSignal,
): Promise<FileFault[]> {
  const { runner } = toolchain.project;
  const faults = await toolchain.verify(test, text, signal);
  return faults.map(({ titles, message }) => {
    // The runner's process has the real values of secrets.
    const lines = toolchain.secrets
      .redact(stripVTControlCharacters(message))
      .trim()
      .split(/\s*\n\s*/);
    return {
      titles,
      isFromRunner: true,
      reason: `it fails under ${runner.title}: ${lines.slice(0, MAX_FAULT_LINES).join(' ')}`,
    };
  });
}
