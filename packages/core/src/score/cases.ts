import type { Context } from '../engine/session.ts';
import type { Readers } from '../gate/readers.ts';
import { killerOf, passingOf, trialsOf } from '../gate/trials.ts';
import { problemOf } from '../generate/problem.ts';
import type { Mutant } from '../mutate/plan.ts';
import { Lines } from '../report-formats/lines.ts';
import type { Problem } from '../report.ts';
import { killOf, type Case } from './docket.ts';
import type { ScoredMutant } from './report.ts';
import type { ScoredSuite } from './scored-suite.ts';

type Edit = Pick<Mutant, 'operator' | 'start' | 'end' | 'replacement'>;

/** A source file's mutants, by id. */
export interface Plan {
  source: string;
  mutants: Edit[];
  readers?: Readers;
  problem?: Problem;
}

/** The plan is kept on disk, so that a run with nothing to do never loads the compiler. */
export async function planOf(context: Context, source: string): Promise<Plan> {
  const { project } = context;
  const fingerprint = (await project.fingerprintOf([])) + project.files.hash(source);
  const stored = project.store.read<{ fingerprint: string; plan: Plan }>(`mutants ${source}`);
  if (stored?.fingerprint === fingerprint) return stored.plan;
  const [workshop, { readersOf }] = await Promise.all([context.workshop(), import('../gate/readers.ts')]);
  try {
    const full = workshop.planOf(source);
    const plan = {
      source,
      readers: readersOf(workshop.sources.parsed(source), full),
      mutants: full.mutants.map(({ operator, start, end, replacement }) => ({ operator, start, end, replacement })),
    };
    project.store.write(`mutants ${source}`, { fingerprint, plan });
    return plan;
  } catch (error) {
    return { source, mutants: [], problem: problemOf(error) };
  }
}

/** One case per mutant. A file's own tests go first, then those that have most to do with it. */
export function casesOf({ source, mutants, readers }: Plan, suites: ScoredSuite[]): Case[] {
  const stemOf = (path: string): string => path.replace(/^.*\/|\..*$/g, '');
  const closenessOf = ({ text, known }: ScoredSuite): number =>
    Number(stemOf(text.path) === stemOf(source)) +
    known.baseline.tests.filter(({ reach }) => reach[source]).length / (known.baseline.tests.length + 1);
  const related = suites
    .filter(({ known }) => known.baseline.executed[source])
    .map((suite) => ({ suite, closeness: closenessOf(suite) }))
    .sort((a, b) => b.closeness - a.closeness);
  const cases = mutants.map((): Case => []);
  for (const { suite } of related)
    for (const trial of trialsOf(suite.known.baseline, source, cases.keys(), { readers }))
      cases[trial.mutant]!.push({ suite, trial });
  return cases;
}

/** `blind` says why some test file that loads the source could not judge any of its mutants. */
export function verdictsOf(
  { source, mutants }: Plan,
  text: string,
  cases: Case[],
  suites: ScoredSuite[],
  blind: string | undefined,
): ScoredMutant[] {
  const lines = new Lines(text);
  const executed = new Set(
    suites.flatMap(({ known: { baseline } }) =>
      baseline.executed[source] && passingOf(baseline).length > 0 ? baseline.executed[source] : [],
    ),
  );
  return mutants.map((mutant, id): ScoredMutant => {
    const placed = { ...mutant, ...lines.positionOf(mutant.start) };
    const hearings = cases[id]!;
    const decisive = killOf(hearings);
    for (const { suite, trial } of decisive ? [decisive] : hearings) {
      const result = suite.resultOf(trial)!;
      if (result === 'missed') continue;
      if ('reason' in result) return { ...placed, status: 'not judged', reason: result.reason };
      const killedBy = killerOf(suite.known.baseline, suite.name, result.test);
      return { ...placed, status: result.how === 'timeout' ? 'timeout' : 'killed', killedBy };
    }
    if (blind) return { ...placed, status: 'not judged', reason: blind };
    return { ...placed, status: executed.has(id) ? 'survived' : 'not covered' };
  });
}
