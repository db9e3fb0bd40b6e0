import { printString } from '../../shared/print/literals.ts';
import { styledTitle, TITLE_STYLES } from '../emit/titles.ts';
import { lineAt } from './lint.ts';
import type { Linter } from './linters.ts';

const LINES_PER_TEST = 3;

/** The style of titles that the linters object to least, `preferred` if it does as well as any. */
export async function acceptedTitleStyle(linters: Linter[], preferred: string, testFunction: string): Promise<string> {
  // Any rule can concern titles, so the linters are shown a test in each style.
  const styles = [...new Set([preferred, ...TITLE_STYLES])];
  const tests = styles.map((style) => {
    const title = printString(styledTitle('returns 1 for 1', style));
    return `  ${testFunction}(${title}, () => {\n    expect(Number(1)).toBe(1);\n  });\n`;
  });
  const text = `describe('sample', () => {\n${tests.join('')}});\n`;
  const verdicts = await Promise.all(linters.map((linter) => linter.check(text, false)));
  const lines = verdicts.flatMap(({ findings }) =>
    findings.flatMap(({ span, rule = '' }) => (span && !/padding|prettier/.test(rule) ? lineAt(text, span.start) : [])),
  );
  const counts = styles.map((_, index) => lines.filter((line) => line === 2 + index * LINES_PER_TEST).length);
  return styles[counts.indexOf(Math.min(...counts))]!;
}
