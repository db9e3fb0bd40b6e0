import type { Exploration } from '../../../shared/jobs/search.ts';
import { placesOf, sizeOf, type Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import { seenTouches } from '../../runtime/guards/touches.ts';
import { DIFFERS } from '../../runtime/probe.ts';
import { soundPartOf, strayTextIn } from '../accidents.ts';
import { BEST_GRADE, gradeOf, subjectOf } from '../grade.ts';
import type { Parent } from '../inputs/vary.ts';
import { isAdmissible, wasCalled } from '../refine/assertions.ts';
import { effortOf, type Attempt } from '../run/program-runner.ts';
import { callableMembers } from '../run/reflect.ts';
import type { SearchSession } from '../session.ts';
import { ARCHIVE, BUDGET, EFFORT, MAIN_PATH, PATIENCE, RETRY, SEEDS } from '../tuning.ts';
import { Archive } from './archive.ts';
import { Freshness } from './freshness.ts';
import { neighboursOf } from './input-classes.ts';
import { InputFeedback } from './input-feedback.ts';
import { MainPaths, type Provenance } from './main-paths.ts';
import { NeighbourArchive } from './neighbour-archive.ts';
import { Outcomes } from './outcomes.ts';
import { RegexMutantSearch } from './regex-mutants.ts';
import { StaticMutantSearch } from './static-mutants.ts';
import { SubjectBudgets } from './subject-budgets.ts';
import { Suspects } from './suspects.ts';
import { Targeting } from './targeting.ts';

export interface ExplorerOptions {
  /** Asked after each run. Once it says yes, the search ends with what it has. */
  shouldStop?: () => boolean;
  /** With `false` no mutant is run, so none dies, and the search keeps to the inputs that infect them. */
  runsMutants?: boolean;
  /** Module state that matters at all is renewed for every run, as when runs are compared with another version's. */
  needsFreshState?: boolean;
}

type Seed = [Program | undefined, { provenance?: Provenance; isInputClass?: boolean }];

/** The main loop: runs programs, archives those with new coverage, and runs each against the mutants that it infects. */
export class Explorer {
  readonly #session: SearchSession;
  readonly #archive: Archive;
  readonly #neighbourArchive: NeighbourArchive;
  readonly #budgets: SubjectBudgets;
  readonly #freshness: Freshness | undefined;
  readonly #feedback: InputFeedback;
  readonly #targeting: Targeting;
  readonly #suspects: Suspects;
  readonly #regexSearch: RegexMutantSearch;
  readonly #scale: number;
  readonly #shouldStop: () => boolean;
  readonly #runsMutants: boolean;
  readonly #alive: Set<number>;
  readonly #aliveStatic: number[];
  /** The best grade of each mutant's kills. It stays alive, with a low priority, while a better one could be had. */
  readonly #grades = new Map<number, number>();

  readonly #misses: Uint32Array;
  /** What each mutant's last miss cost. Where runs are dear, new programs pay better than further tries. */
  readonly #missEfforts: Float32Array;

  readonly #triedByObservation = new Map<string, Set<number>>();
  readonly #killers: Recording[] = [];
  readonly #sample: Recording[] = [];
  readonly #confirmed = new WeakMap<Recording, Recording | undefined>();
  readonly #outcomes: Outcomes;
  readonly #mainPaths: MainPaths;
  /** The mutants that a test could kill by pinning an accident, each with the subject of that test. */
  readonly #accidents = new Map<number, number>();
  /** Programs that may serve as parents, but not as tests. */
  readonly #unfit = new WeakSet<Program>();
  readonly #isIdle: boolean;
  #runs = 0;
  #lastProgress = 0;
  #stopsAtTouch = false;

  constructor(session: SearchSession, wanted: number[], scale: number, options: ExplorerOptions = {}) {
    const { staticMutants } = session.runner.loader;
    this.#session = session;
    this.#scale = scale;
    this.#shouldStop = () => (this.#stopsAtTouch && seenTouches().length > 0) || (options.shouldStop?.() ?? false);
    this.#runsMutants = options.runsMutants ?? true;
    this.#budgets = new SubjectBudgets(session.random);
    this.#freshness = options.needsFreshState ? undefined : new Freshness(session.runner);
    this.#feedback = new InputFeedback(session.values);
    this.#archive = new Archive(session);

    this.#suspects = new Suspects(session);
    this.#regexSearch = new RegexMutantSearch(session);
    this.#neighbourArchive = new NeighbourArchive(session.runner.loader.neighbours, session.random);
    this.#targeting = new Targeting(session, this.#archive, this.#neighbourArchive, this.#regexSearch);
    this.#alive = new Set(wanted.filter((mutant) => !staticMutants.has(mutant)));
    this.#aliveStatic = wanted.filter((mutant) => staticMutants.has(mutant));
    this.#misses = new Uint32Array(session.plan.mutants.length);
    this.#missEfforts = new Float32Array(session.plan.mutants.length);

    this.#outcomes = new Outcomes(session);
    this.#mainPaths = new MainPaths(session, this.#runsMutants);
    this.#isIdle = wanted.length === 0;
  }

  async run(): Promise<Exploration> {
    const { facts, runner } = this.#session;
    if (facts.subjects.length > 0) {
      const budget =
        (BUDGET.base + BUDGET.perMutant * this.#alive.size + PATIENCE.perPoorKill * this.#aliveStatic.length) *
        this.#scale;
      const limit = runner.effort + budget;
      await this.#runSeeds(limit);
      // Each subject has had its turn, so the engine can mock all that they touch at once.
      if (facts.mayMockMore) this.#stopsAtTouch = true;
      await this.#evolve(Math.max(limit, runner.effort + budget * BUDGET.afterSeeds));
      await this.#mainPaths.polish((program) => this.#evaluate(program, { provenance: 'searched' }));
      await new StaticMutantSearch(this.#session, this.#targeting, this.#regexSearch, this.#scale, {
        record: async (program) => (await this.#record(program))?.recording,
        evaluate: (program) => this.#evaluate(program),
        tryOn: (recording, mutant) => this.#tryOn(recording, mutant),
        isKilled: (mutant) => (this.#grades.get(mutant) ?? 0) > 0,
        shouldStop: this.#shouldStop,
      }).search(this.#aliveStatic, [...this.#killers, ...this.#sample]);
    }
    for (const subject of this.#targeting.unbuildable)
      this.#outcomes.all[subject]!.obstacle ??= { kind: 'unbuildable' };
    const isSound = (program: Program): boolean =>
      !program.steps.some(({ subject }) => subject !== undefined && this.#suspects.contradictsDocs(subject));
    return {
      facts,
      entry: runner.loader.entry,
      killers: this.#killers.map(({ program }) => program).filter(isSound),
      spares: [...this.#archive.entries, ...this.#sample]
        .map(({ program }) => program)
        .filter((program) => isSound(program) && !this.#unfit.has(program)),
      mainPaths: this.#mainPaths.all.filter(({ program }) => isSound(program)),
      killed: [...this.#grades.keys()].sort((a, b) => a - b),
      // Where no call went well, the mutants are simply untested.
      setAside: [...this.#accidents].flatMap(([mutant, subject]) =>
        !this.#grades.has(mutant) && this.#outcomes.hasSucceeded(subject) ? [mutant] : [],
      ),
      enteredFunctions: this.#archive.enteredFunctions,
      outcomes: this.#outcomes.all,
      suspects: this.#suspects.all,
      effort: runner.effort,
    };
  }

  /** Examples come first, then typical calls and their neighbours, since the first killer of a mutant tends to stay. */
  async #runSeeds(limit: number): Promise<void> {
    const { facts, programs, runner, values } = this.#session;
    for (const example of facts.examples) {
      const program = programs.fitted(example.program);
      for (const { node } of placesOf(program))
        if (node.kind === 'literal' && typeof node.value === 'string') values.scalars.learn(node.value);
      await runner.refresh();
      // Fitting may change a value, and the docs speak only of the one that they show.
      if (example.documented && !runner.skipIfFatal())
        this.#suspects.checkExample(example, await runner.record(example.program));
      if (this.#shouldStop()) return;
    }
    for (const [program, origin] of this.#seeds(limit)) {
      await this.#evaluate(program, origin);
      if (this.#shouldStop()) return;
    }
  }

  /** Lazy, so that each program draws on what the runs before it taught. Past `limit`, input classes are left out. */
  *#seeds(limit: number): Iterable<Seed> {
    const { facts, programs, runner } = this.#session;
    // With nothing to kill, or with more to mock first, the search only has to show what each subject touches.
    const isBrief = (): boolean => this.#isIdle || (facts.mayMockMore === true && seenTouches().length > 0);
    for (const example of facts.examples) yield [programs.fitted(example.program), { provenance: 'example' }];
    for (const subject of facts.subjects.keys())
      for (const program of this.#mainPaths.candidatesFor(subject, isBrief)) yield [program, { provenance: 'typical' }];
    for (const subject of facts.subjects.keys()) {
      const main = this.#mainPaths.of(subject);
      // Most of another file's functions never lead into this one.
      const isBorrowed = facts.subjects[subject]!.fn < 0 && facts.subjects.length > MAIN_PATH.siblings;
      let left = Math.max(MAIN_PATH.minNeighbours, isBorrowed ? 0 : MAIN_PATH.neighbours * this.#scale);
      for (const program of main ? neighboursOf(this.#session, main) : []) {
        if (left-- <= 0 || isBrief() || runner.effort > limit) break;
        yield [program, { provenance: 'searched', isInputClass: true }];
      }
    }
    for (let round = 0; round < SEEDS.perSubject; round++)
      for (const subject of facts.subjects.keys()) yield [this.#targeting.fresh(subject), { provenance: 'searched' }];
  }

  async #evolve(limit: number): Promise<void> {
    const { runner, owners } = this.#session;
    const start = (this.#lastProgress = runner.effort);
    for (let round = 0; runner.effort < limit && !this.#shouldStop(); round++) {
      await this.#runDue(limit);
      if (round % PATIENCE.roundsPerCheck === 0) {
        const targets = [...this.#alive].filter((mutant) => !runner.fatalMutants.has(mutant));
        const survivors = targets.filter((mutant) => !this.#grades.has(mutant)).length;
        // Mutants that act at load are searched afterwards, with the programs found here.
        const patience =
          (survivors + this.#aliveStatic.length === 0 ? 0 : PATIENCE.base) +
          PATIENCE.perSurvivor * survivors +
          PATIENCE.perPoorKill * (targets.length - survivors + this.#aliveStatic.length);
        const earned = PATIENCE.cap * this.#scale + (this.#lastProgress - start) * PATIENCE.capPerEffort;
        if (runner.effort - this.#lastProgress >= Math.min(patience * this.#scale, earned)) return;
        this.#targeting.focusOn(targets, this.#grades);
      }
      const { program, target } = this.#targeting.next();
      if (program && this.#budgets.allows(program, target === undefined ? undefined : owners[target]))
        await this.#evaluate(program, { target });
      runner.effort += EFFORT.perRound;
    }
  }

  async #runDue(limit: number): Promise<void> {
    const { runner, programs } = this.#session;
    while (runner.effort < limit && this.#alive.size > 0 && !this.#shouldStop()) {
      const [program, before] = [programs.due(), runner.effort];
      if (!program) return;
      await this.#evaluate(program);
      this.#lastProgress = Math.min(
        runner.effort,
        this.#lastProgress + (runner.effort - before) * PATIENCE.dueExemption,
      );
    }
  }

  /** A program with a `provenance` is always rated as a main path. */
  async #evaluate(
    program: Program | undefined,
    { target, provenance, isInputClass }: Seed[1] & { target?: number } = {},
  ): Promise<Recording | undefined> {
    const { runner, random, facts, programs } = this.#session;
    const attempt = program && (await this.#record(program, provenance !== undefined));
    if (!attempt) return undefined;
    const { recording, execution } = attempt;
    this.#feedback.noteKinds(attempt.program, attempt);
    this.#budgets.note(attempt.program, effortOf(attempt.fuel));
    // A run that failed may still have got somewhere new, and a small change may repair it.
    if (!recording && (execution.flaw === 'setup' || execution.flaw === 'fuel' || execution.flaw === 'effect'))
      return undefined;
    const isSetUpFailure = recording !== undefined && this.#outcomes.isSetUpFailure(recording);
    if (isSetUpFailure) this.#unfit.add(recording.program);
    const isUsable = recording !== undefined && !isSetUpFailure && isAdmissible(recording);
    const makeParent = (): Parent => this.#parentOf(recording?.program ?? attempt.program, attempt);
    const size = sizeOf(attempt.program);
    const isNew = this.#archive.consider(runner.probe, isUsable ? this.#alive : NO_MUTANTS, size, makeParent);
    const isNewNearby = this.#neighbourArchive.consider(size, makeParent);
    if (isNew || (isUsable && this.#feedback.isRareSuccess(recording))) this.#feedback.learnFrom(attempt);
    // What a call has put off shows only after a wait. A scenario does its own waiting.
    const { steps } = attempt.program;
    const mayWait = attempt.usage.timers && steps.at(-1)!.expr.kind !== 'wait';
    if (mayWait && (isNew || provenance === 'typical') && !facts.subjects[subjectOf(attempt.program)]!.drive)
      this.#targeting.enqueue(programs.withWait(attempt.program, steps.length));
    if (!isUsable) return undefined;
    this.#session.programs.noteRun(recording);
    const isAccident = strayTextIn(recording, facts) !== undefined;
    const reached = [...runner.probe.touchedMutants];
    if (!isAccident) this.#keepAsSample(recording, isNew);

    const key = observationKeyOf(recording);
    const triedAlready = this.#triedByObservation.get(key) ?? this.#triedByObservation.set(key, new Set()).get(key)!;
    const worthTrying = runner.probe.touchedMutants.filter((mutant) => {
      if (!this.#alive.has(mutant) || !runner.infects(mutant)) return false;
      if (isAccident && (this.#accidents.has(mutant) || this.#grades.has(mutant))) return false;
      if (gradeOf(this.#session, recording, mutant) <= (this.#grades.get(mutant) ?? -1)) return false;
      if (mutant === target || this.#misses[mutant] === 0) return true;
      // Each input class is run once, and may be the only one that shows a survivor.
      const thrift = Math.min(1, RETRY.effortPerMiss / this.#missEfforts[mutant]!);
      if (isInputClass && !this.#grades.has(mutant) && thrift === 1) return true;
      // Other seeds are much alike, and would use up a mutant's tries.
      if (provenance && !isNew && this.#misses[mutant]! > RETRY.freeMisses) return false;
      const isPromising =
        isNew || isNewNearby || (runner.probe.levels[mutant] === DIFFERS && !triedAlready.has(mutant));
      const allowance =
        RETRY.freeMisses *
        (isPromising ? RETRY.whenNew : runner.probe.levels[mutant] === DIFFERS ? 1 : RETRY.whenUncertain);
      const odds = Math.min(1, (allowance * (isNew ? thrift : thrift ** 2)) / this.#misses[mutant]!);
      return random.chance(odds * this.#budgets.oddsFor(recording));
    });
    let cut: number | undefined;
    for (const mutant of worthTrying) {
      triedAlready.add(mutant);
      const misses = this.#misses[mutant]!;
      if (!(await this.#tryOn(recording, mutant)) && !this.#grades.has(mutant)) cut ??= runner.showsEarlierAt;
      // So many forced tries say little about whether it is equivalent.
      if (isInputClass && misses > RETRY.freeMisses) this.#misses[mutant] = misses;
    }
    const isWanted =
      ++this.#runs % MAIN_PATH.runsPerRating === 0 && this.#mainPaths.isWanting(subjectOf(recording.program));
    if (!isAccident && !this.#isIdle && (provenance || isNew || isWanted) && !this.#shouldStop())
      await this.#mainPaths.consider(recording, reached, provenance ?? 'searched');
    if (cut !== undefined && !this.#shouldStop())
      await this.#evaluate({ ...recording.program, steps: recording.program.steps.slice(0, cut + 1) }, { target });
    return recording;
  }

  #keepAsSample(recording: Recording, isNew: boolean): void {
    const { random } = this.#session;
    if (this.#sample.length < ARCHIVE.sampleSize) this.#sample.push(recording);
    else if (random.chance(isNew ? 1 : ARCHIVE.resample))
      this.#sample[random.between(0, ARCHIVE.sampleSize - 1)] = recording;
  }

  /** Runs a program. If a mock lacks a reply or a promise never settles, repairs the program and runs it again. */
  async #record(
    program: Program,
    isTypical = false,
    mayRepair = true,
  ): Promise<(Attempt & { program: Program }) | undefined> {
    const { runner, programs, values } = this.#session;
    if (this.#budgets.isBanned(program)) return undefined;
    if (runner.skipIfFatal()) return void this.#budgets.noteFatal(program);
    await (this.#freshness?.beforeRun() ?? runner.refreshIfDue());
    const wasFresh = !runner.isDirty;
    const attempt = await runner.record(program, true);
    this.#freshness?.afterRun(attempt.recording, wasFresh);
    if (this.#shouldStop()) return undefined;
    const { flaw, handlings } = attempt.execution;
    const unanswered = [...attempt.usage.mockTargets].find((mockTarget) => !program.stubs?.[mockTarget]);
    if (mayRepair && unanswered !== undefined) {
      const stubbed = values.attempt(() =>
        isTypical ? programs.withTypicalStub(program, unanswered) : programs.withStub(program, unanswered),
      );
      if (stubbed) return this.#record(stubbed, isTypical);
    }
    const stuck = handlings.length - 1;
    if (mayRepair && flaw === 'hang')
      return this.#record(
        { ...program, steps: program.steps.with(stuck, { ...program.steps[stuck]!, isDetached: true }) },
        isTypical,
        false,
      );

    this.#suspects.noteCrash(program, attempt, (subject) => this.#mainPaths.of(subject));
    this.#outcomes.note(program, attempt);
    return { ...attempt, program };
  }

  async #tryOn(recording: Recording, mutant: number): Promise<boolean> {
    const { runner } = this.#session;
    if (!this.#runsMutants || this.#shouldStop()) return false;
    const before = runner.effort;
    const stable = (await runner.compare(recording, mutant, false)) ? await this.#confirm(recording) : undefined;
    const shown = stable && (await runner.compare(stable, mutant, true));
    const evidence = stable && soundPartOf(this.#session, stable, mutant, shown);
    if (shown && !evidence) this.#accidents.set(mutant, subjectOf(stable.program));
    const grade = evidence ? gradeOf(this.#session, stable, mutant, evidence) : -1;
    if (!stable || grade <= (this.#grades.get(mutant) ?? -1)) {
      this.#misses[mutant]! += Math.ceil((runner.effort - before) / RETRY.effortPerMiss);
      this.#missEfforts[mutant] = runner.effort - before;
      return false;
    }
    if (!this.#killers.includes(stable)) this.#killers.push(stable);
    if (!this.#grades.has(mutant)) this.#lastProgress = runner.effort;
    this.#grades.set(mutant, grade);
    if (grade === BEST_GRADE) this.#alive.delete(mutant);
    return true;
  }

  /** Records the program again as its test would run, on fresh module state, and drops unstable observations. */
  async #confirm(recording: Recording): Promise<Recording | undefined> {
    if (this.#confirmed.has(recording)) return this.#confirmed.get(recording);
    const { runner } = this.#session;
    await runner.refresh();
    const fresh = (await runner.record(recording.program)).recording;
    if (fresh?.thrown?.message !== recording.thrown?.message) runner.isStateBenign = false;
    const stable = fresh && (await runner.stabilise(fresh));
    const usable = stable && isAdmissible(stable) ? stable : undefined;
    if (!usable) this.#outcomes.all[subjectOf(recording.program)]!.obstacle = { kind: 'unstable' };
    this.#confirmed.set(recording, usable);
    if (usable) this.#confirmed.set(usable, usable);
    return usable;
  }

  #parentOf(program: Program, { execution, usage }: Attempt): Parent {
    const members: Parent['members'] = new Map();
    for (const [step, value] of execution.evaluator.variables) {
      const callable = callableMembers(value, this.#session.snapshotter);
      if (callable.length > 0) members.set(step, callable);
    }
    return { program, members, usage };
  }
}

/** Sums up what a recording observes: its last call and callback. A mutant missed under one key may show under another. */
function observationKeyOf({ program, observations, thrown }: Recording): string {
  const { expr, subject } = program.steps.at(-1)!;
  const [callee] = expr.items;
  const lastCalled = observations.findLast((each) => each && wasCalled(each))?.target;
  return `${subject} ${callee?.kind === 'get' && callee.key} ${!thrown} ${lastCalled && 'node' in lastCalled ? lastCalled.node.slot?.name : lastCalled?.on}`;
}

const NO_MUTANTS: ReadonlySet<number> = new Set();
