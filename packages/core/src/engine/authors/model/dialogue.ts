import type { Candidate } from '../../gate/candidate.ts';
import type { FileEntry } from '../../model/ledger.ts';
import type { FileJob } from '../author.ts';
import type { Asker } from './asker.ts';
import { candidatesIn, namesIn } from './candidates.ts';
import { faultsOf, type Fault, type ValueMismatch } from './faults.ts';
import { blamedOnCode, promptFor, type PromptWording } from './prompt.ts';
import type { TestScope } from './scope.ts';
import { screenEach } from './screening.ts';
import type { ModelTarget, TargetEntry } from './targets.ts';

export interface DialogueParts {
  job: FileJob;
  scope: TestScope;
  entries: TargetEntry[];
  wording: PromptWording;
  asker: Asker;
  entry: FileEntry;
  /** The mutants that neither hand-written tests nor search kill. */
  left: number[];
  covered: ReadonlySet<number>;
  scrub(text: string): string;
}

/** The exchanges about one target. */
export interface Thread {
  target: ModelTarget;
  proposed: Candidate[];
  kept: Candidate[];
  /** Every rejected test, of which `pending` are those that the next request is to repair. */
  faults: Fault[];
  pending: Fault[];
  /** Where the model holds that the code is wrong. */
  disputes: ValueMismatch[];
  /** Why the first request brought no test. */
  noTestReason?: string;
}

/** Asks for one file's tests and has the rejected ones repaired. Each round's replies pass the gate as one batch. */
export class Dialogue {
  /** The mutants that still survive. */
  readonly left: Set<number>;
  readonly #parts: DialogueParts;

  constructor(parts: DialogueParts) {
    this.#parts = parts;
    this.left = new Set(parts.left);
  }

  async run(targets: ModelTarget[], repairAttempts: number): Promise<Thread[]> {
    const threads = targets.map((target): Thread => ({
      target,
      proposed: [],
      kept: [],
      faults: [],
      pending: [],
      disputes: [],
    }));
    let open = threads;
    for (let attempt = 0; attempt <= repairAttempts && open.length > 0; attempt++) {
      const replies = await Promise.all(open.map((thread) => this.#ask(thread, attempt)));
      await this.#judge(new Map(open.map((thread, index) => [thread, replies[index]!])));
      for (const thread of open) thread.pending = thread.pending.filter((fault) => this.#isWorthRepair(fault, thread));
      open = open.filter(({ pending }) => pending.length > 0);
    }
    return threads;
  }

  async #ask(thread: Thread, attempt: number): Promise<Candidate[]> {
    const { job, scope, asker, entry, entries } = this.#parts;
    const { target, pending: faults } = thread;
    const others = target.scenario ? entries.map(({ node }) => node).filter((node) => node !== target.node) : [];
    const aims = target.aims.filter(({ id }) => this.left.has(id));
    const prompter = (budget: number): ReturnType<typeof promptFor> =>
      promptFor({ ...this.#parts, target: { ...target, aims }, others, faults }, budget);
    const answer = await asker.ask(target.facts.name, prompter, attempt, entry, job.signal);
    if ('reason' in answer) {
      if (attempt === 0) thread.noTestReason = answer.reason;
      return [];
    }

    const disputed = blamedOnCode(answer.text, faults);
    thread.disputes.push(...disputed.map(({ mismatch }) => mismatch!));
    const candidates = candidatesIn(answer.text, { job, scope, titles: target.titles, name: target.scenario })
      // A model may blame the code and copy its value in all the same.
      .filter(({ name }) => !disputed.some(({ candidate }) => candidate.name === name))
      .map((candidate) => (target.scenario ? this.#placed(candidate) : candidate));
    if (attempt === 0 && candidates.length === 0)
      thread.noTestReason = answer.isCutOff
        ? 'The reply was cut off before its first test ended. Raise model.replyTokens.'
        : 'The reply held no test.';
    entry.candidates += candidates.length;
    thread.proposed.push(...candidates);
    return candidates;
  }

  /** A scenario's function was only guessed from its words, so its test goes under one that it really calls. */
  #placed(candidate: Candidate): Candidate {
    const { skeleton } = this.#parts.job;
    const names = namesIn(skeleton.testFile, skeleton.print(candidate));
    const called = [candidate, ...this.#parts.entries].find(({ titles }) => names.has(titles.at(-1)!));
    return { ...candidate, titles: (called ?? candidate).titles };
  }

  async #judge(replies: Map<Thread, Candidate[]>): Promise<void> {
    const { job, scope } = this.#parts;
    const { gate } = job;
    const all = [...replies.values()].flat();
    const passed = await screenEach(all, job, scope);
    const requested = [...replies].filter(([{ target }]) => target.scenario);
    for (const [thread, candidates] of requested)
      await this.#keepOne(
        thread,
        candidates.filter((candidate) => passed.includes(candidate)),
      );
    const faults = await faultsOf(
      all.filter((candidate) => gate.rejections.has(candidate)),
      job,
    );

    const aimed = passed.filter((candidate) => !requested.some(([, candidates]) => candidates.includes(candidate)));
    const { needed, kills } = await gate.sift(aimed, [...this.left]);
    for (const [mutant, { by }] of kills) {
      this.left.delete(mutant);
      by?.claims.push(mutant);
    }
    for (const candidate of aimed)
      if (!needed.includes(candidate))
        gate.reject(candidate, 'value', 'it kills no mutant that the other tests leave alive');
    for (const [thread, candidates] of replies) {
      thread.kept.push(...needed.filter((candidate) => candidates.includes(candidate)));
      thread.pending = faults.filter(({ candidate }) => candidates.includes(candidate));
      thread.faults.push(...thread.pending);
    }
  }

  /** A scenario gets the first test that kills any mutant, whether or not others kill it too. */
  async #keepOne(thread: Thread, passed: Candidate[]): Promise<void> {
    const { gate, plan } = this.#parts.job;
    const mutants = plan.mutants.map(({ id }) => id);
    for (const candidate of passed) {
      if (thread.kept.length > 0) gate.reject(candidate, 'value', 'the scenario already has its test');
      else if ((await gate.sift([candidate], mutants)).needed.length === 0)
        gate.reject(candidate, 'value', 'it kills no mutant, so it would not notice a bug');
      else thread.kept.push(Object.assign(candidate, { isRequested: true }));
    }
  }

  /** A repair costs tokens, so there must be something left to gain: a test, or a verdict on a documented result. */
  #isWorthRepair({ mismatch }: Fault, { target, kept, disputes }: Thread): boolean {
    if (target.scenario) return kept.length === 0 && disputes.length === 0;
    return target.aims.some(({ id }) => this.left.has(id)) || Boolean(mismatch && target.facts.doc);
  }
}
