import type { Catch, CatchReport, ChangedFile } from '@testwright/core';
import { count, plain } from '@testwright/core/client';
import { detailOf, gapsOf, headlineOf, placeOf, verdictOf } from '@testwright/core/reports';
import colors from 'picocolors';
import { section } from './print.ts';

const MAX_CALLERS = 5;

export function describeCatches(report: CatchReport, isVerbose: boolean): string[] {
  const { files, catches, model, isDryRun } = report;
  const shown = files.filter(({ status, callers }) => isVerbose || status !== 'other' || callers.length > 0);
  const gaps = gapsOf(report);
  const lines = [
    ...section(
      'Changed',
      shown.flatMap((file) => describeFile(file, isVerbose)),
    ),
    ...section(
      `Intent, as ${plain(model?.name ?? '')} reads it`,
      model?.intent ? [model.intent, ...model.risks.map((risk) => `Risk: ${risk}`)].map(plain) : [],
    ),
    ...catches.flatMap(describeCatch),
    ...section(
      'Not compared',
      gaps.map((gap) => plain(`${placeOf(gap)} ${gap.message}`)),
    ),
    '',
    ...(model && !isDryRun
      ? [`The model wrote ${count(model.mutants, 'mutant')}, and ${count(model.tests, 'test')} against them.`]
      : []),
    ...(model?.problems ?? []).map((problem) => plain(`The model: ${problem}`)),
    verdictOf(report),
  ];
  return lines.slice(1);
}

function describeFile({ source, status, from, functions, callers }: ChangedFile, isVerbose: boolean): string[] {
  const note = from
    ? ` (from ${from})`
    : status === 'modified'
      ? ''
      : ` (${status === 'other' ? 'not a source file' : status})`;
  const names = functions.map((fn) =>
    fn.status === 'changed' || status === 'new' ? fn.name : `${fn.name} (${fn.status})`,
  );
  const listed = isVerbose ? callers : callers.slice(0, MAX_CALLERS);
  const more = callers.length > listed.length ? ` and ${callers.length - listed.length} more` : '';
  return [
    plain(`${source}${note}${names.length > 0 ? `: ${names.join(', ')}` : ''}`),
    ...(callers.length > 0 ? [colors.dim(plain(`  used by ${listed.join(', ')}${more}`))] : []),
  ];
}

function describeCatch(each: Catch): string[] {
  const paint = (line: string): string =>
    line[0] === '-' ? colors.green(line) : line[0] === '+' ? colors.red(line) : line;
  const title = colors.bold(plain(`${each.id}. ${each.cause.source}:${each.cause.line} ${headlineOf(each)}`));
  return section(title, detailOf(each).map(plain).map(paint));
}
