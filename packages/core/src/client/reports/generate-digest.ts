import type { GenerateReport } from '../../shared/reports/generate.ts';
import type { Digest } from './digest.ts';
import { ignoredSection, mutantSections, mutatedFile, problemSection, share } from './sections.ts';

export function digestOfGeneration({ root, files, testsWritten, mutants }: GenerateReport): Digest {
  const mutated = files.flatMap(({ source, mutantResults }) => mutatedFile(root, source, mutantResults));
  const isProposal = files.some(({ status }) => status === 'proposed');
  const deferred = files.filter(({ status }) => status === 'deferred').length;
  const { total, caughtBefore, caughtAfter } = mutants;
  return {
    command: 'generate',
    root,
    summary: [
      `Tests ${isProposal ? 'proposed' : 'written'}: ${testsWritten}.`,
      `Mutants caught, of ${total}: ${caughtBefore} (${share(caughtBefore, total)}) before, ${caughtAfter} (${share(caughtAfter, total)}) after.`,
      ...(deferred > 0 ? [`Files left for the next run: ${deferred}.`] : []),
    ],
    table: {
      columns: ['File', 'New tests', 'Mutants', 'Caught before', 'Caught after'],
      rows: files
        .filter((file) => file.mutants.total > 0)
        .sort((a, b) => b.tests.length - a.tests.length)
        .map(({ source, tests, mutants: counts }) => [
          source,
          String(tests.length),
          String(counts.total),
          share(counts.caughtBefore, counts.total),
          share(counts.caughtAfter, counts.total),
        ]),
    },
    sections: [
      {
        title: 'Suspected bugs, not pinned',
        level: 'warning',
        findings: files.flatMap(({ source, suspectedBugs, functions }) =>
          suspectedBugs.map(({ subject, kind, input, expected, actual }) => ({
            file: source,
            line: functions.find(({ name }) => name === subject)?.line,
            message: `${subject}: ${kind}`,
            detail: [`  ${input}`, ...(expected === undefined ? [] : [`- ${expected}`]), `+ ${actual}`],
          })),
        ),
      },
      problemSection(files),
      {
        title: 'Functions with no test',
        level: 'notice',
        findings: files.flatMap(({ source, functions }) =>
          functions
            .filter(({ status }) => status === 'skipped')
            .map(({ name, line, reason, next }) => ({ file: source, line, message: `${name}: ${reason} ${next}` })),
        ),
      },
      ignoredSection(files.flatMap(({ ignoredTests }) => ignoredTests)),
      ...mutantSections(mutated),
    ],
    files: mutated,
  };
}
