import type { Program } from '../../../shared/program.ts';
import { costOf, countEmpties } from '../cost.ts';
import { gradeOf, isFailure, subjectOf } from '../grade.ts';
import type { SearchSession } from '../session.ts';
import { REFINE } from '../tuning.ts';
import { doesAsWell, judgeAll, type Judged } from './judge.ts';
import { Pricing } from './pricing.ts';
import { shrink } from './shrink.ts';

/**
 * Greedy set cover by kills per unit of price, which starts from the main paths and shrinks each further test as it is
 * picked. Assigns each mutant to one test.
 */
export async function select(
  session: SearchSession,
  pool: Judged[],
  mainPaths: Judged[] = [],
  pricing = new Pricing(session.facts),
): Promise<Map<Judged, number[]>> {
  // Of two kills that are otherwise alike, the one by a call that succeeds is the better.
  const grade = ({ recording, kills }: Judged, mutant: number): number =>
    gradeOf(session, recording, mutant, kills.get(mutant)) + (isFailure(recording) ? 0 : 0.5);
  const best = new Map<number, number>();
  const killerCounts = new Map<number, number>();
  const simplest = new Map<number, number>();
  for (const test of pool) {
    const { program } = test.recording;
    simplest.set(subjectOf(program), Math.min(simplest.get(subjectOf(program)) ?? Infinity, costOf(program)));
    for (const mutant of test.kills.keys()) {
      best.set(mutant, Math.max(best.get(mutant) ?? 0, grade(test, mutant)));
      killerCounts.set(mutant, (killerCounts.get(mutant) ?? 0) + 1);
    }
  }
  // Only a mutant's killers of the best grade get credit for it.
  const creditsOf = (test: Judged): number[] =>
    [...test.kills.keys()].filter((mutant) => grade(test, mutant) >= (best.get(mutant) ?? 0));
  const priceOf = (program: Program): number =>
    (REFINE.testCost + pricing.priceOf(program)) *
    (session.isCautious && countEmpties(program) > 0 ? REFINE.emptyPenalty : 1);
  const offers = pool.map((test) => ({ test, price: priceOf(test.recording.program), credits: creditsOf(test) }));
  const covered = new Set(mainPaths.flatMap(creditsOf));
  const chosen: Judged[] = [];

  for (;;) {
    for (const offer of offers) offer.credits = offer.credits.filter((mutant) => !covered.has(mutant));
    const offer = offers.reduce(
      (a, b) => (b.credits.length / b.price > a.credits.length / a.price ? b : a),
      offers[0]!,
    );
    if (!offer?.credits.length) return assignMutants(mainPaths, chosen, grade, pricing);
    const { test } = offer;
    const assigned = offer.credits.toSorted((a, b) => killerCounts.get(a)! - killerCounts.get(b)!);
    const subject = subjectOf(test.recording.program);
    const limit = pricing.limitFor(subject, simplest.get(subject)!);
    const relevant = [...best.keys()].filter(
      (mutant) => !session.runner.loader.staticMutants.has(mutant) || (test.kills.has(mutant) && !covered.has(mutant)),
    );
    const shrunk = async (): Promise<Judged | undefined> => {
      const program = await shrinkAndSplit(session, pricing, test, assigned, limit);
      return program === test.recording.program
        ? test
        : (await judgeAll(session, [[test.origin, program]], relevant))[0];
    };
    let smaller = await shrunk();
    if (!smaller?.kills.has(assigned[0]!) && session.runner.isStateBenign && test.recording.changesModuleState) {
      // Shrinking dropped a needed step, because an earlier run had left its effect in the modules. Retry on fresh state.
      session.runner.isStateBenign = false;
      smaller = await shrunk();
    }
    const final = smaller?.kills.has(assigned[0]!) ? smaller : test;
    chosen.push(final);
    for (const mutant of [assigned[0]!, ...creditsOf(final), ...assigned.filter((each) => final.kills.has(each))])
      covered.add(mutant);
  }
}

/** Shrinks a test. One that stays large does too many things at once, so it keeps only the kills that few others make. */
async function shrinkAndSplit(
  session: SearchSession,
  pricing: Pricing,
  test: Judged,
  assigned: number[],
  limit: number,
): Promise<Program> {
  const shrinkFor = (program: Program, count: number): Promise<Program> => {
    const kept = assigned.slice(0, count);
    return shrink(session, program, (candidate) => doesAsWell(session, candidate, test, kept), pricing);
  };
  let program = await shrinkFor(test.recording.program, assigned.length);
  let smaller = program;
  for (let count = assigned.length; count > 1 && pricing.priceOf(program) > limit;) {
    count = Math.ceil(count / 3);
    smaller = await shrinkFor(smaller, count);
    if (pricing.priceOf(smaller) < pricing.priceOf(program) * REFINE.splitGain) program = smaller;
  }
  return program;
}

/** Drops redundant tests, the lowest grade first, and gives each mutant to one of the rest. Main paths all stay. */
function assignMutants(
  mainPaths: Judged[],
  others: Judged[],
  grade: (test: Judged, mutant: number) => number,
  pricing: Pricing,
): Map<Judged, number[]> {
  const chosen = [...mainPaths, ...others];
  const killers = new Map<number, Judged[]>();
  for (const test of chosen)
    for (const mutant of test.kills.keys()) killers.set(mutant, [...(killers.get(mutant) ?? []), test]);
  const assigned = new Map(chosen.map((test) => [test, [] as number[]]));
  const meritOf = (test: Judged): number =>
    Math.max(...[...test.kills.keys()].map((mutant) => grade(test, mutant))) -
    pricing.priceOf(test.recording.program) / 1000;
  const merits = new Map(others.map((test) => [test, meritOf(test)]));
  for (const test of others.toSorted((a, b) => merits.get(a)! - merits.get(b)!)) {
    if ([...test.kills.keys()].some((mutant) => killers.get(mutant)!.length === 1)) continue;
    assigned.delete(test);
    for (const mutant of test.kills.keys())
      killers.set(
        mutant,
        killers.get(mutant)!.filter((other) => other !== test),
      );
  }
  for (const [mutant, tests] of killers)
    assigned.get(tests.reduce((a, b) => (grade(b, mutant) > grade(a, mutant) ? b : a)))!.push(mutant);
  return assigned;
}
