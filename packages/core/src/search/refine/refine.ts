import { costOf } from '../cost.ts';
import type { Program } from '../program.ts';
import type { Evidence, Recording } from '../run/lab.ts';
import type { Snapshot } from '../run/snapshot.ts';
import { callsOwner, type Session } from '../session.ts';
import { chooseAssertions, isAdmissible, type Assertion } from './assertions.ts';
import { conditionsOf } from './conditions.ts';
import { shrink } from './shrink.ts';

/** Kills in another function's code count for less, so that each function gets tests of its own. */
const WEIGHT_FROM_AFAR = 0.3;

/** A test in all but its text. */
export interface Draft extends Pick<Recording, 'program' | 'handlings' | 'thrown' | 'usage' | 'tracked'> {
  /** The index of the program that it was shrunk from. */
  origin: number;
  subject: number;
  assertions: Assertion[];
  condition?: string;
  kills: number[];
  /** It changes module state that other tests would see. */
  needsFreshModules: boolean;
}

interface Judged {
  origin: number;
  recording: Recording;
  outcomes: Map<number, number>;
  kills: Map<number, Evidence>;
}

/** Covers the wanted mutants with few programs, shrinks those, and settles what each asserts. */
export async function refine(session: Session, programs: Program[], wanted: number[]): Promise<Draft[]> {
  const pool: Judged[] = [];
  for (const [origin, program] of programs.entries()) {
    const judged = await judge(session, program, origin, wanted);
    if (judged && judged.kills.size > 0) pool.push(judged);
  }

  const shrunk: Judged[] = [];
  for (const [test, duties] of assignDuties(session, cover(session, pool))) {
    const { program } = test.recording;
    const smaller = await shrink(session, program, (candidate) => killsAll(session, candidate, duties, test.recording));
    const again = smaller === program ? undefined : await judge(session, smaller, test.origin, [...test.kills.keys()]);
    shrunk.push(again && duties.every((mutant) => again.kills.has(mutant)) ? again : test);
  }

  const tests = [...assignDuties(session, shrunk)].map(([test, duties]) => ({
    test,
    duties,
    subject: subjectOf(session, test.recording.program, duties),
  }));
  const conditions = conditionsOf(
    tests.map(({ test, duties, subject }) => ({
      fn: session.facts.subjects[subject]!.fn,
      subject,
      outcomes: test.outcomes,
      kills: duties,
      throws: test.recording.thrown !== undefined,
    })),
    session.plan,
  );
  const drafts: Draft[] = [];
  for (const [index, { test, duties, subject }] of tests.entries()) {
    const { program, handlings, thrown, usage, tracked } = test.recording;
    drafts.push({
      program,
      handlings,
      thrown,
      usage,
      tracked,
      subject,
      origin: test.origin,
      assertions: chooseAssertions(
        test.recording,
        duties.map((mutant) => test.kills.get(mutant)!),
      ),
      condition: conditions[index],
      kills: duties,
      needsFreshModules: await disturbsOthers(session, test, shrunk),
    });
  }
  // A reader meets each function's ordinary use first and its failures last.
  return drafts.sort(
    (a, b) =>
      a.subject - b.subject || Number(Boolean(a.thrown)) - Number(Boolean(b.thrown)) || b.kills.length - a.kills.length,
  );
}

async function recordFresh({ lab }: Session, program: Program): Promise<Recording | undefined> {
  if (lab.skipIfFatal()) return undefined;
  await lab.refresh();
  const { recording } = await lab.record(program);
  return recording && isAdmissible(recording) ? recording : undefined;
}

async function judge(
  session: Session,
  program: Program,
  origin: number,
  mutants: number[],
): Promise<Judged | undefined> {
  const { lab } = session;
  const raw = await recordFresh(session, program);
  const infected = raw ? mutants.filter((mutant) => lab.infects(mutant)) : [];
  const outcomes = new Map(lab.probe.touchedBranches.map((branch) => [branch, lab.probe.outcomes[branch]!]));
  const recording = raw && infected.length > 0 ? await lab.stabilise(raw) : undefined;
  if (!recording || !isAdmissible(recording)) return undefined;
  const kills: Judged['kills'] = new Map();
  for (const mutant of infected) {
    const evidence = await lab.compare(recording, mutant, true);
    if (evidence) kills.set(mutant, evidence);
  }
  return { origin, recording, outcomes, kills };
}

