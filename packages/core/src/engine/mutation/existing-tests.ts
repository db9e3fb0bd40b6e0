import { ts } from 'ts-morph';
import { globalSetupOf } from '../../host/engine/vitest-host.ts';
import { gistOf, messageOf, TestwrightError } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Baseline, CommonJsSources, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { JobInput, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Kill } from '../../shared/jobs/kill.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { PROBE, PROBE_REGISTRY } from '../../shared/mutation-plan.ts';
import { slash } from '../../shared/paths.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { environmentOf } from '../emit/environment.ts';
import type { Sandbox, WorkerProfile } from '../pool/sandbox.ts';
import { WorkerCrash } from '../pool/worker-process.ts';
import type { TestFile } from '../project/discover.ts';
import type { Project } from '../project/project.ts';
import { instrument } from './instrument/instrument.ts';
import { survey } from './instrument/survey.ts';
import { readersOf, type Readers } from './readers.ts';
import { hasLastingCalls, mayShareState } from './shared-state.ts';
import { jobOf, killerOf, passingOf, trialsOf, unstableTests } from './trials.ts';

/** A test file to judge, which may be only a part of what is on disk. */
export interface SuiteText extends TestFile {
  text: string;
}

export interface Verdict {
  how: Kill['how'];
  by: string;
}

/** What some test files do for one source file. */
export interface Protection {
  kills: Map<number, Verdict>;
  /** The mutants whose code some passing test ran. */
  covered: Set<number>;
  passing: TestBaseline[];
  /** The tests that fail for a reason of their own, not because they ran confined. */
  failing: TestBaseline[];
  ignored: IgnoredTest[];
  loadFailure?: Failure;
}

type MutantJob = 'kill' | 'findKillingTests';

/** Runs the tests that a project already has against mutants. Each file's unmutated run is made once and shared. */
export class ExistingTests {
  readonly #project: Project;
  readonly #sandbox: Sandbox;
  readonly #baselines = new Map<string, { key: string; baseline: Promise<Baseline> }>();
  /** The sources that some test has loaded with `require()`. */
  readonly #required = new Map<string, { text: string; code: string | undefined }>();

  constructor(project: Project, sandbox: Sandbox) {
    this.#project = project;
    this.#sandbox = sandbox;
  }

