import { runGlobalSetup } from '../host/engine/vitest-host.ts';
import { gistOf } from '../shared/errors.ts';
import { FileProblem } from '../shared/file-problem.ts';
import type { Failure } from '../shared/jobs/failure.ts';
import type { ModulePlan } from '../shared/mutation-plan.ts';
import { isTooDeep } from '../shared/syntax/depth.ts';
import { syntaxErrorOf } from '../shared/syntax/nodes.ts';
import { Analyser, type Analysis } from './analysis/analyser.ts';
import type { Observations } from './boundary/observations.ts';
import { Compiler } from './analysis/compiler.ts';
import { handWrittenPartOf } from './emit/ownership.ts';
import { typeFaultsOf, type TypeFault } from './gate/types.ts';
import { ExistingTests } from './mutation/existing-tests.ts';
import { Sources } from './mutation/instrument/sources.ts';
import type { SuiteCache } from './mutation/suite-cache.ts';
import { SuiteRunner, type SuiteText } from './mutation/suite-runner.ts';
import { isNamedAfter } from './mutation/trials.ts';
import { Sandbox } from './pool/sandbox.ts';
import type { TestFile } from './project/discover.ts';
import { helperFilesOf, supportFileOf } from './project/helper-files.ts';
import type { Changes, Project } from './project/project.ts';
import type { MaskedFiles } from './project/masked-files.ts';
import type { Secrets } from './project/secrets.ts';
import { loadAdapters, type FrameworkAdapter } from './seams/framework.ts';
import type { RunnerFault } from './seams/test-runner.ts';

/** Far beyond any hand-written module. */
export const MAX_SOURCE_BYTES = 2_000_000;
export const MAX_MUTANTS = 20_000;

/** One project's compiler, instrumented sources and workers. These are slow to start, so it loads only if there is work. */
export class Toolchain {
  readonly project: Project;
  readonly frameworks: FrameworkAdapter[];
  readonly masked: MaskedFiles;
  readonly sources: Sources;
  readonly compiler: Compiler;
  readonly secrets: Secrets;
  readonly sandbox: Sandbox;
  readonly suiteRunner: SuiteRunner;
  readonly existingTests: ExistingTests;
  /** Authors have run once, so each stage's code is loaded and its caches are filled. */
  isWarm = false;
  #analyser: Analyser | undefined;
  #hasSetUpEffect = false;
  readonly #setUps = new Map<TestFile['project'], Promise<Failure | undefined>>();

  static async open(project: Project, suites: SuiteCache): Promise<Toolchain> {
    if (project.settings.globalSetup) await runGlobalSetup(project.host);
    return new Toolchain(project, suites, await loadAdapters(project.frameworks), await project.maskedFiles());
  }

  private constructor(project: Project, suites: SuiteCache, frameworks: FrameworkAdapter[], masked: MaskedFiles) {
    const { host, files, settings } = project;
    this.project = project;
    this.frameworks = frameworks;
    this.masked = masked;
    this.sources = new Sources(files, masked);
    this.sources.paths = project.inventory.sources;
    this.compiler = new Compiler(host.root, masked);
    this.secrets = project.secrets;
    this.sandbox = new Sandbox(host, this.sources, settings, this.secrets, project.runner);
    this.sandbox.ignored = project.ignored;
    this.suiteRunner = new SuiteRunner(project, this.sandbox, (suite, signal) =>
      this.verify(suite, suite.text, signal),
    );
    this.existingTests = new ExistingTests(project, suites);
  }