async function killsAll(session: Session, program: Program, mutants: number[], before: Recording): Promise<boolean> {
  const { lab } = session;
  const recording = await recordFresh(session, program);
  if (!recording || oddnessOf(recording) > oddnessOf(before) || !mutants.every((mutant) => lab.infects(mutant)))
    return false;
  for (const [index, mutant] of mutants.entries()) {
    if (await lab.compare(recording, mutant, true)) continue;
    // The mutant that got away once is the likeliest to do so again.
    mutants.unshift(...mutants.splice(index, 1));
    return false;
  }
  return true;
}

/** A result of NaN or `undefined` usually means that the input made no sense. */
function oddnessOf({ observations, thrown, program }: Recording): number {
  const isOdd = (snapshot: Snapshot, isTop: boolean): boolean => {
    if (snapshot.kind !== 'primitive') return 'items' in snapshot && snapshot.items.some((item) => isOdd(item, false));
    return (
      Number.isNaN(snapshot.value) ||
      (typeof snapshot.value === 'string' && /NaN|undefined|\[object /.test(snapshot.value)) ||
      (isTop && snapshot.value === Infinity)
    );
  };
  const result = observations.find(
    (each) => each?.target.on === 'result' && each.target.step === program.steps.length - 1,
  );
  return result && isOdd(result.snapshot, true) ? 2 : thrown ? 1 : 0;
}

/** Greedy set cover: the most new kills for the least reading. */
function cover(session: Session, pool: Judged[]): Judged[] {
  const hasOwnKiller = new Set(
    pool.flatMap(({ kills, recording }) =>
      [...kills.keys()].filter((mutant) => callsOwner(session, recording.program, mutant)),
    ),
  );
  const offers = pool.map((test) => ({
    test,
    price: Math.sqrt(costOf(test.recording.program) + 8 * oddnessOf(test.recording)),
    worth: [...test.kills.keys()]
      .map(
        (mutant) =>
          [
            mutant,
            callsOwner(session, test.recording.program, mutant) ? 1 : hasOwnKiller.has(mutant) ? 0 : WEIGHT_FROM_AFAR,
          ] as const,
      )
      .filter(([, weight]) => weight > 0),
  }));
  const covered = new Set<number>();
  const chosen: Judged[] = [];
  for (;;) {
    let best: { offer: (typeof offers)[number]; value: number } | undefined;
    for (const offer of offers) {
      const value =
        offer.worth.reduce((sum, [mutant, weight]) => sum + (covered.has(mutant) ? 0 : weight), 0) / offer.price;
      if (value > (best?.value ?? 0)) best = { offer, value };
    }
    if (!best) return chosen;
    chosen.push(best.offer.test);
    for (const [mutant] of best.offer.worth) covered.add(mutant);
  }
}

/** Drops the tests that kill nothing of their own, last chosen first, and gives each mutant to one of the rest. */
function assignDuties(session: Session, chosen: Judged[]): Map<Judged, number[]> {
  const killers = new Map<number, Judged[]>();
  for (const test of chosen)
    for (const mutant of test.kills.keys()) killers.set(mutant, [...(killers.get(mutant) ?? []), test]);
  const duties = new Map(chosen.map((test) => [test, [] as number[]]));
  for (const test of chosen.toReversed()) {
    if ([...test.kills.keys()].some((mutant) => killers.get(mutant)!.length === 1)) continue;
    duties.delete(test);
    for (const mutant of test.kills.keys())
      killers.set(
        mutant,
        killers.get(mutant)!.filter((other) => other !== test),
      );
  }
  for (const [mutant, tests] of killers) {
    const fittest = tests.find(({ recording }) => callsOwner(session, recording.program, mutant)) ?? tests[0]!;
    duties.get(fittest)!.push(mutant);
  }
  return duties;
}

/** Of the subjects that a program calls, the one whose code most of its kills lie in. Later calls win ties. */
function subjectOf({ owners }: Session, { steps }: Program, kills: number[]): number {
  const called = steps.flatMap(({ subject }) => subject ?? []).reverse();
  const share = (subject: number): number =>
    kills.filter((mutant) => owners[mutant] === subject).length * (subject === called[0] ? 2 : 1);
  return called.reduce((best, subject) => (share(subject) > share(best) ? subject : best));
}

async function disturbsOthers({ lab }: Session, test: Judged, all: Judged[]): Promise<boolean> {
  if (!test.recording.changesModuleState) return false;
  await lab.refresh();
  await lab.isRepeatable(test.recording);
  for (const other of [test, ...all]) if (!(await lab.isRepeatable(other.recording))) return true;
  return false;
}
