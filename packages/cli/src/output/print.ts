import type { CommonFlags } from '../options.ts';

/** Prints a report: as JSON alone, or as the lines that `describe` makes of it. */
export function printReport<Report>(
  report: Report,
  flags: CommonFlags,
  describe: (report: Report, isVerbose: boolean) => string[],
): void {
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report, flags.verbose ?? false).join('\n'));
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
}

/** Lines of the user's code, with no control character that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '?');
}