  noteChanges({ files, isStructural }: Changes): void {
    this.sources.paths = this.project.inventory.sources;
    this.sandbox.ignored = this.project.ignored;
    this.sandbox.invalidate(files);
    // The edit may be the fix. A set-up that was harmless is not asked again, since the gate sees any new effect.
    if (this.#hasSetUpEffect && files.length > 0) this.#setUps.clear();
    if (isStructural) this.compiler.forgetResolutions();
    if (isStructural || files.length > 0) this.#analyser = undefined;
  }

  /** Refuses a file whose every test would fail in the project's own hooks, before a search is spent on it. */
  async requireHermeticSetUp(test: TestFile, signal: AbortSignal): Promise<void> {
    if (!this.#setUps.has(test.project)) this.#setUps.set(test.project, this.suiteRunner.setupEffectOf(test, signal));
    const effect = await this.#setUps.get(test.project)!.catch(() => void this.#setUps.delete(test.project));
    if (!effect) return;
    this.#hasSetUpEffect = true;
    throw new FileProblem(
      'IMPORT_FAILED',
      `The project's set-up files reach outside around every test, so none can be hermetic: ${gistOf(effect.message)}`,
      'Move those hooks into the tests that need them, or give those tests a config of their own.',
    );
  }

  /** The mutants of a source file. Refuses one that does not parse or is past the limits. */
  planOf(source: string): ModulePlan {
    const tooLarge = (what: string): FileProblem =>
      new FileProblem(
        'TOO_LARGE',
        `It has more than ${what}.`,
        'Split it, or exclude it if it is generated or bundled.',
      );
    if ((this.project.files.read(source)?.length ?? 0) > MAX_SOURCE_BYTES) throw tooLarge('2 MB of text');
    if (isTooDeep(this.sources.parsed(source))) throw tooLarge('1,000 levels of nesting');
    const syntaxError = syntaxErrorOf(this.sources.parsed(source));
    if (syntaxError) throw new FileProblem('SYNTAX_ERROR', `It does not parse: ${syntaxError}`, 'Fix the syntax.');
    const { plan } = this.sources.instrumented(source);
    if (plan.mutants.length > MAX_MUTANTS) throw tooLarge('20,000 mutants');
    return plan;
  }

  async handWrittenSuitesOf(source: string): Promise<SuiteText[]> {
    const tests = await this.project.handWrittenTestsOf(source);
    // A file's own tests kill most of its mutants, which then need no other suite.
    tests.sort((a, b) => Number(isNamedAfter(b.path, source)) - Number(isNamedAfter(a.path, source)));
    return tests.map((test) => ({ ...test, text: handWrittenPartOf(test.path, this.project.files.read(test.path)!) }));
  }

  async analyse(source: string, observations?: Observations): Promise<Analysis> {
    const { project } = this;
    const [imports, closure, importers, suites] = await Promise.all([
      project.graph.importsOf(source),
      project.graph.closureOf([source]),
      project.importersOf(source),
      this.handWrittenSuitesOf(source),
    ]);
    const helpers = this.#analyser ? [] : await helperFilesOf(project);
    this.#analyser ??= new Analyser(
      this.compiler,
      project.tsconfigs,
      this.sources,
      project.files,
      this.frameworks,
      helpers,
    );
    const callers = [...suites, ...importers.map((path) => ({ path, text: project.files.read(path)! }))].map(
      ({ path, text }) => ({ path, text: this.masked.mask(path, text) }),
    );
    const conditions = project.testPaths.of(source)?.project.vite.environments.client?.config.resolve.conditions;
    const analysis = this.#analyser.analyse(
      source,
      { imports, closure: closure.slice(1), support: supportFileOf(project, source), callers, conditions },
      observations,
      project.runner.moduleMocking,
    );
    const { vocabulary } = analysis.facts;
    vocabulary.strings = vocabulary.strings.filter((text) => !this.secrets.isStandIn(text));
    return analysis;
  }

  /** The type errors of a test file of `source`, were it to hold `text`. */
  typeFaultsOf(source: string, { path, project }: TestFile, text: string): TypeFault[] {
    const tsconfig = this.project.tsconfigs.ownerOfTest(path, source)?.path;
    return typeFaultsOf(
      this.compiler,
      tsconfig,
      path,
      text,
      project.config.globals ? 'vitest/globals' : undefined,
      project.config.setupFiles.filter((each) => this.project.tsconfigs.lists(each)),
    );
  }

  /** What fails when the project's own runner runs a test file with this text. */
  verify({ path, project: owner }: TestFile, text: string, signal: AbortSignal): Promise<RunnerFault[]> {
    const { runner, host, settings, secrets, files, tsconfigs } = this.project;
    return runner.verify({
      testFile: path,
      text,
      project: owner,
      host,
      settings,
      secrets,
      state: this.project.inventory,
      read: (each) => files.read(each),
      compilerOptionsOf: (each) => this.compiler.optionsOf(tsconfigs.ownerOf(each)?.path),
      signal,
    });
  }

  close(): void {
    this.sandbox.close();
  }
}
