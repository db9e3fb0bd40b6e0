import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Catch, CatchReport, ChangedFile } from '../../shared/reports/catch.ts';
import type { Digest, Finding, MutatedFile } from './digest.ts';
import { shownTextOf } from './sections.ts';

export function digestOfCatch(report: CatchReport): Digest {
  const { root, catches, model } = report;
  return {
    command: 'catch',
    root,
    summary: [verdictOf(report), ...(model?.intent ? [`Intent, as ${model.name} reads it: ${model.intent}`] : [])],
    sections: [
      {
        title: 'Changed behaviour',
        level: 'error',
        findings: catches.map((each) => ({
          file: each.cause.source,
          line: each.cause.line,
          message: headlineOf(each),
          detail: detailOf(each),
        })),
      },
      { title: 'Not compared', level: 'warning', findings: gapsOf(report) },
    ],
    files: [...new Set(catches.map(({ cause }) => cause.source))].flatMap((source) => markedFile(report, source)),
  };
}

export function verdictOf({
  diff,
  files,
  catches,
  callsCompared,
  belowThreshold,
  threshold,
  isDryRun,
}: CatchReport): string {
  if (files.length === 0) return `Nothing has changed (${diff}).`;
  if (isDryRun) return 'Dry run: no code was run.';
  if (callsCompared + catches.length === 0) return 'No call was compared, so this says nothing about the change.';
  const found = `${catches.length || 'No'} ${catches.length === 1 ? 'catch' : 'catches'} in ${callsCompared} compared calls.`;
  return belowThreshold > 0 ? `${found} ${belowThreshold} more under the ${threshold} threshold.` : found;
}

export function headlineOf({ subject, rule, confidence }: Catch): string {
  return `${subject}: ${rule} (${confidence} confidence)`;
}

/** The call, then what it did and what it does, as the lines of a diff. */
export function detailOf({ call, observed, before, after, assessment, kept }: Catch): string[] {
  return [
    ...call.split('\n').map((line) => `  ${line}`),
    ...(observed ? [`  ${observed}:`] : []),
    `- ${before}`,
    `+ ${after}`,
    ...(assessment
      ? [`  The model thinks this is ${assessment.isIntended ? 'intended' : 'unintended'}: ${assessment.reason}`]
      : []),
    ...(kept ? [`  ${'testFile' in kept ? `Kept in ${kept.testFile}` : `Not kept: ${kept.reason}`}`] : []),
  ];
}

/** What the result says nothing about. */
export function gapsOf({ files, catches, isDryRun }: CatchReport): Finding[] {
  const broken = new Set(catches.filter(({ rule }) => rule === 'load failure').map(({ source }) => source));
  return isDryRun ? [] : files.filter(({ source }) => !broken.has(source)).flatMap(gapsIn);
}

function gapsIn({ source: file, problem, functions }: ChangedFile): Finding[] {
  if (problem) return [{ file, message: `${problem.reason} ${problem.next}` }];
  return functions.flatMap(({ name, line, status, wasRun }) => {
    if (status === 'signature changed')
      return [{ file, line, message: `${name} has a new signature, so it was compared only through its callers.` }];
    return status === 'changed' && !wasRun
      ? [{ file, line, message: `No compared call ran ${name}. An @example, or a test that calls it, shows the way.` }]
      : [];
  });
}

/** In the mutation report's terms, the changed line is a mutant that the catch kills. */
function markedFile({ root, catches, secretSpans }: CatchReport, source: string): MutatedFile[] {
  if (!existsSync(join(root, source))) return [];
  const text = shownTextOf(root, source, secretSpans?.[source]);
  const lines = text.split('\n');
  const mutants = catches
    .filter(({ cause }) => cause.source === source)
    .map((each) => {
      const start = lines.slice(0, each.cause.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
      const replacement = lines[each.cause.line - 1]?.trimEnd() ?? '';
      const description = [headlineOf(each), ...detailOf(each)].join('\n');
      return {
        operator: 'change',
        start,
        end: start + replacement.length,
        replacement,
        status: 'killed' as const,
        killedBy: each.call,
        description,
      };
    });
  return [{ source, text, mutants }];
}
