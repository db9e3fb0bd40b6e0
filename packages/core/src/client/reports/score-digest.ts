import type { AssertionFault, ScoreReport } from '../../shared/reports/score.ts';
import { percent } from '../../shared/text.ts';
import type { Digest } from './digest.ts';
import { describeUnsupported } from './generate-wording.ts';
import { ignoredSection, mutantSections, mutatedFile, problemSection } from './sections.ts';

const FAULTS: Record<AssertionFault, string> = {
  'no assertion': 'runs no assertion',
  weak: 'has only assertions that hold for almost any result',
  tautological: 'compares a constant, or a value with itself',
  'mocks its subject': 'mocks what it tests',
  'kills nothing': 'fails on no mutant',
};

export function digestOfScore(report: ScoreReport): Digest {
  const { root, files, weakTests, ignoredTests } = report;
  const mutated = files.flatMap(({ source, mutantResults, secretSpans }) =>
    mutatedFile(
      root,
      source,
      mutantResults.map((mutant) => ({ ...mutant, description: mutant.reason })),
      secretSpans,
    ),
  );
  return {
    command: 'score',
    root,
    summary: summaryOf(report),
    table: {
      columns: ['File', 'Score', 'Caught', 'Survived', 'Not covered'],
      rows: files
        .filter(({ mutants }) => mutants.total > 0)
        .sort((a, b) => (a.score ?? -1) - (b.score ?? -1))
        .map(({ source, score, mutants: { killed, timeout, survived, notCovered } }) => [
          source,
          score === null ? 'n/a' : `${score}%`,
          ...[killed + timeout, survived, notCovered].map(String),
        ]),
    },
    sections: [
      problemSection(files),
      ignoredSection(ignoredTests),
      {
        title: 'Mutants that could not be judged',
        level: 'warning',
        findings: files.flatMap(({ source, mutantResults }) => {
          const reasons = mutantResults.flatMap(({ reason }) => reason ?? []);
          return [...new Set(reasons)].map((reason) => ({
            file: source,
            message: `${reasons.filter((each) => each === reason).length} of its mutants: ${reason}`,
          }));
        }),
      },
      ...mutantSections(mutated),
      {
        title: 'Tests that check little',
        level: 'warning',
        findings: weakTests.map(({ file, line, name, faults }) => ({
          file,
          line,
          message: `"${name}" ${faults.map((fault) => FAULTS[fault]).join(', and ')}`,
        })),
      },
    ],
    files: mutated,
  };
}

function summaryOf({
  score,
  mutants,
  files,
  passingTests,
  weakTests,
  ignoredTests,
  minimum,
  unsupported,
}: ScoreReport): string[] {
  const { total, killed, timeout, survived, notCovered, notJudged } = mutants;
  const isIncomplete = notJudged > 0 || files.some(({ problem }) => problem);
  const miss =
    isIncomplete && (score ?? 100) >= (minimum?.percent ?? 0)
      ? 'not shown to be met, since some code was not judged'
      : 'not met';
  return [
    score === null
      ? `No mutation score: ${total === 0 ? 'the selected files hold no mutant' : 'no mutant could be judged'}.`
      : `Mutation score: ${score}%.`,
    ...(score !== null && notJudged > 0
      ? [`With the mutants that were not judged counted as not caught, it is ${percent(killed + timeout, total)}.`]
      : []),
    `Mutants: ${killed + timeout} caught, ${survived} survived, ${notCovered} not covered${notJudged > 0 ? `, ${notJudged} not judged` : ''}.`,
    `Passing tests: ${passingTests}, of which ${weakTests.length} check little.${ignoredTests.length > 0 ? ` Left out: ${ignoredTests.length}.` : ''}`,
    ...describeUnsupported(unsupported),
    ...(minimum ? [`The minimum of ${minimum.percent}% is ${minimum.isMet ? 'met' : miss}.`] : []),
  ];
}
