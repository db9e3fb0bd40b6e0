import type { Baseline, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { JobOutput } from '../../shared/jobs/jobs.ts';
import type { Kill, MutantTrial } from '../../shared/jobs/kill.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import type { TrialResult, TrialSuite } from './scheduler.ts';
import type { MutantJob, SuiteRunner, SuiteText, Trace } from './suite-runner.ts';
import { unstableTests } from './trials.ts';

/** All that is known about a test file. It holds for as long as the fingerprint of the file's inputs does. */
export interface SuiteRecord<Notes> extends Trace {
  fingerprint: string;
  /** By source and mutant. */
  results: Record<string, Record<number, Kill | 'missed'>>;
  /** The tests that passed in the baseline, and failed later without a mutant. */
  unstable: number[];
  /** What a command has derived from the same inputs. */
  notes: Notes;
}

/** The tests that fail for a reason of their own: not for confinement, a missing `globalSetup` or browser, or the probes. */
export function failingOf({ baseline, mayFailOnlyHere, passesUninstrumented }: Trace): TestBaseline[] {
  return baseline.tests.filter(
    ({ index, failure }) =>
      failure && failure.kind !== 'effect' && !mayFailOnlyHere && !passesUninstrumented?.tests.includes(index),
  );
}

export interface SuiteOptions {
  name: string;
  runner(): Promise<SuiteRunner>;
  signal: AbortSignal;
  isReused: boolean;
}

/** A test file under mutation, with its results so far. */
export class SuiteResults<Notes = undefined> implements TrialSuite {
  readonly name: string;
  readonly text: SuiteText;
  readonly record: SuiteRecord<Notes>;
  /** The record came from disk, and nothing has had to run since. */
  isReused: boolean;
  /** Why the last job that failed did so. */
  jobFailure: string | undefined;
  readonly #options: SuiteOptions;
  /** Not part of the record, so that the next run tries these again. */
  readonly #unjudged = new Map<string, { reason: string }>();

  constructor(text: SuiteText, record: SuiteRecord<Notes>, options: SuiteOptions) {
    this.name = options.name;
    this.text = text;
    this.record = record;
    this.isReused = options.isReused;
    this.#options = options;
  }

  get baseline(): Baseline {
    return this.record.baseline;
  }

  get unstableTests(): IgnoredTest[] {
    return unstableTests(this.baseline, this.name, this.record.unstable);
  }

  resultOf({ source, mutant }: MutantTrial): TrialResult | undefined {
    return this.record.results[source]?.[mutant] ?? this.#unjudged.get(`${mutant} ${source}`);
  }

  async run(trials: MutantTrial[]): Promise<void> {
    const { record } = this;
    const output = await this.runJob('kill', trials);
    const leaveUnjudged = ({ source, mutant }: MutantTrial, reason: string): void =>
      void this.#unjudged.set(`${mutant} ${source}`, { reason: `${this.name} ${reason}` });
    if (typeof output === 'string') {
      this.jobFailure = output;
      return trials.forEach((trial) => leaveUnjudged(trial, output));
    }

    const kills = new Map(output.kills.map(({ trial, how, test }) => [trial, { how, test }]));
    for (const [position, trial] of trials.entries()) {
      if (output.unjudged.includes(position)) leaveUnjudged(trial, 'ran no test with the mutant in place');
      else (record.results[trial.source] ??= {})[trial.mutant] = kills.get(position) ?? 'missed';
    }
    record.unstable = [...new Set([...record.unstable, ...output.unstable])];
  }

  /** Gives the job's output, or the reason why it failed. */
  async runJob<Name extends MutantJob>(job: Name, trials: MutantTrial[]): Promise<JobOutput<Name> | string> {
    this.isReused = false;
    const { runner, signal } = this.#options;
    return (await runner()).run(this.text, this.baseline, job, trials, signal);
  }
}
