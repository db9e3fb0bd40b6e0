import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Catch, CatchReport, ChangedFile, ChangedFunction } from '../../shared/reports/catch.ts';
import { isWhollyCompared } from '../../shared/reports/compared.ts';
import type { Digest, Finding, MutatedFile } from './digest.ts';
import { shownTextOf } from './sections.ts';

export function digestOfCatch(report: CatchReport): Digest {
  const { root, catches, model } = report;
  const gaps = gapsOf(report);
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
      { title: 'Not compared', level: 'warning', findings: gaps },
    ],
    files: [...new Set([...catches.map(({ cause }) => cause.source), ...gaps.map(({ file }) => file)])].flatMap(
      (source) => markedFile(report, source, gaps),
    ),
  };
}

export function verdictOf(report: CatchReport): string {
  const { diff, files, catches, callsCompared, belowThreshold, threshold, isDryRun } = report;
  if (files.length === 0) return `Nothing has changed (${diff}).`;
  if (isDryRun) return 'Dry run: no code was run.';
  if (callsCompared + catches.length === 0) return 'No call was compared, so this says nothing about the change.';
  const statements = files.flatMap((file) => file.statements);
  const missed = statements.filter(({ isCompared }) => !isCompared).length;
  const all = `${statements.length} changed ${statements.length === 1 ? 'statement' : 'statements'}`;
  const gap =
    missed > 0
      ? `${missed} of ${all} ${missed === 1 ? 'was' : 'were'} not compared.`
      : !files.every(isWhollyCompared) && 'Part of the change was not compared.';
  const found = `${catches.length || 'No'} ${catches.length === 1 ? 'catch' : 'catches'} in ${callsCompared} compared calls`;
  const sentences =
    catches.length > 0
      ? [`${found}.`, gap]
      : gap
        ? [`Inconclusive: ${gap.replace(/^P/, 'p')}`, `${found} of the rest.`]
        : [statements.length > 0 ? `${found}, which ran every changed statement.` : `${found}.`];
  if (belowThreshold > 0) sentences.push(`${belowThreshold} more under the ${threshold} threshold.`);
  return sentences.filter(Boolean).join(' ');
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

function gapsIn(changed: ChangedFile): Finding[] {
  const { source: file, status, problem, functions, statements, obstacles = [] } = changed;
  if (problem) return [{ file, message: `${problem.reason} ${problem.next}` }];
  const resigned = functions
    .filter((fn) => fn.status === 'signature changed')
    .map(({ name, line }) => ({
      file,
      line,
      message: `${name} has a new signature, so only its callers can be compared.`,
    }));
  if (isWhollyCompared(changed)) return resigned;
  const hindered = obstacles.map((message) => ({ file, message }));
  if (statements.length === 0)
    return [...hindered, { file, message: 'No call of the code that uses it was compared.' }];
  if (status === 'new' && statements.every(({ isCompared }) => !isCompared))
    return [...hindered, { file, message: 'It is new, and no compared call ran it.' }];

  const isUnreached = ({ name, wasRun }: ChangedFunction): boolean => {
    const own = statements.filter((each) => each.function === name);
    return !wasRun && own.length > 0 && own.every(({ isCompared }) => !isCompared);
  };
  const unreached = functions.filter(isUnreached);
  const missed = statements.filter((each) => !each.isCompared && !unreached.some(({ name }) => name === each.function));
  return [
    ...hindered,
    ...resigned,
    ...unreached.map(({ name, line, status: how }) => ({
      file,
      line,
      message:
        how === 'changed'
          ? `No compared call ran ${name}. An @example, or a test that calls it, shows the way.`
          : `No compared call ran ${name}.`,
    })),
    ...missed.map(({ line, text, isRemoved, isMarkup }) => ({
      file,
      line,
      message: isMarkup
        ? `There is no telling whether this markup was rendered: ${text}`
        : `No compared call reached this ${isRemoved ? 'removed' : 'changed'} code: ${text}`,
    })),
  ];
}

/** In the mutation report's terms, a changed line is a mutant, which a catch kills or which no call covers. */
function markedFile({ root, catches, secretSpans }: CatchReport, source: string, gaps: Finding[]): MutatedFile[] {
  if (!existsSync(join(root, source))) return [];
  const text = shownTextOf(root, source, secretSpans?.[source]);
  const lines = text.split('\n');
  const changeAt = (line: number): { operator: string; start: number; end: number; replacement: string } => {
    const index = Math.min(line, lines.length) - 1;
    const start = lines.slice(0, index).reduce((sum, each) => sum + each.length + 1, 0);
    const replacement = lines[index]!.trimEnd();
    return { operator: 'change', start, end: start + replacement.length, replacement };
  };
  const killed = catches
    .filter(({ cause }) => cause.source === source)
    .map((each) => ({
      ...changeAt(each.cause.line),
      status: 'killed' as const,
      killedBy: each.call,
      description: [headlineOf(each), ...detailOf(each)].join('\n'),
    }));
  const uncovered = gaps
    .filter(({ file }) => file === source)
    .map(({ line = 1, message }) => ({ ...changeAt(line), status: 'not covered' as const, description: message }));
  return [{ source, text, mutants: [...killed, ...uncovered] }];
}
