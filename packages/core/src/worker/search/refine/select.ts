import type { Program } from '../../../shared/program.ts';
import { costOf, countEmpties } from '../cost.ts';
import { BEST_GRADE, gradeOf } from '../grade.ts';
import type { SearchSession } from '../session.ts';
import { Habits } from './habits.ts';
import { doesAsWell, judgeAll, type Judged } from './judge.ts';
import { shrink } from './shrink.ts';

/** A test may cost this much more to read than its subject's simplest call, before it is split. */
const COST_FACTOR = 1.5;
const COST_ALLOWANCE = 7;
/** A split must leave a test this much simpler, or it only makes more tests. */
const SPLIT_GAIN = 0.8;
const CAUTION = 20;

/** Picks tests greedily by kills per unit of reading, shrinking each as it is picked. Gives each its duties. */
export async function select(session: SearchSession, pool: Judged[]): Promise<Map<Judged, number[]>> {
  const grade = (test: Judged, mutant: number): number =>
    gradeOf(session, test.recording, mutant, test.kills.get(mutant));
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
  // Only the most convincing kind of killer that a mutant has gets credit for it.
  const creditsOf = (test: Judged): number[] =>
    [...test.kills.keys()].filter((mutant) => grade(test, mutant) >= best.get(mutant)!);
  const priceOf = (program: Program): number =>
    costOf(program) * (session.isCautious && countEmpties(program) > 0 ? CAUTION : 1);
  const offers = pool.map((test) => ({ test, price: priceOf(test.recording.program), credits: creditsOf(test) }));
  const covered = new Set<number>();
  const habits = new Habits();
  const chosen: Judged[] = [];

  for (;;) {
    for (const offer of offers) offer.credits = offer.credits.filter((mutant) => !covered.has(mutant));
    const offer = offers.reduce(
      (a, b) => (b.credits.length / b.price > a.credits.length / a.price ? b : a),
      offers[0]!,
    );
    if (!offer?.credits.length) return assignDuties(chosen, grade);
    const { test } = offer;
    const duties = offer.credits.toSorted((a, b) => killerCounts.get(a)! - killerCounts.get(b)!);
    const limit = simplest.get(subjectOf(test.recording.program))! * COST_FACTOR + COST_ALLOWANCE;
    const relevant = [...best.keys()].filter(
      (mutant) => !session.runner.loader.staticMutants.has(mutant) || (test.kills.has(mutant) && !covered.has(mutant)),
    );
    const shrunk = async (): Promise<Judged | undefined> => {
      const program = await focus(session, habits, test, duties, limit);
      return program === test.recording.program
        ? test
        : (await judgeAll(session, [[test.origin, program]], relevant))[0];
    };
    let smaller = await shrunk();
    if (!smaller?.kills.has(duties[0]!) && session.runner.isStateBenign && test.recording.changesModuleState) {
      // It lost a step whose effect on the modules was still there from an earlier run.
      session.runner.isStateBenign = false;
      smaller = await shrunk();
    }
    const final = smaller?.kills.has(duties[0]!) ? smaller : test;
    chosen.push(final);
    for (const mutant of [duties[0]!, ...creditsOf(final), ...duties.filter((each) => final.kills.has(each))])
      covered.add(mutant);
  }
}

/** Shrinks a test. One that stays large does too many things at once, so it gives up its commoner kills. */
async function focus(
  session: SearchSession,
  habits: Habits,
  test: Judged,
  duties: number[],
  limit: number,
): Promise<Program> {
  const shrinkFor = (program: Program, count: number): Promise<Program> => {
    const kept = duties.slice(0, count);
    return shrink(session, program, (candidate) => doesAsWell(session, candidate, test, kept));
  };
  let program = await shrinkFor(test.recording.program, duties.length);
  let smaller = program;
  let kept = duties;
  for (let count = duties.length; count > 1 && costOf(program) > limit;) {
    count = Math.ceil(count / 3);
    smaller = await shrinkFor(smaller, count);
    if (costOf(smaller) < costOf(program) * SPLIT_GAIN) [program, kept] = [smaller, duties.slice(0, count)];
  }
  return habits.apply(program, (candidate) => doesAsWell(session, candidate, test, [...kept]));
}

/** Drops the tests that kill nothing of their own, the least convincing first, and gives each mutant to one of the rest. */
function assignDuties(chosen: Judged[], grade: (test: Judged, mutant: number) => number): Map<Judged, number[]> {
  const killers = new Map<number, Judged[]>();
  for (const test of chosen)
    for (const mutant of test.kills.keys()) killers.set(mutant, [...(killers.get(mutant) ?? []), test]);
  const duties = new Map(chosen.map((test) => [test, [] as number[]]));
  const meritOf = (test: Judged): number =>
    Math.max(...[...test.kills.keys()].map((mutant) => grade(test, mutant))) / BEST_GRADE -
    costOf(test.recording.program) / 1000;
  for (const test of chosen.toSorted((a, b) => meritOf(a) - meritOf(b))) {
    if ([...test.kills.keys()].some((mutant) => killers.get(mutant)!.length === 1)) continue;
    duties.delete(test);
    for (const mutant of test.kills.keys())
      killers.set(
        mutant,
        killers.get(mutant)!.filter((other) => other !== test),
      );
  }
  for (const [mutant, tests] of killers)
    duties.get(tests.reduce((a, b) => (grade(b, mutant) > grade(a, mutant) ? b : a)))!.push(mutant);
  return duties;
}

function subjectOf({ steps }: Program): number {
  return steps.findLast(({ subject }) => subject !== undefined)!.subject!;
}
