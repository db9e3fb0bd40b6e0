import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { ts } from 'ts-morph';
import { runsInBrowser } from '../../host/engine/other-versions.ts';
import { globalSetupOf } from '../../host/engine/vitest-host.ts';
import { isEnvFile } from '../../shared/env-files.ts';
import { gistOf, messageOf, TestwrightError } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Baseline, CommonJsSources } from '../../shared/jobs/baseline.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { JobInput, JobName, JobOutput } from '../../shared/jobs/jobs.ts';
import type { KillOutput, MutantTrial } from '../../shared/jobs/kill.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { PROBE, PROBE_REGISTRY } from '../../shared/mutation-plan.ts';
import { relativePath, slash } from '../../shared/paths.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import { isRefusal } from '../../shared/refusals.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { hasHandWrittenTests } from '../emit/ownership.ts';
import type { JobOptions, Sandbox, WorkerProfile } from '../pool/sandbox.ts';
import { environmentOf } from '../pool/test-environment.ts';
import { WorkerCrash } from '../pool/worker-process.ts';
import type { TestFile } from '../project/discover.ts';
import type { Project } from '../project/project.ts';
import { privateValuesOf, withEnvFiles } from '../project/shell.ts';
import type { RunnerFault } from '../seams/test-runner.ts';
import { instrument } from './instrument/instrument.ts';
import { needsLoader } from './needs-loader.ts';
import { hasLastingCalls, mayShareState } from './shared-state.ts';
import { failuresIn, jobOf } from './trials.ts';

/** A test file to run. Its text may differ from the disk, as for the hand-written part of a file. */
export interface SuiteText extends TestFile {
  text: string;
}

/** What a test file's unmutated run showed. */
export interface Trace {
  baseline: Baseline;
  ignored: IgnoredTest[];
  /** The sources that it loads in a way that no mutant can be switched into. */
  unmutable: string[];
  /** Its project has a `globalSetup` that was not run or a browser that was not started, which may be why a test fails. */
  mayFailOnlyHere: boolean;
  /** What passes on plain code though it failed in the baseline: the file's loading, and tests by index. */
  passesUninstrumented?: { loading: boolean; tests: number[] };
}

export type MutantJob = 'kill' | 'findKillingTests';

/** Runs a test file under the project's own runner. */
type Verify = (suite: SuiteText, signal: AbortSignal) => Promise<RunnerFault[]>;

const NEVER = new AbortController().signal;

/** Runs a test file in the sandbox, with or without mutants. */
export class SuiteRunner {
  readonly #project: Project;
  readonly #sandbox: Sandbox;
  readonly #verify: Verify;
  /** The sources that some test has loaded with `require()`. */
  readonly #required = new Map<string, { text: string; code: string | undefined }>();
  /** The failures that a fresh worker has shown, which many files may share. */
  readonly #believed = new Set<string>();
  /** The tests that a fresh worker has found unstable too. */
  readonly #unstable = new WeakMap<Baseline, number[]>();

  constructor(project: Project, sandbox: Sandbox, verify: Verify) {
    this.#verify = verify;
    this.#project = project;
    this.#sandbox = sandbox;
  }

  async trace(suite: SuiteText, signal?: AbortSignal): Promise<Trace> {
    const baseline = await this.#baselineOf(suite, signal).catch(failedBaseline);
    return {
      baseline,
      ignored: this.#ignoredIn(suite, baseline),
      unmutable: this.#unmutableIn(baseline),
      mayFailOnlyHere: this.#lacksGlobalSetup(suite) || lacksBrowser(suite),
    };
  }

  /** Checks a trace's failures in a second run without probes, which change a function's text, its speed and its stack. */
  async confirm(suite: SuiteText, { baseline }: Trace, signal?: AbortSignal): Promise<Partial<Trace>> {
    // Only the probes stop an endless loop quickly, and a generated test was short when it was written.
    if (failuresIn(baseline).some(({ kind }) => kind === 'timeout') && isAllGenerated(suite)) return {};
    if (lacksBrowser(suite)) return {};
    const plain = await this.#runUninstrumented(suite, baseline.inputs.files, signal, baseline.envFiles);
    const passesThere = await this.#passesUnderRunner(suite, plain, signal);
    const isOurs = (failure: Failure | undefined, titles?: string[]): boolean =>
      !failure || needsLoader(failure.message) || passesThere(titles);
    const tests = plain.tests.filter(({ failure, titles }) => isOurs(failure, titles)).map(({ index }) => index);
    return {
      ignored: this.#ignoredIn(suite, baseline, plain, isOurs),
      passesUninstrumented: { loading: isOurs(plain.loadFailure), tests },
    };
  }

