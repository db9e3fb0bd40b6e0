import type { Failure } from '../../shared/jobs/failure.ts';
import type { Activity } from '../../shared/jobs/protocol.ts';
import type { Program } from '../../shared/program.ts';
import type { Driver } from '../runtime/driver.ts';
import { ModuleLoader, type ModuleSet } from '../search/run/module-loader.ts';
import { ProgramRunner, type Attempt } from '../search/run/program-runner.ts';
import type { SearchSession } from '../search/session.ts';

export type ProgramRunnerParts = ConstructorParameters<typeof ProgramRunner>[0];

export interface SideInput {
  /** The file whose probe is read. */
  traced: string;
  /** The files that programs import. */
  imported: string[];
  entries: string[];
  /** Where this side keeps each file. */
  locate(path: string): string | undefined;
  fatal: Activity[];
}

/** Files each module under the path by which programs import it, whichever version it is. */
class VersionedLoader extends ModuleLoader {
  readonly #input: SideInput;

  constructor(driver: Driver, { rig }: SearchSession, input: SideInput) {
    const located = input.imported.flatMap((path) => input.locate(path) ?? []);
    super(driver, rig.ambient, input.locate(input.traced)!, located);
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
export class Side {
  readonly parts: ProgramRunnerParts;
  readonly runner: ProgramRunner;
  /** On a load that got other random numbers and another time. */
  #second: ProgramRunner | undefined;
  #turns = 0;

  static async open(driver: Driver, session: SearchSession, input: SideInput): Promise<Side | { failure: Failure }> {
    const loader = new VersionedLoader(driver, session, input);
    const home = await loader.open(input.entries.flatMap((path) => input.locate(path) ?? []));
    if (home.failure) return { failure: home.failure };
    return new Side({ ...session.rig, snapshotter: session.snapshotter, loader, home, fatal: input.fatal });
  }

  private constructor(parts: ProgramRunnerParts) {
    this.parts = parts;
    this.runner = new ProgramRunner(parts);
  }

  /** Gives `runner` the number of the current program, so that a crash is blamed on it whichever runner ran it. */
  enrol<Enrolled extends ProgramRunner>(runner: Enrolled): Enrolled {
    for (let turn = 0; turn < this.#turns; turn++) ProgramRunner.prototype.skipIfFatal.call(runner);
    return runner;
  }

  /** Moves on to the next program, and says whether that one took down an earlier worker. */
  nextIsFatal(): boolean {
    this.#turns++;
    this.#second?.skipIfFatal();
    return this.runner.skipIfFatal();
  }

  async recordFresh(program: Program): Promise<Attempt> {
    await this.runner.refresh();
    return this.runner.record(program);
  }

  async recordOnSecondLoad(program: Program): Promise<Attempt> {
    if (!this.#second || this.#second.isDirty) {
      const home = await this.parts.loader.load(-1, 1, this.#second ? 'changed' : 'all');
      this.#second = this.enrol(new ProgramRunner({ ...this.parts, home }));
    }
    return this.#second.record(program);
  }
}
