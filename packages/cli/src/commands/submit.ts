import { submit } from '@testwright/core';
import type { Command } from 'commander';
import { withCommonFlags, type CommonFlags } from '../options.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { describeSubmission } from '../output/submit-summary.ts';

interface Flags extends CommonFlags {
  source?: string;
  dryRun?: boolean;
}

export function registerSubmit(program: Command): void {
  withCommonFlags(program.command('submit'))
    .description('judge tests that anyone wrote, and merge those that catch a new bug')
    .argument('<file>', 'a test file, which is left as it is')
    .option('--source <file>', 'the source file that the tests are about (default: found from their imports)')
    .option('--dry-run', 'only judge')
    .action(async (file: string, flags: Flags) => {
      const { source, dryRun } = flags;
      printReport(
        await withProgress((onEvent) => submit({ file, source, dryRun, onEvent })),
        flags,
        describeSubmission,
      );
    });
}
