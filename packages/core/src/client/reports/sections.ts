import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lines } from '../../shared/lines.ts';
import type { IgnoredTest, Problem, Span } from '../../shared/reports/generate.ts';
import { groupIgnoredTests, groupProblems, likewise, nameOfTest } from './causes.ts';
import type { MutatedFile, Section, ShownMutant } from './digest.ts';
import { describeProblem } from './generate-wording.ts';

/** A source's text, with asterisks for its secrets. */
export function shownTextOf(root: string, source: string, secretSpans: Span[] = []): string {
  return secretSpans.reduce(
    (text, [start, end]) => text.slice(0, start) + text.slice(start, end).replace(/./g, '*') + text.slice(end),
    readFileSync(join(root, source), 'utf8'),
  );
}

export function mutatedFile(root: string, source: string, mutants: ShownMutant[], secretSpans?: Span[]): MutatedFile[] {
  return mutants.length === 0 ? [] : [{ source, text: shownTextOf(root, source, secretSpans), mutants }];
}

export function mutantSections(files: MutatedFile[]): Section[] {
  const kinds = [
    { title: 'Mutants that survive', level: 'warning', status: 'survived', message: 'no test fails on this' },
    { title: 'Mutants that no test reaches', level: 'notice', status: 'not covered', message: 'no test runs this' },
  ] as const;
  return kinds.map(({ title, level, status, message }) => ({
    title,
    level,
    findings: files.flatMap(({ source, text, mutants }) => {
      const lines = new Lines(text);
      return mutants
        .filter((mutant) => mutant.status === status)
        .sort((a, b) => a.start - b.start)
        .map((mutant) => ({
          file: source,
          ...lines.positionOf(mutant.start),
          message: `${message} ${mutant.operator} mutant`,
          detail: lines.diffOf(mutant),
        }));
    }),
  }));
}

export function problemSection(files: { source: string; problem?: Problem }[]): Section {
  return {
    title: 'Files that could not be worked on',
    level: 'warning',
    findings: groupProblems(files).map(({ sources: [file, ...others], problem }) => ({
      file: file!,
      message: describeProblem(problem) + likewise(others, 'file'),
    })),
  };
}

export function ignoredSection(tests: IgnoredTest[]): Section {
  return {
    title: 'Tests that were left out',
    level: 'warning',
    findings: groupIgnoredTests(tests).map(([{ file, name, reason }, ...others]) => {
      const first = name === undefined ? reason : `"${name}" ${reason}`;
      const rest = likewise(others.map(nameOfTest), name === undefined ? 'file' : 'test');
      return { file, message: rest ? `${first.replace(/\.$/, '')}.${rest}` : first };
    }),
  };
}
