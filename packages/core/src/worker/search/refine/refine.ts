import type { Draft, RefineInput } from '../../../shared/jobs/search.ts';
import type { Program } from '../../../shared/program.ts';
import { isFailure, isNatural, resultOf } from '../grade.ts';
import type { SearchSession } from '../session.ts';
import { chooseAssertions, showsOnlyInInputs, wasCalled } from './assertions.ts';
import { conditionsOf } from './conditions.ts';
import { testsToIsolate } from './isolation.ts';
import { judgeAll, labelsOf, type Judged } from './judge.ts';
import { judgeMainPaths } from './main-paths.ts';
import { Pricing } from './pricing.ts';
import { select } from './select.ts';

/** Covers the wanted mutants with the main paths and a few programs near them, and settles what each asserts. */
export async function refine(
  session: SearchSession,
  { programs, wanted, mainPaths, lead }: Pick<RefineInput, 'programs' | 'wanted' | 'mainPaths' | 'lead'>,
): Promise<Draft[]> {
  const pricing = new Pricing(session.facts, mainPaths);
  const mains = await judgeMainPaths(session, mainPaths, pricing, wanted, lead);
  const pool = await judgeAll(session, [...programs.entries()], wanted, false);
  const tests: { test: Judged; assigned: number[]; subject: number; isMainPath: boolean }[] = [];
  for (const [chosen, assigned] of await select(session, pool, [...mains.keys()], pricing)) {
    const main = mains.get(chosen);
    if (main && !lead?.subjects.includes(main.subject)) continue;
    const kills = [...new Set([...assigned, ...(main?.ownKills ?? [])])];
    const test = (await withPrintedResult(session, chosen, kills)) ?? chosen;
    const subject = main?.subject ?? subjectOf(session, test.recording.program, kills);
    tests.push({ test, assigned: kills, subject, isMainPath: main !== undefined });
  }
  // A reader meets each function's ordinary use first and its failures last.
  const rankOf = ({ test: { recording }, isMainPath }: { test: Judged; isMainPath: boolean }): number =>
    isMainPath
      ? 0
      : (isFailure(recording) ? 3000 : isNatural(recording) ? 1000 : 2000) + pricing.priceOf(recording.program);
  tests.sort((a, b) => a.subject - b.subject || rankOf(a) - rankOf(b));
  const conditions = conditionsOf(
    tests.map(({ test: { outcomes, lastBranch, recording }, assigned, subject }) => {
      const functions = recording.program.steps.flatMap((step) =>
        step.subject === undefined ? [] : [session.facts.subjects[step.subject]!.fn],
      );
      return { subject, functions, outcomes, lastBranch, kills: assigned, throws: recording.thrown !== undefined };
    }),
    session.plan,
  );

  const isolated = await testsToIsolate(
    session.runner,
    tests.map(({ test }) => test.recording),
  );
  const mainRuns = new Map([...mains].map(([{ recording }, { subject }]) => [subject, recording]));
  const drafts: Draft[] = [];
  for (const [index, { test, assigned, subject, isMainPath }] of tests.entries()) {
    const { program, handlings, thrown, usage, tracked } = test.recording;
    const main = isMainPath ? undefined : mainRuns.get(subject);
    // A fault in set-up code is left to one test, or each would restate its set-up.
    const isLeftToAnother = (mutant: number): boolean =>
      session.owners[mutant] !== subject &&
      showsOnlyInInputs(test.recording, test.kills.get(mutant)!) &&
      tests.some(
        (other, at) => other.assigned.includes(mutant) && (at < index || other.subject === session.owners[mutant]),
      );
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
        assigned.filter((mutant) => !isLeftToAnother(mutant)).map((mutant) => test.kills.get(mutant)!),
        session.facts,
      ),
      isMainPath,
      contrasts: isMainPath
        ? undefined
        : pricing.departuresOf(program, subject)?.map(({ kind, path, main, own }) => ({ kind, path, main, own })),
      mainResult: main && resultOf(main),
      mainCalls: main?.observations.flatMap((each) => (each && wasCalled(each) ? [each] : [])),
      condition: conditions[index],
      labels: await labelsOf(session, program),
      kills: assigned,
      needsFreshModules: isolated.has(test.recording),
    });
  }
  return drafts;
}

/** Of the subjects that a program calls, the one whose code most of its kills lie in. The last call counts double. */
function subjectOf({ owners }: SearchSession, { steps }: Program, kills: number[]): number {
  const called = steps.flatMap(({ subject }) => subject ?? []).reverse();
  const share = (subject: number): number =>
    kills.filter((mutant) => owners[mutant] === subject).length * (subject === called[0] ? 2 : 1);
  return called.reduce((best, subject) => (share(subject) > share(best) ? subject : best));
}

/** The same test on its result's `toString()`, if that kills as much. It then survives a refactoring of the fields. */
async function withPrintedResult(
  session: SearchSession,
  test: Judged,
  assigned: number[],
): Promise<Judged | undefined> {
  const { program, thrown, handlings } = test.recording;
  const last = program.steps.at(-1)!;
  const shape = session.programs.resultOf(last);
  const mayBeAbsent = shape !== undefined && session.values.optionsOf(shape).some(({ kind }) => kind === 'constant');
  if (thrown || mayBeAbsent || handlings.at(-1)!.as !== 'value' || !(await labelsOf(session, program)).isResultExact)
    return undefined;
  const printed = { ...program, steps: program.steps.with(-1, { ...last, isPrinted: true }) };
  const [judged] = await judgeAll(session, [[test.origin, printed]], assigned);
  return judged?.kills.size === assigned.length
    ? { ...judged, outcomes: test.outcomes, lastBranch: test.lastBranch }
    : undefined;
}
