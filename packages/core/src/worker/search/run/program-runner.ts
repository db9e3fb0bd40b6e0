import { messageOf } from '../../../shared/errors.ts';
import type { Activity } from '../../../shared/jobs/protocol.ts';
import { sizeOf, type Program } from '../../../shared/program.ts';
import type { AmbientUsage, Evidence, Observable, Recording } from '../../../shared/recording.ts';
import { MAX_TEXT } from '../../../shared/snapshot.ts';
import { ZONES } from '../../../shared/zones.ts';
import { fuelLimitFor } from '../../mutation/mutant-runner.ts';
import { isCrash } from '../../runtime/crashes.ts';
import { heartbeat } from '../../runtime/heartbeat.ts';
import { MAY_DIFFER, runtime, type Probe } from '../../runtime/probe.ts';
import { differenceFrom, masked, type Snapshotter } from '../../runtime/snapshotter.ts';
import type { Ambient } from './ambient.ts';
import { CALLBACK_TEXT } from './evaluate.ts';
import type { Execution, Executor } from './execute.ts';
import type { ModuleLoader, ModuleSet } from './module-loader.ts';
import { earlierCallIn, isWorthKeeping, ofLastCall } from './relevance.ts';
import { RunCounter } from './run-counter.ts';

/** No reviewer wants a test that takes longer than this many calls and loop rounds. */
const PROGRAM_FUEL = 60_000;
const STUCK_MS = 2000;
const FUEL_PER_EFFORT = 150;
/** Building, passing and looking at this many values takes about as long as a small run. */
const NODES_PER_EFFORT = 40;
/** Past this effort for a load, mutated and second module sets share the modules whose state has proved harmless. */
const CHEAP_LOAD = 60;
const MAX_MUTATED_MODULE_SETS = 256;
/** A value with more unstable parts than this is not asserted at all. */
const MAX_MASKS = 6;
/** What depends on secure random numbers must come out the same this often. */
const TRIALS_FOR_LUCK = 64;
const WORK_PER_REFRESH = 6;
const WITNESSES = 4;
/** A mutant that has run on without end this often gets far less fuel from then on, since such runs cost the most. */
const PATIENT_RUNS = 2;
const shortLeash = (fuel: number): number => Math.min(fuel * 5, fuel * 2 + 3000) + 200;
const HOME_ZONE = 'UTC';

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
  home: ModuleSet;
  executor: Executor;
  ambient: Ambient;
  snapshotter: Snapshotter;
  fatal: Activity[];
  /** For a job with several runners, which must number its programs alike. */
  counter?: RunCounter;
  observer?: RunObserver;
}

export function effortOf(fuel: number): number {
  return 1 + fuel / FUEL_PER_EFFORT;
}

/** Runs programs with and without mutants, and counts the effort in units that are the same on every machine. */
export class ProgramRunner {
  effort = 0;
  readonly loader: ModuleLoader;
  readonly #executor: Executor;
  readonly #ambient: Ambient;
  readonly #snapshotter: Snapshotter;
  readonly #counter: RunCounter;
  readonly #observer: RunObserver | undefined;
  /** Mutants that take down the worker or the module's load, which any test would notice. */
  readonly doomed: Set<number>;
  readonly #mutated = new Map<number, ModuleSet>();
  #home: ModuleSet;
  #other: ModuleSet | undefined;
  /** So far, no state that a run left in a module has changed what another shows: it is a cache, or it balances out. */
  isStateBenign = true;
  /** The step before the last at which the latest mutant to be compared already showed. */
  showsEarlierAt: number | undefined;
  readonly #witnesses: Recording[] = [];
  readonly #isSteady = new WeakMap<Recording, boolean>();
  /** Mutants in code that only fresh module state reaches, such as the filling of a cache. */
  readonly #hiddenByState = new Set<number>();
  #refreshDueAt = 0;
  #reloadEffort = 0;
  readonly #endlessRuns = new Map<number, number>();

