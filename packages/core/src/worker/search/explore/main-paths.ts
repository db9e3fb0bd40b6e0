import type { MainPath } from '../../../shared/jobs/search.ts';
import { hasNode, placesOf, replaced, variable, type Place, type Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import { subjectOf } from '../grade.ts';
import { shrink } from '../refine/shrink.ts';
import type { SearchSession } from '../session.ts';
import { MAIN_PATH } from '../tuning.ts';
import { flawsOf, ratingOf } from './main-path-rating.ts';
import { arityOf } from './sequences.ts';

interface Rated extends MainPath {
  flaws: number;
  isGiven: boolean;
}

/** Where a program came from: the project's examples, typical values, or the search's variations. */
export type Provenance = 'example' | 'typical' | 'searched';

/** Keeps, for each subject, the runs that would serve best as its first test. */
export class MainPaths {
  readonly #session: SearchSession;
  readonly #ranked: Rated[][];
  /** Per subject, the mutant that empties its body. */
  readonly #bodies = new Map<number, number>();

  constructor(session: SearchSession, runsMutants: boolean) {
    const { facts, plan, owners, runner } = session;
    this.#session = session;
    this.#ranked = facts.subjects.map(() => []);
    for (const { id, operator, fn, end } of runsMutants ? plan.mutants : []) {
      const owner = owners[id];
      const isWhole = operator === 'body' && end === plan.functions[fn]?.end && !runner.loader.staticMutants.has(id);
      if (isWhole && owner !== undefined && facts.subjects[owner]!.fn === fn) this.#bodies.set(owner, id);
    }
  }

  get all(): MainPath[] {
    return this.#ranked.flat().map(({ subject, program, rating }) => ({ subject, program, rating }));
  }

  of(subject: number): Program | undefined {
    return this.#ranked[subject]![0]?.program;
  }

  /** It has none yet, or one that a reader would find fault with. */
  isWanting(subject: number): boolean {
    return (this.#ranked[subject]![0]?.flaws ?? Infinity) >= MAIN_PATH.unchangedResult;
  }

  /** `reached` are the mutants that the run passed. */
  async consider(recording: Recording, reached: number[], provenance: Provenance): Promise<void> {
    const flaws = flawsOf(recording, this.#session.facts.shapes);
    if (flaws === undefined) return;
    const { program } = recording;
    const { owners } = this.#session;
    for (const subject of subjectsShownBy(recording)) {
      const ranked = this.#ranked[subject]!;
      const reach = reached.filter((mutant) => (owners[mutant] ?? subject) === subject).length;
      const own = ratingOf(recording, flaws, reach) - MAIN_PATH.bonus[provenance];
      const rank = ranked.findLastIndex((other) => other.rating <= own) + 1;
      const isKnown = ranked.some((other) => other.rating === own);
      if (rank >= MAIN_PATH.kept || isKnown || !(await this.#showsWorkOf(subject, recording))) continue;
      ranked.splice(rank, 0, { subject, program, rating: own, flaws, isGiven: provenance !== 'searched' });
      ranked.splice(MAIN_PATH.kept);
    }
  }

  /** Typical calls, and for a method that then shows nothing, the same with another method called before or after. */
  *candidatesFor(subject: number, isBrief: () => boolean): Iterable<Program | undefined> {
    const { programs, values, facts } = this.#session;
    const isWanting = (): boolean => !isBrief() && this.isWanting(subject);
    for (let variant = 0; variant < (isWanting() ? MAIN_PATH.maxVariants : MAIN_PATH.minVariants); variant++)
      yield values.attempt(() => programs.typical(subject, variant));
    yield* this.#withResultUsed(subject, isWanting);
    yield* this.#withArgumentRead(subject, isWanting);
    const { receiver, titles, use } = facts.subjects[subject]!;
    const typical =
      receiver === undefined && use !== 'new' ? undefined : values.attempt(() => programs.typical(subject));
    if (!typical) return;
    const siblings = facts.subjects.flatMap((other, index) =>
      index !== subject && other.receiver !== undefined && other.titles[0] === titles[0] ? [index] : [],
    );
    const then = (program: Program, next: number): Program =>
      programs.withCall(program, next, program.steps.length, true);
    const setUp = { ...typical, steps: typical.steps.slice(0, -1) };
    const byArity = siblings.toSorted((a, b) => arityOf(facts.subjects[b]!) - arityOf(facts.subjects[a]!));
    // What takes most is likeliest to put something in, and what takes least to tell what is there.
    const [writers, readers] = [use === 'new' ? [] : byArity, byArity.toReversed()];
    for (let rank = 0; rank < Math.min(siblings.length, MAIN_PATH.siblings) && isWanting(); rank++) {
      if (rank < writers.length) yield values.attempt(() => then(then(setUp, writers[rank]!), subject));
      if (isWanting()) yield values.attempt(() => then(typical, readers[rank]!));
    }
  }

  /** Rids the main paths that the search came upon of what they do not need. `rate` runs and considers a program. */
  async polish(rate: (program: Program) => Promise<unknown>): Promise<void> {
    for (const [subject, [best]] of this.#ranked.entries()) {
      const isRough =
        best &&
        (!best.isGiven ||
          best.program.steps.length > 1 ||
          hasNode(best.program, (node) => node.kind === 'literal' && !!node.isOdd));
      if (!isRough) continue;
      let tries = 0;
      await shrink(this.#session, best.program, async (program) => {
        const before = this.of(subject);
        if (tries++ < MAIN_PATH.polishTries) await rate(program);
        return this.of(subject) !== before;
      });
    }
  }

  /** A typical call of a factory, and then a call of what it made. */
  *#withResultUsed(subject: number, isWanting: () => boolean): Iterable<Program | undefined> {
    const { programs, values } = this.#session;
    const made = isWanting() ? values.attempt(() => programs.typical(subject)) : undefined;
    const last = made?.steps.at(-1);
    const shape = last && !this.#session.facts.subjects[subject]!.drive ? programs.resultOf(last) : undefined;
    const results = shape === undefined ? [] : values.optionsOf(shape).filter((each) => each.kind === 'object');
    const isCallable = results.some(({ calls }) => calls.length > 0);
    const members = new Map(isCallable ? [[last!.id, [{ key: '', fn: -1, takesArguments: true }]]] : []);
    for (let tries = 0; results.length > 0 && tries < MAIN_PATH.siblings && isWanting(); tries++)
      yield programs.withFollowUp(made!, made!.steps.length, members);
  }

  /** A typical call that is given one of the project's objects, and then another function that is given the same one. */
  *#withArgumentRead(subject: number, isWanting: () => boolean): Iterable<Program | undefined> {
    const { programs, values, facts } = this.#session;
    const isLastArgument = ({ parent }: Place, { steps }: Program): boolean => parent?.node === steps.at(-1)!.expr;
    const made = isWanting() ? values.attempt(() => programs.typical(subject)) : undefined;
    const given = made && placesOf(made).find((place) => isLastArgument(place, made) && programs.isCollaborator(place));
    const shared = given && programs.hoisted(made, given);
    if (!shared) return;
    const { shape } = given.node.slot!;
    const readers = facts.subjects.flatMap(({ target, use, signatures }, index) =>
      index !== subject && target && use === 'call' && signatures[0]?.parameters.some((each) => each.shape === shape)
        ? [index]
        : [],
    );
    for (const reader of readers.slice(0, MAIN_PATH.siblings)) {
      const longer = values.attempt(() => programs.withCall(shared, reader, shared.steps.length, true));
      const place =
        longer && placesOf(longer).find((each) => isLastArgument(each, longer) && each.node.slot?.shape === shape);
      if (place && isWanting()) yield replaced(longer, place, variable(shared.steps.at(-2)!.id));
    }
  }

  /** The test would fail if the function did nothing, so a getter must return something and a setter change something. */
  async #showsWorkOf(subject: number, recording: Recording): Promise<boolean> {
    const body = this.#bodies.get(subject);
    const { runner } = this.#session;
    if (body === undefined || runner.fatalMutants.has(body)) return subject === subjectOf(recording.program);
    const evidence = await runner.compare(recording, body, false);
    // A factory that makes nothing breaks the call of its result.
    return evidence === 'breaks set-up' ? subject === subjectOf(recording.program) : evidence !== undefined;
  }
}

/** The subject of the last call, and that of the call before, whose effect the last may be there to show. */
function subjectsShownBy({ program }: Recording): Set<number> {
  const before = program.steps.at(-2)?.subject;
  return new Set([subjectOf(program), ...(before === undefined ? [] : [before])]);
}
