import { FileProblem } from '../generate/problem.ts';
import type { TestFile } from '../project/discover.ts';
import type { Project } from '../project/project.ts';
import { globalSetupOf } from '../project/vitest-host.ts';
import type { IgnoredTest } from '../report.ts';
import type { Sandbox, Venue } from '../sandbox/sandbox.ts';
import { WorkerCrash } from '../sandbox/worker-process.ts';
import type { Baseline, TestBaseline } from '../sandbox/worker/baseline.ts';
import type { Kill } from '../sandbox/worker/mutant-runner.ts';
import type { Failure } from '../sandbox/worker/suite.ts';
import { environmentOf } from '../skeleton/environment.ts';
import { planTrials } from './trials.ts';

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
  /** The mutants that some passing test could have noticed. */
  covered: Set<number>;
  passing: TestBaseline[];
  /** The tests that fail for a reason of their own, not because they ran confined. */
  failing: TestBaseline[];
  ignored: IgnoredTest[];
  loadFailure?: Failure;
}

/** Runs the tests that a project already has against mutants. Each file's unmutated run is made once and shared. */
export class ExistingTests {
  readonly #project: Project;
  readonly #sandbox: Sandbox;
  readonly #baselines = new Map<string, { key: string; baseline: Promise<Baseline> }>();

  constructor(project: Project, sandbox: Sandbox) {
    this.#project = project;
    this.#sandbox = sandbox;
  }

  /** Tries each mutant on `suites`, in order, until one kills it. */
  async protectionOf(source: string, suites: SuiteText[], mutants: number[], signal: AbortSignal): Promise<Protection> {
    const protection: Protection = { kills: new Map(), covered: new Set(), passing: [], failing: [], ignored: [] };
    for (const suite of suites) {
      const file = this.#project.nameOf(suite.path);
      const baseline = await this.baselineOf(suite);
      if (baseline.loadFailure) {
        protection.loadFailure = baseline.loadFailure;
        protection.ignored.push({ file, reason: this.#explain(suite, baseline.loadFailure) });
        continue;
      }
      for (const test of baseline.tests) {
        if (!test.failure) protection.passing.push(test);
        else
          protection.ignored.push({ file, name: test.titles.join(' > '), reason: this.#explain(suite, test.failure) });
        if (test.failure && test.failure.kind !== 'effect' && !this.#lacksGlobalSetup(suite))
          protection.failing.push(test);
      }
      const input = planTrials(
        baseline,
        suite.path,
        source,
        mutants.filter((mutant) => !protection.kills.has(mutant)),
      );
      if (input.trials.length === 0) continue;
      for (const { mutant } of input.trials) protection.covered.add(mutant);
      const { kills } = await this.#sandbox.run(venueOf(suite), 'kill', input, { overlay: overlayOf(suite), signal });
      for (const { mutant, how, test } of kills) {
        protection.kills.set(mutant, {
          how,
          by: [file, ...(baseline.tests.find(({ index }) => index === test)?.titles ?? [])].join(' > '),
        });
      }
    }
    return protection;
  }

  async baselineOf(suite: SuiteText): Promise<Baseline> {
    const key = (await this.#project.fingerprintOf([suite.path])) + suite.text;
    const slot = `${suite.path} ${suite.text === this.#project.files.read(suite.path)}`;
    if (this.#baselines.get(slot)?.key !== key) {
      const baseline = this.#sandbox
        .run(venueOf(suite), 'baseline', { testFile: suite.path }, { overlay: overlayOf(suite) })
        .catch((error: unknown): Baseline => {
          if (!(error instanceof FileProblem)) throw error;
          const loadFailure: Failure = {
            kind: error instanceof WorkerCrash ? 'timeout' : 'error',
            message: error.message,
          };
          return { loadFailure, loadFuel: 0, loadReach: {}, hookReach: {}, tests: [], changesModuleState: false };
        });
      this.#baselines.set(slot, { key, baseline });
    }
    return this.#baselines.get(slot)!.baseline;
  }

  #lacksGlobalSetup({ project }: SuiteText): boolean {
    return !this.#project.settings.globalSetup && globalSetupOf(this.#project.host, project).length > 0;
  }

  #explain(suite: SuiteText, { kind, message }: Failure): string {
    const reason = `${kind === 'effect' ? 'cannot run confined' : 'fails'}: ${message.split('\n')[0]}`;
    return kind !== 'effect' && this.#lacksGlobalSetup(suite)
      ? `${reason} (it may need the project's globalSetup, which runs only with the "globalSetup" setting)`
      : reason;
  }
}

export function venueOf({ project, text }: SuiteText): Venue {
  return { project, environment: environmentOf(project, text) };
}

function overlayOf({ path, text }: SuiteText): Map<string, string> {
  return new Map([[path, text]]);
}
