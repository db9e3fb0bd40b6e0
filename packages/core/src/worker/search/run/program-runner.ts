import { messageOf } from '../../../shared/errors.ts';
import type { Activity } from '../../../shared/jobs/protocol.ts';
import { OTHER_LOCALES } from '../../../shared/outside-inputs.ts';
import { sizeOf, type Program } from '../../../shared/program.ts';
import type { AmbientUsage, Evidence, Observable, Recording } from '../../../shared/recording.ts';
import { ZONES } from '../../../shared/zones.ts';
import { fuelLimitFor } from '../../mutation/mutant-runner.ts';
import { isCrash, isMissingValueCrash } from '../../runtime/crashes.ts';
import { heartbeat } from '../../runtime/heartbeat.ts';
import { MAY_DIFFER, runtime, type Probe } from '../../runtime/probe.ts';
import { differenceFrom, masked, type Snapshotter } from '../../runtime/snapshotter.ts';
import { isSameError, snapshotOfError } from '../../runtime/thrown.ts';
import { EFFORT, RELOAD, RUN } from '../tuning.ts';
import type { Ambient } from './ambient.ts';
import { CALLBACK_TEXT } from './evaluate.ts';
import type { Execution, Executor } from './execute.ts';
import type { ModuleLoader, ModuleSet } from './module-loader.ts';
import { earlierCallIn, isWorthKeeping, ofLastCall } from './relevance.ts';
import { RunCounter } from './run-counter.ts';

/** The fuel for a mutant that keeps running out, given what the unmutated run used. */
const reducedFuelFor = (fuel: number): number => Math.min(fuel * 5, fuel * 2 + 3000) + 200;
const DEFAULT_ZONE = 'UTC';

export interface Attempt {
  recording?: Recording;
  execution: Execution;
  usage: AmbientUsage;
  /** An error of the JavaScript engine, as opposed to one that the code raised. */
  crash?: string;
  fuel: number;
}

/** Follows the runs of unmutated code that a search makes. */
export interface RunObserver {
  /** It may run code itself. */
  beforeRun(program: Program): Promise<void>;
  /** It must run no code, since the search is about to read the run's trace. */
  afterRun(program: Program, attempt: Attempt): void;
  /** The search wants fresh module state. */
  beforeRefresh(): Promise<void>;
}

export interface ProgramRunnerParts {
  loader: ModuleLoader;
  moduleSet: ModuleSet;
  executor: Pick<Executor, 'run'>;
  ambient: Ambient;
  snapshotter: Snapshotter;
  fatal: Activity[];
  /** For a job with several runners, which must number its programs alike. */
  counter?: RunCounter;
  observer?: RunObserver;
}

export function effortOf(fuel: number): number {
  return 1 + fuel / EFFORT.fuelPerUnit;
}

/** Runs programs with and without mutants, and counts the effort in units that are the same on every machine. */
export class ProgramRunner {
  effort = 0;
  readonly loader: ModuleLoader;
  readonly #executor: ProgramRunnerParts['executor'];
  readonly #ambient: Ambient;
  readonly #snapshotter: Snapshotter;
  readonly #counter: RunCounter;
  readonly #observer: RunObserver | undefined;
  /** Mutants that end the worker or break the module's load, which any test would notice. */
  readonly fatalMutants: Set<number>;
  readonly #mutated = new Map<number, ModuleSet>();
  /** The modules on which programs are recorded. A mutant that does not act at load is switched on in these too. */
  #moduleSet: ModuleSet;
  /** A second load, with other random numbers and another time, on which unstable values show. */
  #other: ModuleSet | undefined;
  /** No run has yet been affected by module state that another left behind, as is usual when that state is a cache. */
  isStateBenign = true;
  /** Set by `compare`: the earlier step whose result the mutant already changed, if any. A program cut there kills it. */
  showsEarlierAt: number | undefined;
  /** Recordings made on fresh state, which `#checkState` replays on changed state. */
  readonly #freshRecordings: Recording[] = [];
  readonly #isSteady = new WeakMap<Recording, boolean>();
  /** Mutants in code that only fresh module state reaches, such as the filling of a cache. */
  readonly #hiddenByState = new Set<number>();
  #refreshDueAt = 0;
  #reloadEffort = 0;
  readonly #endlessRuns = new Map<number, number>();

