import type { MissingReport } from '@testwright/core';
import { count, MUTANT_LEGEND, plain } from '@testwright/core/client';
import { describeProblems } from './generate-summary.ts';
import { describeOpinion } from './model-summary.ts';
import { printable, section } from './print.ts';

const MAX_FILES = 15;

export function describeMissing({ files, page, pages, briefs }: MissingReport, isVerbose: boolean): string[] {
  const open = files.filter((file) => file.open > 0);
  const opinions = files.flatMap((file) => file.opinions);
  const ranked = open
    .slice(0, isVerbose ? undefined : MAX_FILES)
    .map((file) => plain(`${file.source}: ${file.open} of ${file.mutants}`));
  const total = open.reduce((sum, file) => sum + file.open, 0);
  return [
    [
      total === 0
        ? `No mutant is left to kill in ${count(files.filter(({ problem }) => !problem).length, 'file')}.`
        : `${count(total, 'mutant')} left to kill in ${count(open.length, 'file')}.`,
      ...(opinions.length > 0 ? [`Another ${opinions.length} survive, said to be equivalent or unreachable.`] : []),
    ].join(' '),
    ...(page === 1 && open.length > 1 ? ranked.map((line) => `  ${line}`) : []),
    ...(page === 1 ? describeProblems(files, isVerbose) : []),
    ...section('Said to be equivalent or unreachable', isVerbose ? opinions.map(describeOpinion) : []),
    ...(briefs.length > 0 ? ['', `Page ${page} of ${pages}. ${MUTANT_LEGEND}`] : []),
    ...briefs.flatMap(({ source, text }) => ['', plain(`## ${source}`), printable(text)]),
  ];
}