  /** Where workers run another Vitest than the project's, or stand in for its runner, that runner has the last word. */
  async #passesUnderRunner(suite: SuiteText, plain: Baseline, signal = NEVER): Promise<(titles?: string[]) => boolean> {
    const { host, runner } = this.#project;
    const isSame = (host.isProjectsOwn && !runner.isStoodInFor) || runner.missingPackages?.length;
    if (isSame || isAllGenerated(suite) || failuresIn(plain).length === 0) return () => false;
    const failed = (await this.#verify(suite, signal))
      // An effect that was refused is no failure of the test that attempted it, or of the others.
      .filter(({ titles, message }) => !(titles ? isRefusal(message) : message.startsWith('it attempted')))
      .map(({ titles }) => titles?.join('\0'));
    // A failure that names no test of ours may be that of any.
    const known = plain.tests.map(({ titles }) => titles.join('\0'));
    const isTraced = failed.every((name) => name !== undefined && (plain.loadFailure || known.includes(name)));
    return (titles) => isTraced && !(titles && failed.includes(titles.join('\0')));
  }

  /** Whether a test file that only imports `source` loads, with no probes and no mocks. */
  async importsUninstrumented(source: string, test: TestFile, signal: AbortSignal): Promise<boolean> {
    const text = `import ${JSON.stringify(`./${relativePath(dirname(test.path), source)}`)};\n`;
    const loaded = await this.#project.graph.closureOf([source]);
    return !(await this.#runUninstrumented({ ...test, text }, loaded, signal)).loadFailure;
  }

  /** Why not even an empty test file loads, which is the doing of the project's set-up files. */
  async setupFailureOf(test: TestFile, signal: AbortSignal): Promise<Failure | undefined> {
    if (test.project.config.setupFiles.length === 0) return undefined;
    return (await this.#runUninstrumented({ ...test, text: 'export {};\n' }, [], signal)).loadFailure;
  }

  /** An effect that the hooks of the project's set-up files attempt around every test, as in connecting to a database. */
  async setupEffectOf(test: TestFile, signal: AbortSignal): Promise<Failure | undefined> {
    const { isStoodInFor } = this.#project.runner;
    if (test.project.config.setupFiles.length <= Number(Boolean(isStoodInFor))) return undefined;
    const text = `${isStoodInFor ? '' : "import { test } from 'vitest';\n"}test('is empty', () => {});\n`;
    const input = { testFile: test.path, sharesState: false };
    const options = { overlay: new Map([[test.path, text]]), signal };
    const { tests } = await this.#run({ ...test, text }, 'baseline', input, options).catch(failedBaseline);
    return tests.map(({ failure }) => failure).find((failure) => failure?.kind === 'effect');
  }

  /** Runs `trials` as one job. If the job fails, it gives the reason. */
  async run<Name extends MutantJob>(
    suite: SuiteText,
    baseline: Baseline,
    job: Name,
    trials: MutantTrial[],
    signal: AbortSignal,
  ): Promise<JobOutput<Name> | string> {
    const input = { ...jobOf(baseline, suite.path, trials), commonJs: this.#commonJsOf(baseline.inputs.required) };
    const known = this.#unstable.get(baseline) ?? [];
    const unstableIn = (output: object): number[] => (output as Partial<KillOutput>).unstable ?? [];
    const isDoubtful = (output: object): boolean => unstableIn(output).some((test) => !known.includes(test));
    const options = { overlay: this.#overlayOf(suite), signal, isDoubtful };
    try {
      const output = await this.#run(suite, job, input as Omit<JobInput<Name>, 'fatal'>, options, baseline.envFiles);
      this.#unstable.set(baseline, [...new Set([...known, ...unstableIn(output)])]);
      return output;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TestwrightError) throw error;
      return `could not be run against mutants: ${gistOf(messageOf(error)).replace(/^Error: /, '')}`;
    }
  }

  /** An existing test may compare with a secret's real value, so it runs with those, and its failures are redacted. */
  async #run<Name extends JobName>(
    suite: SuiteText,
    job: Name,
    input: Omit<JobInput<Name>, 'fatal'>,
    options: JobOptions<JobOutput<Name>>,
    envFiles?: string[],
  ): Promise<JobOutput<Name>> {
    const hasRealValues = await this.#project.meetsStandIns(suite.path);
    const inherited = await this.#shellOf(suite);
    const shell = envFiles ? withEnvFiles(inherited, envFiles) : inherited;
    const output = await this.#sandbox.run({ ...profileOf(suite), hasRealValues, shell }, job, input, {
      ...options,
      isHandWritten: !isAllGenerated(suite),
    });
    const ofShell = shell ? privateValuesOf(shell, await this.#project.variablesReadBy([suite.path]), suite.text) : [];
    return hasRealValues || shell ? this.#project.secrets.redactFailuresIn(output, ofShell) : output;
  }

  /** Generated tests set whatever they read. */
  async #shellOf(suite: SuiteText): Promise<Map<string, string> | undefined> {
    const { shell } = this.#project;
    const isRead = (await this.#project.variablesReadBy([suite.path])).some((name) => shell.has(name));
    return isRead && !isAllGenerated(suite) ? shell : undefined;
  }

  /** `loaded` are files that it is known to load, beyond its static imports. */
  async #runUninstrumented(
    suite: SuiteText,
    loaded: string[],
    signal?: AbortSignal,
    envFiles?: string[],
  ): Promise<Baseline> {
    const overlay = this.#overlayOf(suite);
    // A source is served as it is once its text differs from the one that has mutants.
    for (const path of this.#sourcesAmong([...loaded, ...(await this.#closureOf(suite))]))
      overlay.set(path, `${this.#project.files.read(path)}\n`);
    const input = { testFile: suite.path, sharesState: false };
    return this.#run(suite, 'baseline', input, { overlay, signal }, envFiles).catch(failedBaseline);
  }

  #ignoredIn(
    suite: SuiteText,
    { loadFailure, tests }: Baseline,
    plain?: Baseline,
    isOurs?: (failure: Failure, titles?: string[]) => boolean,
  ): IgnoredTest[] {
    const file = this.#project.nameOf(suite.path);
    const explain = (failure: Failure, again: { failure?: Failure; titles?: string[] } | undefined): string => {
      if (failure.kind === 'effect' || !again) return this.#explain(suite, failure);
      const ours = `so the limit is Testwright's: ${gistOf(failure.message)}`;
      if (!again.failure) return `passes on plain code, but not with Testwright's instrumentation, ${ours}`;
      if (isOurs?.(again.failure, again.titles))
        return `needs more of ${this.#project.runner.title} than Testwright's workers offer, ${ours}`;
      return this.#explain(suite, failure.kind === 'error' ? again.failure : failure);
    };
    if (loadFailure) return [{ file, reason: explain(loadFailure, plain && { failure: plain.loadFailure }) }];
    return tests.flatMap(({ index, titles, failure }) => {
      const again = failure && plain?.tests.find((each) => each.index === index);
      return failure ? [{ file, name: titles.join(' > '), reason: explain(failure, again) }] : [];
    });
  }

