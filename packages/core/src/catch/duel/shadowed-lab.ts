import type { Program } from '../../search/program.ts';
import { Lab, type Attempt } from '../../search/run/lab.ts';
import type { Referee } from './referee.ts';
import type { Side } from './side.ts';

/** After the first catch, this many more programs may still find a likelier or a simpler one. */
const ENCORE = 120;

/** Ends a search from within. */
export class Satisfied extends Error {}

export interface Shadowing {
  own: Side;
  other: Side;
  isFormer: boolean;
  referee: Referee;
  /** Mutants never die, so the search stays with the inputs that infect them. */
  isInsistent: boolean;
}

/** A lab for the ordinary search, which runs each of its programs on the other version of the code too. */
export class ShadowedLab extends Lab {
  readonly #shadowing: Shadowing;
  #encore = ENCORE;

  constructor(shadowing: Shadowing) {
    super(shadowing.own.parts);
    this.#shadowing = shadowing;
    shadowing.own.enrol(this);
  }

  override skipIfFatal(): boolean {
    super.skipIfFatal();
    return this.#shadowing.referee.nextIsFatal();
  }

  override async refresh(): Promise<void> {
    await this.#shadowing.other.lab.refresh();
    await super.refresh();
  }

  override async record(...options: Parameters<Lab['record']>): Promise<Attempt> {
    const { other, isFormer, referee } = this.#shadowing;
    const program: Program = options[0];
    await referee.settle();
    if (referee.isSatisfied && this.#encore-- === 0) throw new Satisfied();
    const shadow = await other.lab.record(program);
    const attempt = await super.record(...options);
    referee.note(program, isFormer ? attempt : shadow, isFormer ? shadow : attempt);
    return attempt;
  }

  override async compare(...options: Parameters<Lab['compare']>): ReturnType<Lab['compare']> {
    return this.#shadowing.isInsistent ? undefined : super.compare(...options);
  }
}