  constructor(parts: ProgramRunnerParts) {
    this.loader = parts.loader;
    this.#moduleSet = parts.moduleSet;
    this.#executor = parts.executor;
    this.#ambient = parts.ambient;
    this.#snapshotter = parts.snapshotter;
    this.#counter = parts.counter ?? new RunCounter(parts.fatal);
    this.#observer = parts.observer;
    this.fatalMutants = new Set(parts.fatal.filter(({ kind }) => kind === 'mutant').map(({ id }) => id));
    parts.ambient.zone = DEFAULT_ZONE;
  }

  get probe(): Probe {
    return this.loader.probe;
  }

  get isDirty(): boolean {
    return this.#moduleSet.dirty.size > 0;
  }

  /** Call before each program. Says whether it ended an earlier worker, and so must not run. */
  skipIfFatal(): boolean {
    return this.#counter.nextIsFatal();
  }

  /** Gives the unmutated code fresh module state, if a run changed it. */
  async refresh(): Promise<void> {
    if (this.#observer) await this.#observer.beforeRefresh();
    if (!this.isDirty) return;
    const before = this.effort;
    this.#moduleSet = await this.#load(-1, 0);
    this.#reloadEffort = this.effort - before;
    this.#refreshDueAt = this.effort + this.#reloadEffort * RELOAD.workPerReload;
  }

  /** Refreshes only if it matters or costs little, since one load takes as long as many runs. */
  async refreshIfDue(): Promise<void> {
    if (!this.isStateBenign || this.effort >= this.#refreshDueAt) await this.refresh();
  }

  /** Runs a program unmutated. The file's probe then holds its trace, as do other modules' with `isExploring`. */
  async record(program: Program, isExploring = false): Promise<Attempt> {
    if (this.#observer) await this.#observer.beforeRun(program);
    const attempt = await this.#record(program, isExploring);
    this.#observer?.afterRun(program, attempt);
    return attempt;
  }

  async #record(program: Program, isExploring: boolean): Promise<Attempt> {
    const { probe } = this;
    const observations: Recording['observations'] = [];
    const seenBefore = this.#snapshotter.seen;
    heartbeat('program', this.#counter.current, RUN.stuckMs);
    const traced = isExploring ? [probe, ...this.loader.neighbours] : [probe];
    for (const each of traced) {
      each.clear();
      each.isTracing = true;
    }
    const caught = (runtime.caught = []);
    const execution = await this.#executor.run(program, this.#moduleSet, RUN.fuel, (target, value) => {
      const snapshot = isWorthKeeping(target, value, program) ? this.#snapshotter.capture(value) : undefined;
      const isBlank =
        !snapshot ||
        snapshot.kind === 'opaque' ||
        snapshot.kind === 'function' ||
        (snapshot.kind === 'object' && snapshot.keys.length === 0 && !snapshot.isWhole);
      observations.push(isBlank ? undefined : { target, snapshot });
    });
    for (const each of traced) each.isTracing = false;
    runtime.caught = undefined;
    const size = sizeOf(program) + this.#snapshotter.seen - seenBefore;
    const fuel = this.#spend(RUN.fuel, size * 2);
    const changesModuleState = this.loader.noteDirty(this.#moduleSet);
    const { usage } = this.#ambient;
    const callsUnused = execution.evaluator.tracked.some(
      ({ node, calls }) => node.kind === 'function' && node.isUnused && calls?.length,
    );
    const stubs = [...usage.mockTargets].map((mockTarget) => program.stubs?.[mockTarget]);
    if (callsUnused || stubs.some((stub) => !stub || (stub.kind === 'function' && stub.isUnused)))
      execution.flaw = 'setup';
    if (execution.flaw) return { fuel, execution, usage };

    const { handlings } = execution;
    const steps = program.steps.slice(0, handlings.length);
    const error = execution.thrown?.error;
    const crash = isCrash(error) ? error : caught.find(isMissingValueCrash);
    if (crash) return { fuel, execution, usage, crash: messageOf(crash) };
    const thrown = execution.thrown && snapshotOfError(error, this.#snapshotter);
    const isUnassertable = execution.thrown && (!thrown || thrown.message.includes(CALLBACK_TEXT));
    if (isUnassertable || !steps.some(({ subject }) => subject !== undefined)) return { fuel, execution, usage };
    const recording = {
      program: { ...program, steps },
      handlings,
      thrown,
      observations,
      tracked: execution.evaluator.tracked.map(({ node }) => node),
      usage,
      fuel,
      size,
      changesModuleState,
    };
    return { fuel, execution, usage, recording };
  }

  /** Whether the last recorded run could have gone differently under a mutant. */
  infects(mutant: number): boolean {
    return this.probe.levels[mutant]! >= MAY_DIFFER || this.loader.staticMutants.has(mutant);
  }

  /** Runs a mutant, and says how the recording's test would notice it. `isStrict` rules out leftover state as the cause. */
  async compare(recording: Recording, mutant: number, isStrict: boolean): Promise<Evidence | undefined> {
    if (this.fatalMutants.has(mutant)) return undefined;
    const isStatic = this.loader.staticMutants.has(mutant);
    if (!isStatic && this.isDirty && (await this.#needsFreshState(recording, mutant, isStrict))) await this.refresh();
    const moduleSet = isStatic ? await this.#moduleSetWith(mutant) : this.#moduleSet;
    if (moduleSet.failure) return void this.fatalMutants.add(mutant);
    const isInDoubt = !isStatic && this.isDirty;
    heartbeat('mutant', mutant, RUN.stuckMs);
    Object.assign(this.probe, { active: mutant, wasActiveReached: false });
    const endings = this.#endlessRuns.get(mutant) ?? 0;
    const evidence = await this.#replay(
      recording,
      moduleSet,
      endings < RUN.endlessRuns ? fuelLimitFor : reducedFuelFor,
    );
    if (runtime.fuel < 0) this.#endlessRuns.set(mutant, endings + 1);
    this.probe.active = -1;
    this.loader.noteDirty(moduleSet);
    // Changed state misleads both ways: a cache hit skips the mutant, and an entry left by another looks like a kill.
    const isHidden = isInDoubt && !evidence && !this.probe.wasActiveReached;
    if (isHidden) this.#hiddenByState.add(mutant);
    if (isHidden || (isInDoubt && isStrict && evidence && !(await this.isRepeatable(recording)))) {
      await this.refresh();
      return this.compare(recording, mutant, true);
    }
    this.showsEarlierAt = typeof evidence === 'object' ? earlierCallIn(evidence, recording) : undefined;
    return typeof evidence === 'object' ? ofLastCall(evidence, recording) : evidence;
  }

  async #needsFreshState(recording: Recording, mutant: number, isStrict: boolean): Promise<boolean> {
    if (this.#hiddenByState.has(mutant) && recording.changesModuleState) return true;
    if (this.isStateBenign) return false;
    if (isStrict) return true;
    // Even where some state matters, most programs do not depend on it.
    if (!this.#isSteady.has(recording)) this.#isSteady.set(recording, await this.isRepeatable(recording));
    return !this.#isSteady.get(recording);
  }

  /** Replays a recording in the current module state, however dirty. */
  async isRepeatable(recording: Recording): Promise<boolean> {
    heartbeat('program', this.#counter.current, RUN.stuckMs);
    const evidence = await this.#replay(recording, this.#moduleSet);
    this.loader.noteDirty(this.#moduleSet);
    return evidence === undefined;
  }

  /** The recording without the observations that change with the time zone, with the locale or from load to load. */
  async stabilise(recording: Recording): Promise<Recording | undefined> {
    const stable = { ...recording, observations: [...recording.observations] };
    const zones = recording.usage.dates ? Object.values(ZONES) : [DEFAULT_ZONE];
    const locales = recording.usage.locale ? OTHER_LOCALES : [];
    const trials = Math.max(recording.usage.draws > 0 ? RUN.randomTrials : 0, zones.length, locales.length);
    for (let trial = 0, masks = 0; trial < trials;) {
      if (
        !this.#other ||
        (this.#other.dirty.size > 0 && ((recording.usage.dates && trial < zones.length) || !this.isStateBenign))
      )
        this.#other = await this.#load(-1, 1);
      if (this.#other.failure) return undefined;
      heartbeat('program', this.#counter.current, RUN.stuckMs);
      this.#ambient.zone = zones[trial % zones.length]!;
      this.#ambient.locale = locales[trial];
      const evidence = await this.#replay(stable, this.#other);
      this.#ambient.locale = undefined;
      this.#ambient.zone = DEFAULT_ZONE;
      this.loader.noteDirty(this.#other);
      if (typeof evidence === 'string') {
        if (!stable.thrown?.fields || stable.thrown.isObject) return undefined;
        // An error may hold a time or a random id.
        stable.thrown = { ...stable.thrown, fields: undefined };
        continue;
      }
      if (evidence) masks++;
      else trial++;
      for (const { observation, path } of evidence ?? []) {
        const { target, snapshot } = stable.observations[observation]!;
        const rest = masks <= RUN.maxMasks ? masked(snapshot, path) : undefined;
        stable.observations[observation] = rest && { target, snapshot: rest };
      }
    }
    await this.#checkState(stable);
    return stable;
  }

  /** Finds out whether the state that a run left affects other runs. Call right after a run from fresh state. */
  async #checkState(recording: Recording): Promise<void> {
    if (!this.isStateBenign) return;
    this.#freshRecordings.push(recording);
    if (!recording.changesModuleState) return;
    for (const earlier of new Set([
      ...this.#freshRecordings.slice(-RELOAD.stateChecks),
      ...this.#freshRecordings.slice(0, RELOAD.stateChecks),
    ])) {
      this.isStateBenign &&= await this.isRepeatable(earlier);
    }
  }

  async #replay(
    { program, observations, handlings, thrown, fuel, size }: Recording,
    moduleSet: ModuleSet,
    limitFor = fuelLimitFor,
  ): Promise<Evidence | undefined> {
    const differences: Exclude<Evidence, string> = [];
    let observation = -1;
    const limit = limitFor(fuel);
    const observe = (_: Observable, value: unknown): void => {
      const expected = observations[++observation];
      const path = expected && differenceFrom(expected.snapshot, value);
      if (path) differences.push({ observation, path });
    };
    const execution = await this.#executor.run(program, moduleSet, limit, observe, handlings);
    this.#spend(limit, size);
    const throwsAlike = thrown ? execution.thrown && isSameError(thrown, execution.thrown.error) : !execution.thrown;
    if (execution.handlings.length < handlings.length) return 'breaks set-up';
    if (execution.flaw || !throwsAlike) return 'breaks';
    return differences.length > 0 ? differences : undefined;
  }

  #spend(limit: number, size: number): number {
    const used = limit - Math.max(runtime.fuel, 0);
    this.effort +=
      effortOf(used) +
      Math.max(0, size / EFFORT.valuesPerUnit - 0.5) +
      (this.#ambient.usage.timers ? EFFORT.withTimers : 0);
    return used;
  }

  async #moduleSetWith(mutant: number): Promise<ModuleSet> {
    let moduleSet = this.#mutated.get(mutant);
    this.#mutated.delete(mutant);
    if (!moduleSet || (moduleSet.dirty.size > 0 && !this.isStateBenign)) moduleSet = await this.#load(mutant, 0);
    this.#mutated.set(mutant, moduleSet);
    if (this.#mutated.size > RELOAD.maxMutatedSets) this.#mutated.delete(this.#mutated.keys().next().value!);
    return moduleSet;
  }

  async #load(mutant: number, variant: number): Promise<ModuleSet> {
    const before = this.loader.effort;
    const isSecondary = mutant >= 0 || variant !== 0;
    const moduleSet = await this.loader.load(
      mutant,
      variant,
      isSecondary && this.isStateBenign && this.#reloadEffort > RELOAD.cheapEffort ? 'source' : 'changed',
    );
    this.effort += this.loader.effort - before;
    return moduleSet;
  }
}
