import type { GenerateReport } from '../../shared/reports/generate.ts';
import { percent } from '../../shared/text.ts';
import { groupSkippedFunctions, likewise } from './causes.ts';
import type { Digest } from './digest.ts';
import { describeBug, summaryOf } from './generate-wording.ts';
import { ignoredSection, mutantSections, mutatedFile, problemSection } from './sections.ts';

const SET_ASIDE = 'Only a test that restates a constant or pins an accident would catch it.';

export function digestOfGeneration(report: GenerateReport): Digest {
  const { root, files } = report;
  const mutated = files.flatMap(({ source, mutantResults, secretSpans }) =>
    mutatedFile(
      root,
      source,
      mutantResults.map((mutant) =>
        mutant.isSetAside ? { ...mutant, status: 'not judged', description: SET_ASIDE } : mutant,
      ),
      secretSpans,
    ),
  );
  return {
    command: 'generate',
    root,
    summary: summaryOf(report),
    table: {
      columns: ['File', 'New tests', 'Mutants', 'Caught before', 'Caught after'],
      rows: files
        .filter((file) => file.mutants.total > 0)
        .sort((a, b) => b.tests.length - a.tests.length)
        .map(({ source, tests, mutants: counts }) => [
          source,
          String(tests.length),
          String(counts.total),
          percent(counts.caughtBefore, counts.total),
          percent(counts.caughtAfter, counts.total),
        ]),
    },
    sections: [
      {
        title: 'Suspected bugs, not pinned',
        level: 'warning',
        findings: files.flatMap(({ source, suspectedBugs, functions }) =>
          suspectedBugs.map((bug) => ({
            file: source,
            line: functions.find(({ name }) => name === bug.subject)?.line,
            message: `${bug.subject} ${describeBug(bug)}`,
            detail: [`  ${bug.input}`],
          })),
        ),
      },
      problemSection(files),
      {
        title: 'Functions with no test',
        level: 'notice',
        findings: groupSkippedFunctions(files).map(([{ source, name, line, reason, next }, ...others]) => ({
          file: source,
          line,
          message: `${name}: ${reason} ${next}${likewise(
            others.map((each) => each.name),
            'function',
          )}`,
        })),
      },
      ignoredSection(files.flatMap(({ ignoredTests }) => ignoredTests)),
      ...mutantSections(mutated),
    ],
    files: mutated,
  };
}
