import type { GenerateReport } from '@testwright/core';
import type { Command } from 'commander';

export interface ReportFlags {
  report?: string[];
}

// PLACEHOLDER
export function withReportOption(command: Command): Command {
  return command;
}

export async function saveGenerateReports(_report: GenerateReport, _flags: ReportFlags): Promise<void> {}