  #closureOf({ path, project }: SuiteText): Promise<string[]> {
    return this.#project.graph.closureOf([path, ...project.config.setupFiles.map(slash)]);
  }

  #unmutableIn({ inputs }: Baseline): string[] {
    const served = this.#commonJsOf(inputs.required);
    return this.#sourcesAmong([...inputs.required, ...inputs.external]).filter((path) => !(path in served));
  }

  /** Only a run shows which sources are loaded by `require()`, so a second one may be needed to instrument them. */
  async #baselineOf(suite: SuiteText, signal?: AbortSignal): Promise<Baseline> {
    const closure = await this.#closureOf(suite);
    const sharesState = isAllGenerated(suite) ? undefined : this.#mayShareState(suite, closure);
    // A generated test that fails after an edit is the usual case, and a save must not wait for a new worker.
    const isDoubtful = (each: Baseline): boolean =>
      sharesState !== undefined && failuresIn(each).some(({ message }) => !this.#believed.has(message));
    const attempt = async (commonJs: CommonJsSources, envFiles?: string[]): Promise<Baseline> => {
      const options = { overlay: this.#overlayOf(suite), signal, isDoubtful };
      const input = { testFile: suite.path, sharesState, commonJs };
      return { ...(await this.#run(suite, 'baseline', input, options, envFiles)), envFiles };
    };
    const expected = this.#commonJsOf(closure.filter((path) => this.#required.has(path)));
    let baseline = await attempt(expected);
    const hidden = baseline.inputs.files.filter((path) => isEnvFile(path) && existsSync(path));
    if (sharesState !== undefined && hidden.length > 0 && failuresIn(baseline).length > 0) {
      const given = await attempt(expected, hidden);
      // A package that read them earlier in that worker does not read them again.
      const files = [...new Set([...given.inputs.files, ...hidden])];
      baseline = { ...given, inputs: { ...given.inputs, files } };
    }
    if (sharesState !== undefined) for (const { message } of failuresIn(baseline)) this.#believed.add(message);
    const needed = this.#commonJsOf(baseline.inputs.required);
    return Object.keys(needed).every((path) => path in expected) ? baseline : attempt(needed, baseline.envFiles);
  }

  #mayShareState({ path, text }: SuiteText, closure: string[]): boolean {
    const sources = new Set(this.#sourcesAmong(closure));
    const helpers = closure.filter((each) => each !== path && !sources.has(each));
    return (
      helpers.some((each) => hasLastingCalls(this.#project.files.read(each) ?? '')) || mayShareState(parse(path, text))
    );
  }

  #commonJsOf(paths: string[]): CommonJsSources {
    const sources: CommonJsSources = {};
    for (const path of this.#sourcesAmong(paths)) {
      const text = this.#project.files.read(path) ?? '';
      if (this.#required.get(path)?.text !== text) this.#required.set(path, { text, code: asCommonJs(path, text) });
      const { code } = this.#required.get(path)!;
      if (code !== undefined) sources[path] = code;
    }
    return sources;
  }

  #sourcesAmong(paths: string[]): string[] {
    const wanted = new Set(paths);
    return wanted.size === 0 ? [] : this.#project.inventory.sources.filter((path) => wanted.has(path));
  }

  /** Empty if the text is the one on disk, so that Vite can serve it from its cache. */
  #overlayOf({ path, text }: SuiteText): Map<string, string> {
    return new Map(text === this.#project.files.read(path) ? [] : [[path, text]]);
  }

  #lacksGlobalSetup({ project }: SuiteText): boolean {
    return !this.#project.settings.globalSetup && globalSetupOf(this.#project.host, project).length > 0;
  }

  #explain(suite: SuiteText, { kind, message }: Failure): string {
    if (kind !== 'effect' && lacksBrowser(suite))
      return 'may need the real browser of its project, and Testwright tries mutants only in Node';
    const reason = `${kind === 'effect' ? 'cannot run confined' : 'fails'}: ${gistOf(message)}`;
    return kind !== 'effect' && this.#lacksGlobalSetup(suite)
      ? `${reason} (it may need the project's globalSetup, which runs only with the "globalSetup" setting)`
      : reason;
  }
}

function isAllGenerated({ path, text }: SuiteText): boolean {
  return isGeneratedFile(text) && !hasHandWrittenTests(path, text);
}

/** Generated tests have passed in Node too. */
function lacksBrowser(suite: SuiteText): boolean {
  return runsInBrowser(suite.project) && !isAllGenerated(suite);
}

function profileOf(suite: SuiteText): WorkerProfile {
  return { project: suite.project, environment: environmentOf(suite, suite.text) };
}

/** A source's instrumented text as Node's own loader takes it, if the source is plain CommonJS. */
function asCommonJs(path: string, text: string): string | undefined {
  const file = parse(path, text);
  if (!/\.c?js$/.test(path) || ts.isExternalModule(file)) return undefined;
  const { code, plan } = instrument(file);
  const probe = `${PROBE_REGISTRY}(${JSON.stringify(path)},${plan.mutants.length},${plan.branches.length})`;
  // In a function of its own, so that a leading 'use strict' still counts.
  const names = 'exports,require,module,__filename,__dirname';
  return `const ${PROBE}=${probe};return function(${names}){${code.replace(/^\uFEFF?#!.*/, '')}\n}.call(this,${names})`;
}

function failedBaseline(error: unknown): Baseline {
  if (!(error instanceof FileProblem)) throw error;
  return {
    loadFailure: { kind: error instanceof WorkerCrash ? 'timeout' : 'error', message: error.message },
    loadFuel: 0,
    loadReach: {},
    hookReach: {},
    executed: {},
    tests: [],
    testCount: 0,
    changesModuleState: false,
    sharing: 'nothing',
    inputs: { files: [], required: [], external: [] },
  };
}
