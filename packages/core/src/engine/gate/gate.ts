import { FileProblem } from '../../shared/file-problem.ts';
import type { Baseline, Reach, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { JobInput, JobName, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Kill } from '../../shared/jobs/kill.ts';
import type { StabilityOutput, StabilityTrial } from '../../shared/jobs/stability.ts';
import { COLOUR_STUBS, MACHINE, variableOf, type InputRead } from '../../shared/outside-inputs.ts';
import type { Rejection, RejectionStage } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { ZONES } from '../../shared/zones.ts';
import { planTrials } from '../mutation/trials.ts';
import type { Sandbox, WorkerProfile } from '../pool/sandbox.ts';
import type { Secrets } from '../project/secrets.ts';
import type { Candidate } from './candidate.ts';
import { faultInForm } from './form.ts';
import { faultInGlobals } from './globals.ts';
import { dependenceOn, stubAtImport, stubInTest, withChanges, type Stubber } from './inputs.ts';
import { numberAt, numberedName, numberIn } from './numbering.ts';
import { sleepersIn } from './sleeps.ts';
import { newTypeFaults, type TypeFault } from './types.ts';

const STABILITY_TRIALS: StabilityTrial[] = [
  { order: 'reverse', zone: ZONES.north },
  { order: 'forward', zone: ZONES.farWest },
  { order: 'shuffled', zone: 'UTC' },
];
const PROOF_TRIALS: StabilityTrial[] = [{ order: 'shuffled' }];

/** The file that candidates are tried in: a `Skeleton`, or the existing file that `update` revises. */
export interface TrialFile extends Partial<Omit<Stubber, 'testFile'>> {
  testFile: string;
  source: string;
  profile: WorkerProfile;
  /** It has code that the candidates did not bring. That code's type errors are not theirs, and it may share state. */
  holdsOtherCode?: boolean;
  print(test: TestCase): string;
  lackFor(test: TestCase): string | undefined;
  compose(tests: TestCase[]): string;
}

export interface GateParts {
  skeleton: TrialFile;
  sandbox: Sandbox;
  secrets: Secrets;
  typeFaultsOf(text: string): TypeFault[];
  /** What fails under the project's own runner. */
  faultsUnderRunner(text: string): Promise<FileFault[]>;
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
  /** What each screened candidate ran, in every source file. */
  readonly reach = new Map<Candidate, Reach>();
  readonly #parts: GateParts;
  /** The outside inputs that each candidate read and did not set, while modules loaded and while it ran. */
  readonly #reads = new Map<Candidate, { atImport: InputRead[]; inTest: InputRead[] }>();
  /** The inputs that a candidate was found to depend on, and was given stubs for. */
  readonly #culprits = new Map<Candidate, string[]>();
  readonly #stubbed = new Set<Candidate>();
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
    const stages = [
      this.#checkForm,
      this.#checkTypes,
      this.#checkRun,
      this.#stubUnprovable,
      this.#checkConduct,
      this.#checkStability,
      this.#checkElsewhere,
      this.#checkWithRealValues,
    ];
    // A candidate that is given a stub is another test, and starts again. No input is stubbed twice, so this ends.
    for (let open = candidates; open.length > 0; open = open.filter((each) => this.#stubbed.delete(each)))
      await this.#pass(open, stages);
    return candidates.filter((candidate) => !this.rejections.has(candidate));
  }

  /** The part of `screen` that runs nothing, for candidates that are meant to fail on the code as it is. */
  screenStatically(candidates: Candidate[]): Promise<Candidate[]> {
    return this.#pass(candidates, [this.#checkForm, this.#checkTypes]);
  }

  async #pass(
    candidates: Candidate[],
    stages: ((draft: CandidateFile) => Promise<void> | void)[],
  ): Promise<Candidate[]> {
    let remaining = candidates;
    for (const stage of stages) {
      if (remaining.length > 0) await stage.call(this, this.#draft(remaining));
      remaining = remaining.filter((candidate) => !this.rejections.has(candidate) && !this.#stubbed.has(candidate));
    }
    return remaining;
  }

  /** Runs screened candidates against `mutants`, and finds those that are needed to kill them. */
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

  /** Those of `mutants` that the tests of a whole file's text leave alive. */
  async survivorsIn(text: string, mutants: number[]): Promise<number[]> {
    if (mutants.length === 0) return [];
    const { source, testFile } = this.#parts.skeleton;
    const baseline = await this.#run('baseline', { testFile }, text);
    // A hand-written file may `require()` the source, which then has no mutants to tell by.
    if (!baseline.executed[source]?.length) return [];
    const { kills } = await this.#run('kill', planTrials(baseline, testFile, source, mutants), text);
    return mutants.filter((mutant) => !kills.some((kill) => kill.mutant === mutant));
  }

  /** The last check, on the very text to be written: no new type error, and no test that newly fails elsewhere. */
  async faultsOfFile(text: string, before: string | undefined): Promise<FileFault[]> {
    const typeFaults = this.newTypeFaultsOf(text, before);
    return typeFaults.length > 0 ? typeFaults : this.newFailuresOf(text, before);
  }

  newTypeFaultsOf(text: string, before: string | undefined): FileFault[] {
    const known = before === undefined ? [] : this.#parts.typeFaultsOf(before);
    const added = newTypeFaults(known, this.#parts.typeFaultsOf(text));
    return added.map(({ message }) => ({ reason: `it adds a type error: ${message}` }));
  }

  /** What fails in `text` and not in `before`: in another zone, locale and year, and then under the project's runner. */
  async newFailuresOf(text: string, before: string | undefined): Promise<FileFault[]> {
    const prove = (each: string): Promise<StabilityOutput> =>
      this.#runElsewhere([{ order: 'forward' }, ...PROOF_TRIALS], each);
    const { loadFailure, tests } = await prove(text);
    if (loadFailure || tests.length === 0) return [{ reason: loadFailure?.message ?? 'no test ran' }];
    const failed = tests.filter((test) => test.failed);
    const failedBefore =
      failed.length > 0 && before !== undefined
        ? (await prove(before)).tests.filter((test) => test.failed).map(({ titles }) => titles.join('\0'))
        : [];
    const faults = failed
      .filter(({ titles }) => !failedBefore.includes(titles.join('\0')))
      .map(({ titles, failed: how }) => ({ titles, reason: how!.failure.message }));
    return faults.length > 0 ? faults : this.#newFaultsUnderRunner(text, before);
  }

  async #newFaultsUnderRunner(text: string, before: string | undefined): Promise<FileFault[]> {
    const faults = await this.#parts.faultsUnderRunner(text);
    if (faults.length === 0 || before === undefined) return faults;
    const known = (await this.#parts.faultsUnderRunner(before)).map(({ titles }) => titles?.join('\0'));
    return faults.filter(({ titles }) => !titles || !known.includes(titles.join('\0')));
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
      const blamed = draft.candidates[numberAt(file!, start)];
      if (!blamed && this.#parts.skeleton.holdsOtherCode) continue;
      for (const candidate of blamed ? [blamed] : draft.candidates)
        if (!this.rejections.has(candidate)) this.reject(candidate, 'types', message);
    }
  }

  /** Only a test that came as text can change a global or sleep. One that is in its file already stays as it is. */
  async #checkConduct(draft: CandidateFile): Promise<void> {
    const { testFile, holdsOtherCode } = this.#parts.skeleton;
    if (holdsOtherCode) return;
    const sleepers = await sleepersIn(draft, testFile, (text) => this.#run('baseline', { testFile }, text));
    for (const candidate of draft.candidates) {
      const fault = (candidate.raw && faultInGlobals(testFile, candidate.raw.code)) ?? sleepers.get(candidate);
      if (fault) this.reject(candidate, 'stability', fault);
    }
  }

  async #checkRun(draft: CandidateFile): Promise<void> {
    const { loadFailure, loadReads = [], tests } = await this.#baselineOf(draft);
    if (loadFailure?.kind === 'effect')
      throw new FileProblem(
        'WORK_ON_IMPORT',
        `While it is imported, ${loadFailure.message}.`,
        'Move that work into a function, and call it from the entry point.',
      );
    for (const candidate of draft.candidates) {
      const test = tests.find(({ titles }) => draft.of(titles) === candidate);
      const fault = loadFailure?.message ?? (test ? test.failure?.message : 'it did not run');
      const { reads = [] } = test ?? {};
      this.#reads.set(candidate, { atImport: loadReads, inTest: reads });
      // It passed until a stub took the place of what it had read.
      const culprits = this.#culprits.get(candidate);
      if (fault !== undefined)
        this.reject(candidate, culprits ? 'stability' : 'run', culprits ? dependenceOn(culprits) : fault);
      this.reach.set(candidate, test?.reach ?? {});
      this.entered.set(candidate, test?.reach[this.#parts.skeleton.source]?.functions ?? []);
    }
  }

  /**
   * No number of changes shows that a variable or a fact of the machine cannot matter, so those that the project's code reads are always set.
   * So is what its packages read while they load, which no trial can change.
   */
  #stubUnprovable({ candidates }: CandidateFile): void {
    this.#stubPackageReads(candidates, 'own');
    this.#stub(
      candidates,
      (_, { input, isOwn }) =>
        COLOUR_STUBS.has(input) || (isOwn && (variableOf(input) !== undefined || input in MACHINE)),
    );
  }

  #stubPackageReads(candidates: Candidate[], kind: 'own' | 'indirect'): void {
    const { skeleton } = this.#parts;
    const reads = this.#lastBaseline!.baseline.packageReads?.[kind] ?? [];
    if (skeleton.stubAtImport && stubAtImport(skeleton as Stubber, reads))
      for (const candidate of candidates) this.#stubbed.add(candidate);
  }

  /** Sets the inputs that `isWanted` picks, where each was read, and marks the candidates that this changes. */
  #stub(candidates: Candidate[], isWanted: (candidate: Candidate, read: InputRead) => boolean): void {
    const { skeleton } = this.#parts;
    if (!skeleton.fixturesFor) return;
    const pick = (candidate: Candidate, when: 'atImport' | 'inTest'): string[] =>
      this.#reads.get(candidate)![when].flatMap((read) => (isWanted(candidate, read) ? read.input : []));
    const stubber = skeleton as Stubber;
    const isFileChanged = stubAtImport(
      stubber,
      candidates.flatMap((each) => pick(each, 'atImport')),
    );
    for (const candidate of candidates) {
      const inputs = pick(candidate, 'inTest');
      const isChanged = inputs.length > 0 && stubInTest(stubber, candidate, skeleton.print(candidate), inputs);
      if (isChanged || isFileChanged) this.#stubbed.add(candidate);
    }
  }

  async #checkStability(draft: CandidateFile): Promise<void> {
    const { testFile, holdsOtherCode } = this.#parts.skeleton;
    const { changesModuleState, packageReads } = this.#lastBaseline!.baseline;
    const reads = draft.candidates.flatMap((each) => Object.values(this.#reads.get(each)!).flat());
    const byPackages = (packageReads?.varied ?? []).map((input) => ({ input, isOwn: true }));
    const trials = withChanges(STABILITY_TRIALS, [...reads, ...byPackages]);
    if (holdsOtherCode || changesModuleState) trials.push({ order: 'alone' });
    this.#judgeTrials(draft, await this.#run('stability', { testFile, trials }, draft.text), false);
  }

  async #checkElsewhere(draft: CandidateFile): Promise<void> {
    const outcome = await this.#runElsewhere(PROOF_TRIALS, draft.text);
    if (outcome.needsPackageStubs) this.#stubPackageReads(draft.candidates, 'indirect');
    this.#judgeTrials(draft, outcome, true);
  }

  /** A package loads once in a worker, so it takes a second worker to tell whether its variables are to blame. */
  async #runElsewhere(
    trials: StabilityTrial[],
    text: string,
  ): Promise<StabilityOutput & { needsPackageStubs?: boolean }> {
    const input = { testFile: this.#parts.skeleton.testFile, trials };
    const countPassed = ({ tests }: StabilityOutput): number => tests.filter(({ failed }) => !failed).length;
    const changed = await this.#run('stability', input, text, { isElsewhere: true });
    if (!changed.loadFailure && countPassed(changed) === changed.tests.length) return changed;
    const stubbed = await this.#run('stability', input, text, { isElsewhere: true, hasPackageStubs: true });
    return { ...stubbed, needsPackageStubs: countPassed(stubbed) > countPassed(changed) };
  }

  /** An input may equal a secret's real value by chance. The failure's message could give that away, so it is dropped. */
  async #checkWithRealValues({ candidates, text, of }: CandidateFile): Promise<void> {
    const { skeleton, secrets } = this.#parts;
    if (!secrets.hasLiterals) return;
    const trials: StabilityTrial[] = [{ order: 'forward' }];
    const { tests } = await this.#run('stability', { testFile: skeleton.testFile, trials }, text, {
      hasRealValues: true,
    });
    const passed = new Set(tests.filter(({ failed }) => !failed).map(({ titles }) => of(titles)));
    for (const candidate of candidates)
      if (!passed.has(candidate)) this.reject(candidate, 'proof', 'it depends on the value of a secret');
  }

  #judgeTrials(draft: CandidateFile, { loadFailure, tests }: StabilityOutput, isElsewhere: boolean): void {
    const byCandidate = new Map(tests.map((test) => [draft.of(test.titles), test]));
    const culpritsOf = (candidate: Candidate): string[] => byCandidate.get(candidate)?.failed?.inputs ?? [];
    for (const each of draft.candidates) if (culpritsOf(each).length > 0) this.#culprits.set(each, culpritsOf(each));
    this.#stub(draft.candidates, (candidate, { input }) => culpritsOf(candidate).includes(input));
    for (const candidate of draft.candidates.filter((each) => !this.#stubbed.has(each))) {
      const test = byCandidate.get(candidate);
      if (culpritsOf(candidate).length > 0) {
        this.reject(candidate, 'stability', dependenceOn(culpritsOf(candidate)));
        continue;
      }
      const fault = loadFailure?.message ?? (test ? test.failed?.failure.message : 'it did not run');
      const where = isElsewhere
        ? 'on another machine, with other secrets and no .env, in CI, and in another time zone, locale and year'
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
        baseline: await this.#run('baseline', { testFile: this.#parts.skeleton.testFile, watchesReads: true }, text),
      };
    return this.#lastBaseline.baseline;
  }

  #run<Name extends JobName>(
    job: Name,
    input: Omit<JobInput<Name>, 'fatal'>,
    text: string,
    where: Partial<WorkerProfile> = {},
  ): Promise<JobOutput<Name>> {
    const { sandbox, skeleton, signal } = this.#parts;
    return sandbox.run({ ...skeleton.profile, ...where }, job, input, {
      overlay: new Map([[skeleton.testFile, text]]),
      signal,
    });
  }

  #draft(candidates: Candidate[]): CandidateFile {
    const { skeleton } = this.#parts;
    const numbered = candidates.map((candidate, index) => ({ ...candidate, name: numberedName(index) }));
    let text: string | undefined;
    return {
      candidates,
      get text() {
        return (text ??= skeleton.compose(numbered));
      },
      of: (titles) => candidates[numberIn(titles.at(-1))]!,
    };
  }
}