  constructor(parts: ProgramRunnerParts) {
    this.loader = parts.loader;
    this.#home = parts.home;
    this.#executor = parts.executor;
    this.#ambient = parts.ambient;
    this.#snapshotter = parts.snapshotter;
    this.#counter = parts.counter ?? new RunCounter(parts.fatal);
    this.#observer = parts.observer;
    this.doomed = new Set(parts.fatal.filter(({ kind }) => kind === 'mutant').map(({ id }) => id));
    parts.ambient.zone = HOME_ZONE;
  }

  get probe(): Probe {
    return this.loader.probe;
  }

  get isDirty(): boolean {
    return this.#home.dirty.size > 0;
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
    this.#home = await this.#load(-1, 0);
    this.#reloadEffort = this.effort - before;
    this.#refreshDueAt = this.effort + this.#reloadEffort * WORK_PER_REFRESH;
  }

  /** Refreshes only if it matters or costs little, since one load takes as long as many runs. */
  async freshen(): Promise<void> {
    if (!this.isStateBenign || this.effort >= this.#refreshDueAt) await this.refresh();
  }

  /** Runs a program unmutated. Afterwards the probe holds its trace, and with `isExploring` so do its neighbours. */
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
    heartbeat('program', this.#counter.current, STUCK_MS);
    const traced = isExploring ? [probe, ...this.loader.neighbours] : [probe];
    for (const each of traced) {
      each.clear();
      each.isTracing = true;
    }
    const execution = await this.#executor.run(program, this.#home, PROGRAM_FUEL, (target, value) => {
      const snapshot = isWorthKeeping(target, value, program) ? this.#snapshotter.capture(value) : undefined;
      const isBlank =
        !snapshot ||
        snapshot.kind === 'opaque' ||
        snapshot.kind === 'function' ||
        (snapshot.kind === 'object' && snapshot.keys.length === 0 && !snapshot.isWhole);
      observations.push(isBlank ? undefined : { target, snapshot });
    });
    for (const each of traced) each.isTracing = false;
    const size = sizeOf(program) + this.#snapshotter.seen - seenBefore;
    const fuel = this.#spend(PROGRAM_FUEL, size * 2);
    const changesModuleState = this.loader.noteDirty(this.#home);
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
    const type = error instanceof Error ? error.constructor.name : typeof error;
    if (isCrash(error)) return { fuel, execution, usage, crash: messageOf(error) };
    const isUnassertable =
      execution.thrown &&
      ((!(error instanceof Error) && typeof error !== 'string') || messageOf(error).includes(CALLBACK_TEXT));
    if (isUnassertable || !steps.some(({ subject }) => subject !== undefined)) return { fuel, execution, usage };
    const thrown = execution.thrown && { message: messageOf(error).slice(0, MAX_TEXT), type };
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

  /** How a recording's test would notice a mutant. With `isStrict`, module state cannot be the cause. */
  async compare(recording: Recording, mutant: number, isStrict: boolean): Promise<Evidence | undefined> {
    if (this.doomed.has(mutant)) return undefined;
    const isStatic = this.loader.staticMutants.has(mutant);
    if (!isStatic && this.isDirty && (await this.#needsFreshState(recording, mutant, isStrict))) await this.refresh();
    const moduleSet = isStatic ? await this.#moduleSetWith(mutant) : this.#home;
    if (moduleSet.failure) return void this.doomed.add(mutant);
    const isInDoubt = !isStatic && this.isDirty;
    heartbeat('mutant', mutant, STUCK_MS);
    Object.assign(this.probe, { active: mutant, wasActiveReached: false });
    const endings = this.#endlessRuns.get(mutant) ?? 0;
    const evidence = await this.#replay(recording, moduleSet, endings < PATIENT_RUNS ? fuelLimitFor : shortLeash);
    if (runtime.fuel < 0) this.#endlessRuns.set(mutant, endings + 1);
    this.probe.active = -1;
    this.loader.noteDirty(moduleSet);
    // A full cache can hide a mutant, and what an earlier mutant left in it can pass for this one's doing.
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
    heartbeat('program', this.#counter.current, STUCK_MS);
    const evidence = await this.#replay(recording, this.#home);
    this.loader.noteDirty(this.#home);
    return evidence === undefined;
  }

  /** The recording less whatever changes with the time zone or from load to load. */
  async stabilise(recording: Recording): Promise<Recording | undefined> {
    const stable = { ...recording, observations: [...recording.observations] };
    const zones = recording.usage.dates ? Object.values(ZONES) : [HOME_ZONE];
    const trials = recording.usage.draws > 0 ? TRIALS_FOR_LUCK : zones.length;
    for (let trial = 0, masks = 0; trial < trials;) {
      if (
        !this.#other ||
        (this.#other.dirty.size > 0 && ((recording.usage.dates && trial < zones.length) || !this.isStateBenign))
      )
        this.#other = await this.#load(-1, 1);
      if (this.#other.failure) return undefined;
      heartbeat('program', this.#counter.current, STUCK_MS);
      this.#ambient.zone = zones[trial % zones.length]!;
      const evidence = await this.#replay(stable, this.#other);
      this.#ambient.zone = HOME_ZONE;
      this.loader.noteDirty(this.#other);
      if (typeof evidence === 'string') return undefined;
      if (evidence) masks++;
      else trial++;
      for (const { observation, path } of evidence ?? []) {
        const { target, snapshot } = stable.observations[observation]!;
        const rest = masks <= MAX_MASKS ? masked(snapshot, path) : undefined;
        stable.observations[observation] = rest && { target, snapshot: rest };
      }
    }
    await this.#checkState(stable);
    return stable;
  }

  /** Call right after a run from fresh state. */
  async #checkState(recording: Recording): Promise<void> {
    if (!this.isStateBenign) return;
    this.#witnesses.push(recording);
    if (!recording.changesModuleState) return;
    for (const witness of new Set([...this.#witnesses.slice(-WITNESSES), ...this.#witnesses.slice(0, WITNESSES)])) {
      this.isStateBenign &&= await this.isRepeatable(witness);
    }
  }

  async #replay(
    { program, observations, handlings, thrown, fuel, size }: Recording,
    moduleSet: ModuleSet,
    leash = fuelLimitFor,
  ): Promise<Evidence | undefined> {
    const differences: Exclude<Evidence, string> = [];
    let observation = -1;
    const limit = leash(fuel);
    const observe = (_: Observable, value: unknown): void => {
      const expected = observations[++observation];
      const path = expected && differenceFrom(expected.snapshot, value);
      if (path) differences.push({ observation, path });
    };
    const execution = await this.#executor.run(program, moduleSet, limit, observe, handlings);
    this.#spend(limit, size);
    const throwsAlike = thrown
      ? execution.thrown && messageOf(execution.thrown.error).includes(thrown.message)
      : !execution.thrown;
    if (execution.handlings.length < handlings.length) return 'breaks set-up';
    if (execution.flaw || !throwsAlike) return 'breaks';
    return differences.length > 0 ? differences : undefined;
  }

  #spend(limit: number, size: number): number {
    const used = limit - Math.max(runtime.fuel, 0);
    this.effort += effortOf(used) + Math.max(0, size / NODES_PER_EFFORT - 0.5) + (this.#ambient.usage.timers ? 4 : 0);
    return used;
  }

  async #moduleSetWith(mutant: number): Promise<ModuleSet> {
    let moduleSet = this.#mutated.get(mutant);
    this.#mutated.delete(mutant);
    if (!moduleSet || (moduleSet.dirty.size > 0 && !this.isStateBenign)) moduleSet = await this.#load(mutant, 0);
    this.#mutated.set(mutant, moduleSet);
    if (this.#mutated.size > MAX_MUTATED_MODULE_SETS) this.#mutated.delete(this.#mutated.keys().next().value!);
    return moduleSet;
  }

  async #load(mutant: number, variant: number): Promise<ModuleSet> {
    const before = this.loader.effort;
    const isSecondary = mutant >= 0 || variant !== 0;
    const moduleSet = await this.loader.load(
      mutant,
      variant,
      isSecondary && this.isStateBenign && this.#reloadEffort > CHEAP_LOAD ? 'source' : 'changed',
    );
    this.effort += this.loader.effort - before;
    return moduleSet;
  }
}
