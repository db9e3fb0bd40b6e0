import type { MainPath, RefineInput } from '../../../shared/jobs/search.ts';
import type { Program } from '../../../shared/program.ts';
import { subjectOf } from '../grade.ts';
import type { SearchSession } from '../session.ts';
import { judgeAll, recordFresh, type Judged } from './judge.ts';
import { Pricing } from './pricing.ts';
import { shrink } from './shrink.ts';

/** The main paths that earn a place, by killing a mutant of their own function or of a helper. */
export async function judgeMainPaths(
  session: SearchSession,
  mainPaths: MainPath[],
  pricing: Pricing,
  wanted: number[],
  lead: RefineInput['lead'],
): Promise<Map<Judged, { subject: number; ownKills: number[] }>> {
  const { owners, facts } = session;
  // A setter's effect may be shown by the very program that is the getter's main path.
  const isRepeat = ({ subject, program }: MainPath): boolean =>
    subject !== subjectOf(program) && pricing.departuresOf(program)?.length === 0;
  const distinct = mainPaths.filter((each) => !isRepeat(each));
  const led = distinct.filter(({ subject }) => lead?.subjects.includes(subject));
  const trimmed: [number, Program][] = [];
  for (const { subject, program } of led) trimmed.push([subject, await withoutUnusedMocks(session, program)]);
  const others = distinct
    .filter((each) => !led.includes(each))
    .map(({ subject, program }): [number, Program] => [subject, program]);
  const judged = [
    ...(await judgeAll(session, trimmed, lead?.mutants ?? [])),
    ...(await judgeAll(session, others, wanted, false)),
  ];
  return new Map(
    judged.flatMap((test) => {
      const subject = test.origin;
      const isOwn = (owner: number | undefined): boolean =>
        owner === undefined || facts.subjects[owner]!.fn === facts.subjects[subject]!.fn;
      const ownKills = [...test.kills].flatMap(([mutant, how]) =>
        how !== 'breaks set-up' && isOwn(owners[mutant]) ? [mutant] : [],
      );
      return ownKills.length > 0
        ? [
            [
              { ...test, origin: -1 },
              { subject, ownKills },
            ] as const,
          ]
        : [];
    }),
  );
}

/** Any other change to a main path raises its price. An equal amount of fuel shows that the run is the same. */
async function withoutUnusedMocks(session: SearchSession, program: Program): Promise<Program> {
  const pricing = new Pricing(session.facts, [{ subject: subjectOf(program), program, rating: 0 }]);
  const fuelOf = async (each: Program): Promise<number | undefined> => (await recordFresh(session, each, false))?.fuel;
  const fuel = await fuelOf(program);
  const isSame = async (each: Program): Promise<boolean> =>
    pricing.departuresOf(each)?.length === 0 && (await fuelOf(each)) === fuel;
  return fuel === undefined ? program : shrink(session, program, isSame, pricing);
}
