import type { GenerateReport } from '@testwright/core';
import { annotationsOf, checkReportPath, digestOfGeneration, saveReports, type Digest } from '@testwright/core/reports';
import type { Command } from 'commander';
import type { CommonFlags } from './options.ts';

export interface ReportFlags extends CommonFlags {
  report?: string[];
}

export function withReportOption(command: Command): Command {
  return command.option(
    '--report <file>',
    'also write a report: .md, .json or .html (repeatable)',
    (path, paths: string[] = []) => {
      checkReportPath(path);
      return [...paths, path];
    },
  );
}

/** Writes the files that `--report` names, and annotates under GitHub Actions, which reads both output streams. */
export function publishReports(digest: Digest, { report = [], json }: ReportFlags): void {
  saveReports(digest, report);
  for (const line of annotationsOf(digest)) (json ? process.stderr : process.stdout).write(`${line}\n`);
}

export async function saveGenerateReports(report: GenerateReport, flags: ReportFlags): Promise<void> {
  if (flags.report || process.env.GITHUB_ACTIONS) publishReports(digestOfGeneration(report), flags);
}
