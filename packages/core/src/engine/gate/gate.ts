import { ts } from 'ts-morph';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Baseline, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { JobInput, JobName, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Kill } from '../../shared/jobs/kill.ts';
import type { StabilityOutput, StabilityTrial } from '../../shared/jobs/stability.ts';
import type { Rejection, RejectionStage } from '../../shared/reports/generate.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';
import { ZONES } from '../../shared/zones.ts';
import { composeFile } from '../emit/merge.ts';
import type { Skeleton } from '../emit/skeleton.ts';
import { planTrials } from '../mutation/trials.ts';
import type { Sandbox } from '../pool/sandbox.ts';
import type { Secrets } from '../project/secrets.ts';
import type { Candidate } from './candidate.ts';
import { faultInForm } from './form.ts';
import { newTypeFaults, type TypeFault } from './types.ts';

export const STABILITY_TRIALS: StabilityTrial[] = [
  { order: 'reverse', zone: ZONES.north },
  { order: 'forward', zone: ZONES.farWest },
  { order: 'shuffled', zone: 'UTC' },
];
export const PROOF_TRIALS: StabilityTrial[] = [{ order: 'shuffled' }];
const MARK = '\u2063';

export interface GateParts {
  skeleton: Skeleton;
  sandbox: Sandbox;
  secrets: Secrets;
  typeFaultsOf(text: string): TypeFault[];
  /** What fails under the project's own runner, if that is not Vitest. */
  faultsUnderRunner?(text: string): Promise<FileFault[]>;
  signal: AbortSignal;
}

/** Something wrong with a whole test file's text. */
export interface FileFault {
  /** The test that is to blame, if one is. */
  titles?: string[];
  reason: string;
  isFromRunner?: boolean;
}

export interface Sifted {
  /** The candidates that each kill a mutant which none of the others does. */
  needed: Candidate[];
  kills: Map<number, { how: Kill['how']; by?: Candidate }>;
  covered: Set<number>;
}

/** A file of candidates, each named by its index so that results can be traced back to it. */
interface CandidateFile {
  candidates: Candidate[];
  text: string;
  of(titles: string[]): Candidate;
}

/** Judges the candidates for one source file, whoever wrote them. */
export class Gate {
  readonly rejections = new Map<Candidate, Rejection>();
  /** The source file's functions that each screened candidate entered. */
  readonly entered = new Map<Candidate, number[]>();
  readonly #parts: GateParts;
  #lastBaseline: { text: string; baseline: Baseline } | undefined;

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  reject(candidate: Candidate, stage: RejectionStage, reason: string): void {
    const { author, name, titles } = candidate;
    const { secrets, skeleton } = this.#parts;
    this.rejections.set(candidate, {
      author,
      subject: titles.join('.'),
      name: secrets.redact(name),
      stage,
      reason: secrets.redact(reason),
      code: secrets.redact(skeleton.print(candidate)),
    });
  }

