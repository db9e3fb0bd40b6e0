import { catchRegressions, type Confidence } from '@testwright/core';
import { CONFIDENCES, digestOfCatch } from '@testwright/core/reports';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { EXIT } from '../exit-codes.ts';
import { projectCommand, wholeNumber } from '../options.ts';
import { describeCatches } from '../output/catch-summary.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { publishReports, withReportOption, type ReportFlags } from '../report-option.ts';

interface Flags extends ReportFlags {
  diff: string;
  threshold: Confidence;
  keep?: true | number[];
  dryRun?: boolean;
  model: boolean;
  maxMutants?: number;
  seed?: number;
}

export function registerCatch(program: Command): void {
  withReportOption(projectCommand(program, 'catch', 'find calls that behave differently after a change'))
    .option('--diff <change>', 'uncommitted, staged or branch:NAME', 'uncommitted')
    .addOption(
      new Option('--threshold <confidence>', 'the least confidence to report').choices(CONFIDENCES).default('medium'),
    )
    .option(
      '--keep [numbers]',
      'write the catches, or those numbered as in 1,3, as tests of the old behaviour',
      (text) => text.split(',').map(count),
    )
    .option('--dry-run', "show what changed and the model's view of its intent, and run nothing")
    .option('--no-model', 'use the embedded search alone')
    .option('--max-mutants <number>', 'the most mutants that the model writes (default: 6)', count)
    .option('--seed <number>', 'the same seed gives the same catches', wholeNumber)
    .action(async (paths: string[], flags: Flags) => {
      const { diff, threshold, keep, dryRun, maxMutants, seed } = flags;
      const report = await withProgress((onEvent) =>
        catchRegressions({
          paths,
          diff,
          threshold,
          keep,
          dryRun,
          maxMutants,
          noModel: !flags.model,
          config: { seed },
          onEvent,
        }),
      );
      printReport(report, flags, describeCatches);
      publishReports(digestOfCatch(report), flags);
      if (report.model?.error || report.files.some(({ problem }) => problem?.code === 'INTERNAL'))
        process.exitCode = EXIT.unusable;
      else if (report.catches.length > 0) process.exitCode = EXIT.findings;
    });
}

function count(text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new InvalidArgumentError('Give a whole number that is not negative.');
  return Number(text);
}
