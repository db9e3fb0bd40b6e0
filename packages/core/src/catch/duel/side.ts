import type { Activity } from '../../sandbox/protocol.ts';
import type { Driver } from '../../sandbox/worker/driver.ts';
import type { Failure } from '../../sandbox/worker/suite.ts';
import type { Program } from '../../search/program.ts';
import { Lab, type Attempt } from '../../search/run/lab.ts';
import { Worlds, type World } from '../../search/run/worlds.ts';
import type { Session } from '../../search/session.ts';

export type LabParts = ConstructorParameters<typeof Lab>[0];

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
class VersionedWorlds extends Worlds {
  readonly #input: SideInput;

  constructor(driver: Driver, { rig }: Session, input: SideInput) {
    const located = input.imported.flatMap((path) => input.locate(path) ?? []);
    super(driver, rig.ambient, input.locate(input.traced)!, located);
    this.#input = input;
  }

  override async load(...options: Parameters<Worlds['load']>): Promise<World> {
    const world = await super.load(...options);
    for (const path of this.#input.imported) {
      const module = world.modules.get(this.#input.locate(path)!);
      if (module) world.modules.set(path, module);
    }
    return world;
  }
}

/** One version of the code, old or new, ready to run programs. */
export class Side {
  readonly parts: LabParts;
  readonly lab: Lab;
  /** On a load that got other random numbers and another time. */
  #second: Lab | undefined;
  #turns = 0;

  static async open(driver: Driver, session: Session, input: SideInput): Promise<Side | { failure: Failure }> {
    const worlds = new VersionedWorlds(driver, session, input);
    const home = await worlds.open(input.entries.flatMap((path) => input.locate(path) ?? []));
    if (home.failure) return { failure: home.failure };
    return new Side({ ...session.rig, camera: session.camera, worlds, home, fatal: input.fatal });
  }

  private constructor(parts: LabParts) {
    this.parts = parts;
    this.lab = new Lab(parts);
  }

  /** Gives `lab` the number of the current program, so that a crash is blamed on it whichever lab ran it. */
  enrol<Enrolled extends Lab>(lab: Enrolled): Enrolled {
    for (let turn = 0; turn < this.#turns; turn++) Lab.prototype.skipIfFatal.call(lab);
    return lab;
  }

  /** Moves on to the next program, and says whether that one took down an earlier worker. */
  nextIsFatal(): boolean {
    this.#turns++;
    this.#second?.skipIfFatal();
    return this.lab.skipIfFatal();
  }

  async recordFresh(program: Program): Promise<Attempt> {
    await this.lab.refresh();
    return this.lab.record(program);
  }

  async recordOnSecondLoad(program: Program): Promise<Attempt> {
    if (!this.#second || this.#second.isDirty) {
      const home = await this.parts.worlds.load(-1, 1, this.#second ? 'changed' : 'all');
      this.#second = this.enrol(new Lab({ ...this.parts, home }));
    }
    return this.#second.record(program);
  }
}