  /** The candidates that are well formed, well typed, green, harmless and stable. The others land in `rejections`. */
  async screen(candidates: Candidate[]): Promise<Candidate[]> {
    const stages = [this.#checkForm, this.#checkTypes, this.#checkRun, this.#checkStability, this.#checkElsewhere];
    let remaining = candidates;
    for (const stage of stages) {
      if (remaining.length > 0) await stage.call(this, this.#draft(remaining));
      remaining = remaining.filter((candidate) => !this.rejections.has(candidate));
    }
    return remaining;
  }

  /** Runs screened candidates against `mutants`, and finds those that earn their place. */
  async sift(candidates: Candidate[], mutants: number[]): Promise<Sifted> {
    if (candidates.length === 0) return { needed: [], kills: new Map(), covered: new Set() };
    const { source, testFile } = this.#parts.skeleton;
    const draft = this.#draft(candidates);
    const baseline = await this.#baselineOf(draft);
    const candidateAt = new Map(baseline.tests.map(({ index, titles }) => [index, draft.of(titles)]));
    const claims = new Map(candidates.map((candidate) => [candidate, new Set(candidate.claims)]));
    const rank = ({ index }: TestBaseline, mutant: number): number =>
      claims.get(candidateAt.get(index)!)!.has(mutant) ? -1 : index;
    const input = planTrials(baseline, testFile, source, mutants, rank);
    // Of two tests that make each other redundant, the one that kills less goes, and else the later one.
    const dispensable = input.passing.map(({ index }) => index).filter((index) => !candidateAt.get(index)!.isRequested);
    dispensable.sort((a, b) => candidateAt.get(a)!.claims.length - candidateAt.get(b)!.claims.length || b - a);
    const { kills, redundant } = await this.#run('kill', { ...input, dispensable }, draft.text);
    const kept = new Set(
      input.passing.filter(({ index }) => !redundant.includes(index)).map(({ index }) => candidateAt.get(index)!),
    );
    return {
      needed: candidates.filter((candidate) => kept.has(candidate)),
      kills: new Map(
        kept.size === 0 ? [] : kills.map(({ mutant, how, test }) => [mutant, { how, by: candidateAt.get(test!) }]),
      ),
      covered: new Set(baseline.executed[source]),
    };
  }

  /** The last check, on the very text to be written: no new type error, and no test that newly fails elsewhere. */
  async faultsOfFile(text: string, before: string | undefined): Promise<FileFault[]> {
    const known = before === undefined ? [] : this.#parts.typeFaultsOf(before);
    const typeFaults = newTypeFaults(known, this.#parts.typeFaultsOf(text));
    if (typeFaults.length > 0) return typeFaults.map(({ message }) => ({ reason: `it adds a type error: ${message}` }));

    const prove = (each: string): Promise<StabilityOutput> =>
      this.#run(
        'stability',
        { testFile: this.#parts.skeleton.testFile, trials: [{ order: 'forward' }, ...PROOF_TRIALS] },
        each,
        true,
      );
    const { loadFailure, tests } = await prove(text);
    if (loadFailure || tests.length === 0) return [{ reason: loadFailure?.message ?? 'no test ran' }];
    const failed = tests.filter((test) => test.failed);
    const failedBefore =
      failed.length > 0 && before !== undefined
        ? (await prove(before)).tests.filter((test) => test.failed).map(({ titles }) => titles.join(MARK))
        : [];
    const faults = failed
      .filter(({ titles }) => !failedBefore.includes(titles.join(MARK)))
      .map(({ titles, failed: how }) => ({ titles, reason: how!.failure.message }));
    return faults.length > 0 ? faults : this.#newFaultsUnderRunner(text, before);
  }

  async #newFaultsUnderRunner(text: string, before: string | undefined): Promise<FileFault[]> {
    const faults = (await this.#parts.faultsUnderRunner?.(text)) ?? [];
    if (faults.length === 0 || before === undefined) return faults;
    const known = (await this.#parts.faultsUnderRunner!(before)).map(({ titles }) => titles?.join(MARK));
    return faults.filter(({ titles }) => !titles || !known.includes(titles.join(MARK)));
  }

  #checkForm({ candidates }: CandidateFile): void {
    const { skeleton, secrets } = this.#parts;
    for (const candidate of candidates) {
      const code = skeleton.print(candidate);
      const leak = secrets.findIn(code);
      const fault = leak ? `it holds ${leak}` : faultInForm(skeleton.testFile, code, candidate.titles.slice(-1));
      if (fault) this.reject(candidate, 'form', fault);
      const lack = fault ? undefined : skeleton.lackFor(candidate);
      if (lack) this.reject(candidate, 'dialect', `the project's runner has no equal of ${lack}`);
    }
  }

  #checkTypes(draft: CandidateFile): void {
    const faults = this.#parts.typeFaultsOf(draft.text);
    const file = faults.length > 0 ? parse(this.#parts.skeleton.testFile, draft.text) : undefined;
    for (const { start, message } of faults) {
      const blamed = draft.candidates[indexAt(file!, start)];
      for (const candidate of blamed ? [blamed] : draft.candidates)
        if (!this.rejections.has(candidate)) this.reject(candidate, 'types', message);
    }
  }

  async #checkRun(draft: CandidateFile): Promise<void> {
    const { loadFailure, tests } = await this.#baselineOf(draft);
    if (loadFailure?.kind === 'effect')
      throw new FileProblem(
        'WORK_ON_IMPORT',
        `While it is imported, ${loadFailure.message}.`,
        'Move that work into a function, and call it from the entry point.',
      );
    for (const candidate of draft.candidates) {
      const test = tests.find(({ titles }) => draft.of(titles) === candidate);
      const fault = loadFailure?.message ?? (test ? test.failure?.message : 'it did not run');
      if (fault !== undefined) this.reject(candidate, 'run', fault);
      this.entered.set(candidate, test?.reach[this.#parts.skeleton.source]?.functions ?? []);
    }
  }

  #checkStability(draft: CandidateFile): Promise<void> {
    const isStateful = this.#lastBaseline!.baseline.changesModuleState;
    return this.#checkTrials(draft, [...STABILITY_TRIALS, ...(isStateful ? [{ order: 'alone' } as const] : [])], false);
  }

  #checkElsewhere(draft: CandidateFile): Promise<void> {
    return this.#checkTrials(draft, PROOF_TRIALS, true);
  }

  async #checkTrials(draft: CandidateFile, trials: StabilityTrial[], isElsewhere: boolean): Promise<void> {
    const { loadFailure, tests } = await this.#run(
      'stability',
      { testFile: this.#parts.skeleton.testFile, trials },
      draft.text,
      isElsewhere,
    );
    for (const candidate of draft.candidates) {
      const test = tests.find(({ titles }) => draft.of(titles) === candidate);
      const fault = loadFailure?.message ?? (test ? test.failed?.failure.message : 'it did not run');
      const where = isElsewhere
        ? 'in another time zone, locale and year'
        : test?.failed?.trial.order === 'alone'
          ? 'alone'
          : 'in another order or time zone';
      if (fault !== undefined)
        this.reject(candidate, isElsewhere ? 'proof' : 'stability', `it fails ${where}: ${fault}`);
    }
  }

  async #baselineOf({ text }: CandidateFile): Promise<Baseline> {
    if (this.#lastBaseline?.text !== text)
      this.#lastBaseline = {
        text,
        baseline: await this.#run('baseline', { testFile: this.#parts.skeleton.testFile }, text),
      };
    return this.#lastBaseline.baseline;
  }

