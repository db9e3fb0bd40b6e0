import { plain } from '@testwright/core/client';
import { placeOf, type Digest, type Section } from '@testwright/core/reports';
import colors from 'picocolors';
import { section } from './print.ts';

const MAX_FINDINGS = 20;

/** The findings first and the figures last, where the eye lands when the command ends. */
export function describeScore({ sections, table, summary }: Digest, seconds: number, isVerbose: boolean): string[] {
  const [headline, ...rest] = summary;
  return [
    ...sections.flatMap((each) => describeSection(each, isVerbose)),
    ...(table?.rows.length ? ['', ...describeTable([table.columns, ...table.rows])] : []),
    '',
    `${colors.bold(headline)} ${colors.dim(`(${seconds.toFixed(1)} s)`)}`,
    ...rest,
  ];
}

function describeSection({ title, findings }: Section, isVerbose: boolean): string[] {
  const shown = isVerbose ? findings : findings.slice(0, MAX_FINDINGS);
  const hidden = findings.length - shown.length;
  return section(`${title} (${findings.length})`, [
    ...shown.flatMap((finding) => [
      `${colors.cyan(plain(placeOf(finding)))} ${plain(finding.message)}`,
      ...(finding.detail ?? []).map((line) => `  ${(line.startsWith('-') ? colors.red : colors.green)(plain(line))}`),
    ]),
    ...(hidden > 0 ? [colors.dim(`and ${hidden} more; --verbose shows all.`)] : []),
  ]);
}

function describeTable(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? plain(cell).padEnd(widths[0]!) : cell.padStart(widths[column]!)))
      .join('  '),
  );
}
