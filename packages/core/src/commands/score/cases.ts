import type { Readers } from '../../engine/mutation/readers.ts';
import { killOf, type MutantTrials } from '../../engine/mutation/scheduler.ts';
import type { ScoredSuite } from '../../engine/mutation/scored-suite.ts';
import { killerOf, passingOf, trialsOf } from '../../engine/mutation/trials.ts';
import type { Context } from '../../engine/session.ts';
import { problemOf } from '../../shared/file-problem.ts';
import { Lines } from '../../shared/lines.ts';
import type { Mutant } from '../../shared/mutation-plan.ts';
import type { Problem } from '../../shared/reports/generate.ts';
import type { ScoredMutant } from '../../shared/reports/score.ts';

type PlannedMutant = Pick<Mutant, 'operator' | 'start' | 'end' | 'replacement'>;

/** A source file's mutants, by id. */
export interface ScorePlan {
  source: string;
  mutants: PlannedMutant[];
  readers?: Readers;
  problem?: Problem;
}

/** The plan is kept on disk, so that a run with nothing to do never loads the compiler. */
export async function planOf(context: Context, source: string): Promise<ScorePlan> {
  const { project } = context;
  const fingerprint = (await project.fingerprintOf([])) + project.files.hash(source);
  const stored = project.store.read<{ fingerprint: string; plan: ScorePlan }>(`mutants ${source}`);
  if (stored?.fingerprint === fingerprint) return stored.plan;
  const [toolchain, { readersOf }] = await Promise.all([
    context.toolchain(),
    import('../../engine/mutation/readers.ts'),
  ]);
  try {
    const full = toolchain.planOf(source);
    const plan = {
      source,
      readers: readersOf(toolchain.sources.parsed(source), full),
      mutants: full.mutants.map(({ operator, start, end, replacement }) => ({ operator, start, end, replacement })),
    };
    project.store.write(`mutants ${source}`, { fingerprint, plan });
    return plan;
  } catch (error) {
    return { source, mutants: [], problem: problemOf(error) };
  }
}

/** One case per mutant. A file's own tests go first, then those that have most to do with it. */
export function casesOf({ source, mutants, readers }: ScorePlan, suites: ScoredSuite[]): MutantTrials[] {
  const stemOf = (path: string): string => path.replace(/^.*\/|\..*$/g, '');
  const closenessOf = ({ text, known }: ScoredSuite): number =>
    Number(stemOf(text.path) === stemOf(source)) +
    known.baseline.tests.filter(({ reach }) => reach[source]).length / (known.baseline.tests.length + 1);
  const related = suites
    .filter(({ known }) => known.baseline.executed[source])
    .map((suite) => ({ suite, closeness: closenessOf(suite) }))
    .sort((a, b) => b.closeness - a.closeness);
  const cases = mutants.map((): MutantTrials => []);
  for (const { suite } of related)
    for (const trial of trialsOf(suite.known.baseline, source, cases.keys(), { readers }))
      cases[trial.mutant]!.push({ suite, trial });
  return cases;
}

/** `blind` says why some test file that loads the source could not judge any of its mutants. */
export function verdictsOf(
  { source, mutants }: ScorePlan,
  text: string,
  cases: MutantTrials[],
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
    const suiteTrials = cases[id]!;
    const decisive = killOf(suiteTrials);
    for (const { suite, trial } of decisive ? [decisive] : suiteTrials) {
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
