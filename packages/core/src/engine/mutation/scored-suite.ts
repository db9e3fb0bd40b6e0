import { readdirSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { TestForm } from '../../commands/score/assertion-quality.ts';
import { hashOf } from '../../shared/files.ts';
import type { Baseline } from '../../shared/jobs/baseline.ts';
import type { JobInput, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Kill, MutantTrial } from '../../shared/jobs/kill.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import type { TestFile } from '../project/discover.ts';
import type { Project } from '../project/project.ts';
import type { Context } from '../session.ts';
import type { SuiteText } from './existing-tests.ts';
import { jobOf, unstableTests } from './trials.ts';

/** What one test file does to one mutant. A text says why it could not be found out. */
export type Result = Kill | 'missed' | { reason: string };

/** All that is known about a test file. It depends on nothing but that file's inputs, so it lasts as long as they do. */
interface Knowledge {
  fingerprint: string;
  baseline: Baseline;
  ignored: IgnoredTest[];
  unmutable: string[];
  forms: Record<number, TestForm>;
  results: Record<string, Record<number, Kill | 'missed'>>;
  /** The tests that are known to kill a mutant, and those known not to pass reliably. */
  killers: number[];
  unstable: number[];
  /** Identifies the last set of trials in which the remaining tests all killed nothing. */
  fruitlessTrials?: string;
}

/** A test file that is being scored. It runs only what an earlier run has not answered. */
export class ScoredSuite {
  readonly name: string;
  readonly text: SuiteText;
  isReused: boolean;
  readonly #context: Context;
  readonly #known: Knowledge;
  readonly #failures = new Map<string, { reason: string }>();

  static async open(context: Context, test: TestFile): Promise<ScoredSuite> {
    const { project } = context;
    const text = { ...test, text: project.files.read(test.path) ?? '' };
    const stored = project.store.read<Knowledge>(`score ${test.path}`);
    if (stored && stored.fingerprint === (await fingerprintOf(project, test, stored.baseline)))
      return new ScoredSuite(context, text, stored, true);

    const [{ existingTests }, { formsOf }] = await Promise.all([
      context.toolchain(),
      import('../../commands/score/assertion-quality.ts'),
    ]);
    const baseline = await existingTests.baselineOf(text);
    const known: Knowledge = {
      fingerprint: await fingerprintOf(project, test, baseline),
      baseline,
      ignored: existingTests.ignoredIn(text, baseline),
      unmutable: existingTests.unmutableIn(baseline),
      forms: formsOf(text, baseline.tests),
      results: {},
      killers: [],
      unstable: [],
    };
    return new ScoredSuite(context, text, known, false);
  }

  private constructor(context: Context, text: SuiteText, known: Knowledge, isReused: boolean) {
    this.name = context.project.nameOf(text.path);
    this.text = text;
    this.isReused = isReused;
    this.#context = context;
    this.#known = known;
  }

  get known(): Readonly<Knowledge> {
    return this.#known;
  }

  get ignored(): IgnoredTest[] {
    const { ignored, baseline, unstable } = this.#known;
    return [...ignored, ...unstableTests(baseline, this.name, unstable)];
  }

  resultOf({ source, mutant }: MutantTrial): Result | undefined {
    return this.#known.results[source]?.[mutant] ?? this.#failures.get(`${mutant} ${source}`);
  }

  async judge(trials: MutantTrial[]): Promise<void> {
    const known = this.#known;
    const output = await this.#run('kill', trials);
    const fail = ({ source, mutant }: MutantTrial, reason: string): void =>
      void this.#failures.set(`${mutant} ${source}`, { reason: `${this.name} ${reason}` });
    if (typeof output === 'string') return trials.forEach((trial) => fail(trial, output));

    const kills = new Map(output.kills.map(({ trial, how, test }) => [trial, { how, test }]));
    for (const [position, trial] of trials.entries()) {
      if (output.unjudged.includes(position)) fail(trial, 'ran no test with the mutant in place');
      else (known.results[trial.source] ??= {})[trial.mutant] = kills.get(position) ?? 'missed';
    }
    known.killers = [...new Set([...known.killers, ...output.kills.flatMap(({ test }) => test ?? [])])];
    known.unstable = [...new Set([...known.unstable, ...output.unstable])];
  }

  /** Finds out which of the trials' tests kill any of their mutants. Says whether it could. */
  async findKillingTests(trials: MutantTrial[]): Promise<boolean> {
    const known = this.#known;
    const open = (): MutantTrial[] => {
      const killers = new Set(known.killers);
      return trials
        .map((trial) => ({ ...trial, tests: trial.tests.filter((test) => !killers.has(test)) }))
        .filter(({ tests }) => tests.length > 0);
    };
    const before = open();
    if (before.length === 0 || known.fruitlessTrials === hashOf(JSON.stringify(before))) return true;
    const killers = await this.#run('findKillingTests', before);
    if (typeof killers === 'string') return false;
    known.killers = [...known.killers, ...killers];
    known.fruitlessTrials = hashOf(JSON.stringify(open()));
    return true;
  }

  /** A file with a failure is run again next time, since the cause may lie outside it. */
  save(): void {
    const { baseline, unstable } = this.#known;
    const mayPassLater = baseline.tests.some(({ failure }) => failure && failure.kind !== 'effect');
    if (!this.isReused && !baseline.loadFailure && !mayPassLater && unstable.length === 0)
      this.#context.project.store.write(`score ${this.text.path}`, this.#known);
  }

  async #run<Name extends 'kill' | 'findKillingTests'>(
    job: Name,
    trials: MutantTrial[],
  ): Promise<JobOutput<Name> | string> {
    this.isReused = false;
    const { baseline } = this.#known;
    const { existingTests } = await this.#context.toolchain();
    const input = jobOf(baseline, this.text.path, trials) as Omit<JobInput<Name>, 'fatal'>;
    return existingTests.run(this.text, baseline, job, input, this.#context.signal);
  }
}

async function fingerprintOf(project: Project, { path }: TestFile, { inputs }: Baseline): Promise<string> {
  const snapshots = `${dirname(path)}/__snapshots__/${basename(path)}.snap`;
  const stateOf = (input: string): unknown =>
    statSync(input, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(input) : project.files.hash(input);
  const loaded = new Set(inputs.files);
  // Which files count as sources decides what is traced, and a glob import picks up new ones that no import names.
  const listing = inputs.files.some((input) => project.files.read(input)?.includes('import.meta.glob'))
    ? project.inventory.sources
    : project.inventory.sources.filter((source) => loaded.has(source));
  return hashOf(
    JSON.stringify([await project.fingerprintOf([path]), [snapshots, ...inputs.files].map(stateOf), listing]),
  );
}
