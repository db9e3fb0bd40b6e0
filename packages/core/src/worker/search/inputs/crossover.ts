import {
  copyOf,
  free,
  isClosed,
  nextStepId,
  placesOf,
  replaced,
  variable,
  type Expr,
  type ExprOf,
  type Program,
  type Step,
} from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { LIMITS } from '../tuning.ts';
import { type Programs } from './programs.ts';
import { isFree } from './vary.ts';

/** Combines two programs, since it often takes one input to reach a fault and another to make it show. */
export class Crossover {
  readonly #programs: Programs;
  readonly #random: Random;

  constructor(programs: Programs, random: Random) {
    this.#programs = programs;
    this.#random = random;
  }

  of(program: Program, donor: Program): Program | undefined {
    const addsSteps = donor.steps.length > 1 && this.#random.chance(0.5);
    return (addsSteps ? this.#withSteps(program, donor) : undefined) ?? this.#withValue(program, donor);
  }

  /** Adds the donor's last steps, made to act on this program's own objects. */
  #withSteps(program: Program, donor: Program): Program | undefined {
    const random = this.#random;
    const position = random.chance(0.7) ? program.steps.length : random.between(1, program.steps.length);
    const own = program.steps.slice(0, position);
    const ids = new Map<number, number>();
    const added: Step[] = [];
    const adopt = (step: Step): number => {
      const expr = rebound(step.expr);
      const id = nextStepId([...program.steps, ...added]);
      added.push({ ...step, id, expr });
      return ids.set(step.id, id).get(step.id)!;
    };
    let isLinked = false;
    const rebound = (expr: Expr): Expr => {
      if (expr.kind !== 'variable') return { ...expr, items: expr.items.map(rebound) };
      const made = donor.steps.find(({ id }) => id === expr.step)!;
      const twin = ids.has(made.id) ? undefined : own.find((step) => this.#programs.isSameKind(step, made));
      isLinked ||= twin !== undefined;
      return { ...variable(twin?.id ?? ids.get(made.id) ?? adopt(made)), slot: expr.slot };
    };
    donor.steps.slice(random.between(1, donor.steps.length - 1)).forEach(adopt);
    if (!isLinked || program.steps.length + added.length > LIMITS.steps) return undefined;
    return { ...program, steps: program.steps.toSpliced(position, 0, ...added) };
  }

  /** Takes over what the donor has in one slot. Texts are joined, and options merged. */
  #withValue(program: Program, donor: Program): Program | undefined {
    const random = this.#random;
    const offered = placesOf(donor).filter(({ node, parent }) => parent && node.slot && isClosed(node));
    const places = placesOf(program).filter(({ node, parent }) => parent && node.slot);
    for (let tries = 0; tries < 3 && places.length > 0; tries++) {
      const place = random.pick(places);
      const { node } = place;
      const donations = offered.filter(
        ({ node: { slot } }) => slot!.shape === node.slot!.shape && slot!.name === node.slot!.name,
      );
      if (donations.length > 0)
        return replaced(program, place, this.#merged(node, copyOf(random.pick(donations).node)));
    }
    return undefined;
  }

  #merged(own: Expr, donated: Expr): Expr {
    const random = this.#random;
    if (isFree(own, 'string') && isFree(donated, 'string') && random.chance(0.8)) {
      const [first, second] = random.shuffle([own, donated]).map(({ value }) => value as string) as [string, string];
      const tail = random.chance(0.7) ? second : second.slice(random.between(0, second.length));
      return free((first + tail).slice(0, LIMITS.textLength), true);
    }
    if (own.kind !== 'object' || donated.kind !== 'object' || own.shape !== donated.shape) return donated;
    const extra = donated.keys.flatMap((key, index) => (own.keys.includes(key) ? [] : [index]));
    if (extra.length === 0) return donated;
    return {
      ...own,
      keys: [...own.keys, ...extra.map((index) => donated.keys[index]!)],
      items: [...own.items, ...extra.map((index) => donated.items[index]!)],
    } satisfies ExprOf<'object'>;
  }
}
