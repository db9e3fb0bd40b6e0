import type { GenerateReport } from '@testwright/core';
import { plain } from '@testwright/core/client';
import colors from 'picocolors';
import { section } from './print.ts';

export function describePatch({ testsWritten }: GenerateReport, path: string): string[] {
  return [
    testsWritten === 0
      ? `The patch ${plain(path)} is empty.`
      : `The tests are in ${plain(path)}. Run \`git apply\` on it from the root of the workspace.`,
  ];
}

export function describeCheck(failures: string[]): string[] {
  return failures.length === 0
    ? [colors.green('The check passed.')]
    : section(colors.red('The check failed'), failures.map(plain));
}
