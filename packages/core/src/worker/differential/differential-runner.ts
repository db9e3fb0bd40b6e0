import type { Program } from '../../shared/program.ts';
import { ProgramRunner, type Attempt } from '../search/run/program-runner.ts';
import type { DifferenceCollector } from './difference-collector.ts';
import type { Side } from './side.ts';

/** After the first catch, this many more programs may still find a likelier or a simpler one. */
const ENCORE = 120;

/** Ends a search from within. */
export class Satisfied extends Error {}

export interface Shadowing {
  own: Side;
  other: Side;
  isFormer: boolean;
  collector: DifferenceCollector;
  /** Mutants never die, so the search stays with the inputs that infect them. */
  isInsistent: boolean;
}

/** A runner for the ordinary search, which runs each of its programs on the other version of the code too. */
export class DifferentialRunner extends ProgramRunner {
  readonly #shadowing: Shadowing;
  #encore = ENCORE;

  constructor(shadowing: Shadowing) {
    super(shadowing.own.parts);
    this.#shadowing = shadowing;
    shadowing.own.enrol(this);
  }

  override skipIfFatal(): boolean {
    super.skipIfFatal();
    return this.#shadowing.collector.nextIsFatal();
  }

  override async refresh(): Promise<void> {
    await this.#shadowing.other.runner.refresh();
    await super.refresh();
  }

  override async record(...options: Parameters<ProgramRunner['record']>): Promise<Attempt> {
    const { other, isFormer, collector } = this.#shadowing;
    const program: Program = options[0];
    await collector.settle();
    if (collector.isSatisfied && this.#encore-- === 0) throw new Satisfied();
    const shadow = await other.runner.record(program);
    const attempt = await super.record(...options);
    collector.note(program, isFormer ? attempt : shadow, isFormer ? shadow : attempt);
    return attempt;
  }

  override async compare(...options: Parameters<ProgramRunner['compare']>): ReturnType<ProgramRunner['compare']> {
    return this.#shadowing.isInsistent ? undefined : super.compare(...options);
  }
}
