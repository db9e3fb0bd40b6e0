import { oneLine } from '../../shared/text.ts';
import { placeOf, type Digest, type Section } from './digest.ts';

/** Lets a workflow find its earlier comment. */
export const MARKDOWN_START = '<!-- testwright report';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const MAX_ROWS = 40;
const MAX_LINE = 300;
const SECTION_FRAME = 800;

/** Users' text stands in code spans and fences, where it can be neither markup nor a mention. */
export function markdownOf({ command, summary, table, sections }: Digest): string {
  const head = [
    `${MARKDOWN_START}: ${command} -->\n### Testwright ${command}`,
    summary.map(escaped).join('\\\n'),
    ...(table?.rows.length ? tableOf(table) : []),
  ];
  const filled = sections.filter(({ findings }) => findings.length > 0);
  let room = MAX_LENGTH - head.join('\n\n').length;
  const bodies = filled.map((section, index) => {
    const body = sectionOf(section, room / (filled.length - index) - SECTION_FRAME);
    room -= body.length;
    return body;
  });
  return `${[...head, ...bodies].join('\n\n')}\n`;
}

function tableOf({ columns, rows }: NonNullable<Digest['table']>): string[] {
  const cells = rows.slice(0, MAX_ROWS).map(([file, ...rest]) => [codeSpan(file!), ...rest.map(escaped)]);
  const lines = [columns, columns.map((_, index) => (index === 0 ? ':--' : '--:')), ...cells];
  return [lines.map((line) => `| ${line.join(' | ')} |`).join('\n'), ...more(rows.length - cells.length)];
}

function sectionOf({ title, level, findings }: Section, room: number): string {
  const shown: string[] = [];
  for (const finding of findings) {
    const entry = [`${placeOf(finding)} ${finding.message}`, ...(finding.detail ?? [])].map(clipped).join('\n');
    room -= entry.length + 2;
    if (room < 0) break;
    shown.push(entry);
  }
  const code = shown.join(findings.some(({ detail }) => detail) ? '\n\n' : '\n');
  const fence = fenceFor(code, 3);
  return [
    `<details${level === 'error' ? ' open' : ''}><summary>${title} (${findings.length})</summary>`,
    `${fence}diff\n${code}\n${fence}`,
    ...more(findings.length - shown.length),
    '</details>',
  ].join('\n\n');
}

function more(hidden: number): string[] {
  return hidden > 0 ? [`And ${hidden} more, which the HTML report shows.`] : [];
}

function clipped(text: string): string {
  const line = oneLine(text);
  return line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line;
}

function fenceFor(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), least));
}

function codeSpan(text: string): string {
  const code = clipped(text).replaceAll('|', '\\|');
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

function escaped(text: string): string {
  return clipped(text).replace(/[\\`*_[\]<>&|~#$!]/g, '\\$&');
}
