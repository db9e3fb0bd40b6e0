import type { Readers } from '../../engine/mutation/readers.ts';
import { trialsAcross, verdictOf, type MutantTrials } from '../../engine/mutation/scheduler.ts';
import { isNamedAfter, passingOf } from '../../engine/mutation/trials.ts';
import type { Context } from '../../engine/session.ts';
import { problemOf } from '../../shared/file-problem.ts';
import { Lines } from '../../shared/lines.ts';
import type { Mutant } from '../../shared/mutation-plan.ts';
import type { Problem, Span } from '../../shared/reports/generate.ts';
import type { ScoredMutant } from '../../shared/reports/score.ts';
import type { ScoredSuite } from './scored-suite.ts';

type PlannedMutant = Pick<Mutant, 'operator' | 'start' | 'end' | 'replacement'>;

/** A source file's mutants, by id. */
export interface ScorePlan {
  source: string;
  mutants: PlannedMutant[];
  readers?: Readers;
  secretSpans?: Span[];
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
      secretSpans: (await project.maskedFiles()).spansOf(source),
      readers: readersOf(toolchain.sources.parsed(source), full),
      mutants: full.mutants.map(({ operator, start, end, replacement }) => ({ operator, start, end, replacement })),
    };
    project.store.write(`mutants ${source}`, { fingerprint, plan });
    return plan;
  } catch (error) {
    return { source, mutants: [], problem: problemOf(error) };
  }
}

/** The trials of each mutant, by id. A file's own tests go first, then the files that have most tests of it. */
export function mutantTrialsOf({ source, mutants, readers }: ScorePlan, suites: ScoredSuite[]): MutantTrials[] {
  const closenessOf = ({ text, baseline }: ScoredSuite): number =>
    Number(isNamedAfter(text.path, source)) +
    baseline.tests.filter(({ reach }) => reach[source]).length / (baseline.tests.length + 1);
  const related = suites
    .filter(({ baseline }) => baseline.executed[source])
    .map((suite) => ({ suite, closeness: closenessOf(suite) }))
    .sort((a, b) => b.closeness - a.closeness)
    .map(({ suite }) => suite);
  return trialsAcross(related, source, [...mutants.keys()], readers);
}

/** `blindSpot` says why some test file that loads the source could not be run against any of its mutants. */
export function verdictsOf(
  { source, mutants }: ScorePlan,
  text: string,
  trials: MutantTrials[],
  suites: ScoredSuite[],
  blindSpot: string | undefined,
): ScoredMutant[] {
  const lines = new Lines(text);
  const executed = new Set(
    suites.flatMap(({ baseline }) =>
      baseline.executed[source] && passingOf(baseline).length > 0 ? baseline.executed[source] : [],
    ),
  );
  return mutants.map((mutant, id): ScoredMutant => {
    const placed = { ...mutant, ...lines.positionOf(mutant.start) };
    const verdict = verdictOf(trials[id]!);
    if (verdict) return { ...placed, status: verdict.how === 'timeout' ? 'timeout' : 'killed', killedBy: verdict.by };
    for (const { suite, trial } of trials[id]!) {
      const result = suite.resultOf(trial);
      if (typeof result === 'object' && 'reason' in result)
        return { ...placed, status: 'not judged', reason: result.reason };
    }
    if (blindSpot) return { ...placed, status: 'not judged', reason: blindSpot };
    return { ...placed, status: executed.has(id) ? 'survived' : 'not covered' };
  });
}