  /** Tries each mutant on `suites`, in order, until one kills it. */
  async protectionOf(source: string, suites: SuiteText[], mutants: number[], signal: AbortSignal): Promise<Protection> {
    const protection: Protection = { kills: new Map(), covered: new Set(), passing: [], failing: [], ignored: [] };
    let readers: Readers | undefined;
    for (const suite of suites) {
      const file = this.#project.nameOf(suite.path);
      const baseline = await this.baselineOf(suite);
      protection.ignored.push(...this.ignoredIn(suite, baseline));
      protection.loadFailure ??= baseline.loadFailure;
      const passing = passingOf(baseline);
      protection.passing.push(...passing);
      if (!this.#lacksGlobalSetup(suite))
        protection.failing.push(...baseline.tests.filter(({ failure }) => failure && failure.kind !== 'effect'));
      if (passing.length === 0) continue;
      if (this.unmutableIn(baseline).includes(source))
        protection.ignored.push({
          file,
          reason: `loads ${this.#project.nameOf(source)} around Vite, so it never sees a mutant`,
        });

      if (baseline.loadReach[source]?.mutants.length) readers ??= this.#readersOf(source);
      const alive = mutants.filter((mutant) => !protection.kills.has(mutant));
      const input = jobOf(baseline, suite.path, trialsOf(baseline, source, alive, { readers }));
      const output = input.trials.length > 0 ? await this.run(suite, baseline, 'kill', input, signal) : undefined;
      if (typeof output === 'string') {
        protection.ignored.push({ file, reason: output });
        continue;
      }
      for (const mutant of baseline.executed[source] ?? []) protection.covered.add(mutant);
      protection.ignored.push(...unstableTests(baseline, file, output?.unstable ?? []));
      for (const { mutant, how, test } of output?.kills ?? [])
        protection.kills.set(mutant, { how, by: killerOf(baseline, file, test) });
    }
    return protection;
  }

  async baselineOf(suite: SuiteText): Promise<Baseline> {
    const key = (await this.#project.fingerprintOf([suite.path])) + suite.text;
    const slot = `${suite.path} ${suite.text === this.#project.files.read(suite.path)}`;
    if (this.#baselines.get(slot)?.key !== key)
      this.#baselines.set(slot, { key, baseline: this.#trace(suite).catch(failedBaseline) });
    return this.#baselines.get(slot)!.baseline;
  }

  /** Runs a job on a suite. If the suite cannot be judged, it gives the reason. */
  async run<Name extends MutantJob>(
    suite: SuiteText,
    baseline: Baseline,
    job: Name,
    input: Omit<JobInput<Name>, 'fatal'>,
    signal: AbortSignal,
  ): Promise<JobOutput<Name> | string> {
    const commonJs = this.#commonJsOf(baseline.inputs.required);
    try {
      return await this.#sandbox.run(
        profileOf(suite),
        job,
        { ...input, commonJs },
        { overlay: this.#overlayOf(suite), signal },
      );
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TestwrightError) throw error;
      return `could not be run against mutants: ${gistOf(messageOf(error)).replace(/^Error: /, '')}`;
    }
  }

  ignoredIn(suite: SuiteText, { loadFailure, tests }: Baseline): IgnoredTest[] {
    const file = this.#project.nameOf(suite.path);
    if (loadFailure) return [{ file, reason: this.#explain(suite, loadFailure) }];
    return tests.flatMap(({ titles, failure }) =>
      failure ? [{ file, name: titles.join(' > '), reason: this.#explain(suite, failure) }] : [],
    );
  }

  /** The sources that a suite loads in a way that no mutant can be switched into. */
  unmutableIn({ inputs }: Baseline): string[] {
    const served = this.#commonJsOf(inputs.required);
    return this.#sourcesAmong([...inputs.required, ...inputs.external]).filter((path) => !(path in served));
  }

  async #trace(suite: SuiteText): Promise<Baseline> {
    const closure = await this.#project.graph.closureOf([suite.path, ...suite.project.config.setupFiles.map(slash)]);
    const sharesState = isGeneratedFile(suite.text) ? undefined : this.#mayShareState(suite, closure);
    const attempt = (commonJs: CommonJsSources): Promise<Baseline> =>
      this.#sandbox.run(
        profileOf(suite),
        'baseline',
        { testFile: suite.path, sharesState, commonJs },
        { overlay: this.#overlayOf(suite) },
      );
    const expected = this.#commonJsOf(closure.filter((path) => this.#required.has(path)));
    const baseline = await attempt(expected);
    const needed = this.#commonJsOf(baseline.inputs.required);
    return Object.keys(needed).every((path) => path in expected) ? baseline : attempt(needed);
  }

  #mayShareState({ path, text }: SuiteText, closure: string[]): boolean {
    const sources = new Set(this.#sourcesAmong(closure));
    const helpers = closure.filter((each) => each !== path && !sources.has(each));
    return (
      helpers.some((each) => hasLastingCalls(this.#project.files.read(each) ?? '')) || mayShareState(parse(path, text))
    );
  }

  #readersOf(source: string): Readers {
    const file = parse(source, this.#project.files.read(source) ?? '');
    return readersOf(file, survey(file).plan);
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

  /** With none, Vite serves the file from its own cache. */
  #overlayOf({ path, text }: SuiteText): Map<string, string> {
    return new Map(text === this.#project.files.read(path) ? [] : [[path, text]]);
  }

  #lacksGlobalSetup({ project }: SuiteText): boolean {
    return !this.#project.settings.globalSetup && globalSetupOf(this.#project.host, project).length > 0;
  }

  #explain(suite: SuiteText, { kind, message }: Failure): string {
    const reason = `${kind === 'effect' ? 'cannot run confined' : 'fails'}: ${gistOf(message)}`;
    return kind !== 'effect' && this.#lacksGlobalSetup(suite)
      ? `${reason} (it may need the project's globalSetup, which runs only with the "globalSetup" setting)`
      : reason;
  }
}

export function profileOf({ project, text }: SuiteText): WorkerProfile {
  return { project, environment: environmentOf(project, text) };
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