  #run<Name extends JobName>(
    job: Name,
    input: Omit<JobInput<Name>, 'fatal'>,
    text: string,
    isElsewhere = false,
  ): Promise<JobOutput<Name>> {
    const { sandbox, skeleton, signal } = this.#parts;
    return sandbox.run({ ...skeleton.profile, isElsewhere }, job, input, {
      overlay: new Map([[skeleton.testFile, text]]),
      signal,
    });
  }

  #draft(candidates: Candidate[]): CandidateFile {
    const { skeleton } = this.#parts;
    const numbered = candidates.map((candidate, index) => ({ ...candidate, name: MARK + index }));
    let text: string | undefined;
    return {
      candidates,
      get text() {
        return (text ??= composeFile(numbered, skeleton));
      },
      of: (titles) => candidates[indexOf(titles.at(-1))]!,
    };
  }
}

function indexOf(name: string | undefined): number {
  return name?.startsWith(MARK) ? Number(name.slice(MARK.length)) : -1;
}

/** The index of the candidate whose test holds `position`, or -1. */
function indexAt(file: ts.SourceFile, position: number): number {
  let index = -1;
  walk(file, (node) => {
    const isAround = node.pos <= position && position < node.end;
    const title = isAround && ts.isCallExpression(node) ? node.arguments[0] : undefined;
    if (index === -1 && title && ts.isStringLiteralLike(title)) index = indexOf(title.text);
    return isAround;
  });
  return index;
}
