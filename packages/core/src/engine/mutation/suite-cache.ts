import { basename, dirname } from 'node:path';
import { hashOf } from '../../shared/files.ts';
import type { Baseline } from '../../shared/jobs/baseline.ts';
import type { Project } from '../project/project.ts';
import { stateOfAll, withFolders } from './input-states.ts';
import { SuiteResults, type SuiteRecord } from './suite-results.ts';
import type { SuiteRunner, SuiteText, Trace } from './suite-runner.ts';
import { failuresIn } from './trials.ts';

type CachedTrace = Trace & { fingerprint: string };

interface CacheEntry {
  /** Of the suite's text and its static imports, which are known before it runs. */
  key: string;
  trace: Promise<CachedTrace>;
  /** Its fingerprint has been checked since the project last caught up with the disk. */
  isChecked: boolean;
}

/**
 * Remembers what test files do, for as long as their inputs stay the same: unmutated runs in memory, and results on
 * disk for a command that asks. It loads no compiler unless something has to run.
 */
export class SuiteCache {
  /** Ends the unmutated runs of this request. A cancelled request leaves them running, as the next one needs them. */
  deadline: AbortSignal | undefined;
  readonly #project: Project;
  readonly #runner: () => Promise<SuiteRunner>;
  readonly #entries = new Map<string, CacheEntry>();
  readonly #confirmed = new WeakMap<CachedTrace, Promise<CachedTrace>>();

  constructor(project: Project, runner: () => Promise<SuiteRunner>) {
    this.#project = project;
    this.#runner = runner;
  }

  noteRefresh(): void {
    this.deadline = undefined;
    for (const entry of this.#entries.values()) entry.isChecked = false;
  }

  /** A suite's unmutated run, which is made once for all who ask. */
  async traceOf(suite: SuiteText): Promise<CachedTrace> {
    const key = (await this.#project.fingerprintOf([suite.path])) + suite.text;
    // A file is asked for both whole and as its hand-written part, and neither should evict the other.
    const slot = `${suite.path} ${suite.text === this.#project.files.read(suite.path)}`;
    const entry = this.#entries.get(slot);
    if (entry?.key === key && entry.isChecked) return entry.trace;
    const trace = this.#renew(suite, entry?.key === key ? entry.trace : undefined);
    this.#entries.set(slot, { key, trace, isChecked: true });
    return trace;
  }

  /** The same, with its failures checked on plain code, as they must be before they are reported or blame anything. */
  async confirmedTraceOf(suite: SuiteText): Promise<CachedTrace> {
    const trace = await this.traceOf(suite);
    if (failuresIn(trace.baseline).length === 0) return trace;
    if (!this.#confirmed.has(trace)) {
      const { deadline } = this;
      const confirmed = this.#runner().then(async (runner) => ({
        ...trace,
        ...(await runner.confirm(suite, trace, deadline)),
      }));
      confirmed.catch(() => this.#confirmed.delete(trace));
      this.#confirmed.set(trace, confirmed);
    }
    return this.#confirmed.get(trace)!;
  }

  /** A suite with no results yet, so that those it gets cannot depend on what else has run. */
  async open(suite: SuiteText, signal: AbortSignal): Promise<SuiteResults> {
    const trace = await this.confirmedTraceOf(suite);
    return this.#resultsOf(suite, { ...trace, results: {}, unstable: [], notes: undefined }, signal, false);
  }

  /** A suite with the results that were last saved, if its inputs are the same. If not, `notesOf` starts its notes. */
  async restore<Notes>(
    suite: SuiteText,
    signal: AbortSignal,
    notesOf: (baseline: Baseline) => Promise<Notes>,
  ): Promise<SuiteResults<Notes>> {
    const stored = this.#project.store.read<SuiteRecord<Notes>>(`suite ${suite.path}`);
    if (stored && (await this.#isCurrent(suite, stored))) return this.#resultsOf(suite, stored, signal, true);
    const { record } = await this.open(suite, signal);
    return this.#resultsOf(suite, { ...record, notes: await notesOf(record.baseline) }, signal, false);
  }

  /** What the latest runs of these test files loaded or read. */
  async inputsOf(tests: string[]): Promise<string[]> {
    const inputs: string[] = [];
    for (const path of tests)
      for (const isWhole of [true, false]) {
        const trace = await this.#entries.get(`${path} ${isWhole}`)?.trace.catch(() => undefined);
        if (trace) inputs.push(...inputsIn(path, trace.baseline));
      }
    return inputs;
  }

  /** A file with a failure is not saved, since the cause may lie outside its inputs. */
  save({ text, record, isReused }: SuiteResults<unknown>): void {
    const { baseline, unstable } = record;
    const mayPassLater = baseline.tests.some(({ failure }) => failure && failure.kind !== 'effect');
    if (!isReused && !baseline.loadFailure && !mayPassLater && unstable.length === 0)
      this.#project.store.write(`suite ${text.path}`, record);
  }

  #resultsOf<Notes>(
    suite: SuiteText,
    record: SuiteRecord<Notes>,
    signal: AbortSignal,
    isReused: boolean,
  ): SuiteResults<Notes> {
    const name = this.#project.nameOf(suite.path);
    return new SuiteResults(suite, record, { name, runner: this.#runner, signal, isReused });
  }

  async #renew(suite: SuiteText, earlier: Promise<CachedTrace> | undefined): Promise<CachedTrace> {
    // Whoever asked for a run that threw has had the error.
    const known = await earlier?.catch(() => undefined);
    if (known && (await this.#isCurrent(suite, known))) return known;
    const trace = await (await this.#runner()).trace(suite, this.deadline);
    return { ...trace, fingerprint: await this.#fingerprintOf(suite, trace.baseline) };
  }

  async #isCurrent(suite: SuiteText, { fingerprint, baseline }: CachedTrace): Promise<boolean> {
    return fingerprint === (await this.#fingerprintOf(suite, baseline));
  }

  /** Covers the suite's text, what it imports, and what its run loaded or read. */
  async #fingerprintOf({ path, text }: SuiteText, baseline: Baseline): Promise<string> {
    const project = this.#project;
    const states = stateOfAll(project, withFolders(project, inputsIn(path, baseline)));
    const loaded = new Set(baseline.inputs.files);
    // Which files count as sources decides what is traced.
    const sources = project.inventory.sources.filter((source) => loaded.has(source));
    return hashOf(JSON.stringify([text, await project.fingerprintOf([path]), states, sources]));
  }
}

function inputsIn(test: string, { inputs }: Baseline): string[] {
  return [`${dirname(test)}/__snapshots__/${basename(test)}.snap`, ...inputs.files, ...(inputs.packages ?? [])];
}
