import type { CommonFlags } from '../options.ts';

/** Prints a report: as JSON alone, or as the lines that `describe` makes of it. */
export function printReport<Report>(
  report: Report,
  flags: CommonFlags,
  describe: (report: Report, isVerbose: boolean) => string[],
): void {
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report, flags.verbose ?? false).join('\n'));
}

/** Text from the user's code, made safe for a terminal: one line, and no control characters. */
export function plain(text: string): string {
  return text.replace(/\s*\n\s*/g, ' ').replace(/\p{Cc}/gu, '?');
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function percent(part: number, whole: number): string {
  return `${whole === 0 ? 100 : Math.floor((1000 * part) / whole) / 10}%`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
}
