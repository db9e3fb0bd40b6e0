import { saveModules } from '../../host/worker/modules.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { Activity } from '../../shared/jobs/protocol.ts';
import type { Program } from '../../shared/program.ts';
import type { Driver } from '../runtime/driver.ts';
import { ModuleLoader, type ModuleSet } from '../search/run/module-loader.ts';
import {
  ProgramRunner,
  type Attempt,
  type ProgramRunnerParts,
  type RunObserver,
} from '../search/run/program-runner.ts';
import type { RunCounter } from '../search/run/run-counter.ts';
import type { SearchSession } from '../search/session.ts';
import { inZoneOf, keepingOutcomes, zoneOf } from './outcomes.ts';

export interface VersionInput {
  /** The file whose probe is read. */
  traced: string;
  /** The files that programs import. */
  imported: string[];
  entries: string[];
  /** Where this version keeps each file. */
  locate(path: string): string | undefined;
  fatal: Activity[];
  counter: RunCounter;
}

/** Programs import the new paths, so this loader also lists each module of an old version under its new path. */
class VersionedLoader extends ModuleLoader {
  readonly #input: VersionInput;

  constructor(driver: Driver, { runnerParts }: SearchSession, input: VersionInput) {
    const located = input.imported.flatMap((path) => input.locate(path) ?? []);
    super(driver, runnerParts.ambient, input.locate(input.traced)!, located);
    this.#input = input;
  }

  override async load(...options: Parameters<ModuleLoader['load']>): Promise<ModuleSet> {
    const moduleSet = await super.load(...options);
    for (const path of this.#input.imported) {
      const module = moduleSet.modules.get(this.#input.locate(path)!);
      if (module) moduleSet.modules.set(path, module);
    }
    return moduleSet;
  }
}

/** One version of the code, old or new, ready to run programs. */
export class LoadedVersion {
  readonly #session: SearchSession;
  readonly #parts: ProgramRunnerParts;
  readonly runner: ProgramRunner;
  /** Runs on a second load, which got other random numbers and another time. */
  #second: ProgramRunner | undefined;

  static async open(
    driver: Driver,
    session: SearchSession,
    input: VersionInput,
  ): Promise<LoadedVersion | { failure: Failure }> {
    const loader = new VersionedLoader(driver, session, input);
    const moduleSet = await loader.open(input.entries.flatMap((path) => input.locate(path) ?? []));
    if (moduleSet.failure) return { failure: moduleSet.failure };
    return new LoadedVersion(session, {
      ...session.runnerParts,
      executor: keepingOutcomes(session),
      snapshotter: session.snapshotter,
      loader,
      moduleSet,
      fatal: input.fatal,
      counter: input.counter,
    });
  }

  private constructor(session: SearchSession, parts: ProgramRunnerParts) {
    this.#session = session;
    this.#parts = parts;
    this.runner = new ProgramRunner(parts);
  }

  /** A runner for one search, with its own count of effort. */
  observedRunner(observer: RunObserver): ProgramRunner {
    return new ProgramRunner({ ...this.#parts, observer });
  }

  async recordFresh(program: Program): Promise<Attempt> {
    await this.runner.refresh();
    return this.runner.record(program);
  }

  async recordOnSecondLoad(program: Program): Promise<Attempt> {
    if (zoneOf(program)) return this.#recordOnLoadInZone(program);
    if (!this.#second || this.#second.isDirty) {
      const moduleSet = await this.#parts.loader.load(-1, 1, this.#second ? 'changed' : 'all');
      this.#second = new ProgramRunner({ ...this.#parts, moduleSet });
    }
    return this.#second.record(program);
  }

  /** A module may keep a date or a formatter from when it loaded. */
  async #recordOnLoadInZone(program: Program): Promise<Attempt> {
    const saved = saveModules();
    const moduleSet = await inZoneOf(this.#session, program, () => this.#parts.loader.load(-1, 1, 'all'));
    saved.restore();
    return new ProgramRunner({ ...this.#parts, moduleSet }).record(program);
  }
}
