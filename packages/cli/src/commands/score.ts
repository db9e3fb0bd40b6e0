import { score } from '@testwright/core';
import { digestOfScore } from '@testwright/core/reports';
import { InvalidArgumentError, type Command } from 'commander';
import { EXIT } from '../exit-codes.ts';
import { projectCommand } from '../options.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { describeScore } from '../output/score-summary.ts';
import { publishReports, withReportOption, type ReportFlags } from '../report-option.ts';

interface Flags extends ReportFlags {
  changed?: string | boolean;
  min?: number;
}

export function registerScore(program: Command): void {
  withReportOption(projectCommand(program, 'score', 'measure how many bugs the tests would catch'))
    .option('--changed [ref]', 'only what changed since a git ref (default: HEAD)')
    .option('--min <percent>', 'exit with 1 if the mutation score is lower', percentage)
    .action(async (paths: string[], flags: Flags) => {
      const { changed, min } = flags;
      const report = await withProgress((onEvent) => score({ paths, changed, min, onEvent }));
      const digest = digestOfScore(report);
      printReport(report, flags, ({ seconds }, isVerbose) => describeScore(digest, seconds, isVerbose));
      publishReports(digest, flags);
      if (report.minimum?.isMet === false) process.exitCode = EXIT.findings;
    });
}

function percentage(text: string): number {
  const value = /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : NaN;
  if (!(value <= 100)) throw new InvalidArgumentError('Give a percentage from 0 to 100.');
  return value;
}
