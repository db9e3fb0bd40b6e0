import { extname } from 'node:path';
import { TestwrightError } from '../../shared/errors.ts';
import type { Digest } from './digest.ts';
import { HTML_START, htmlOf } from './html.ts';
import { MARKDOWN_START, markdownOf } from './markdown.ts';
import { JSON_START, mutationJsonOf } from './mutation-json.ts';
import { checkOutputPath, saveOutput, type OutputKind } from './output-file.ts';

interface ReportFormat extends OutputKind {
  render(digest: Digest): string;
}

const noun = 'Testwright report';
const FORMATS: Record<string, ReportFormat> = {
  '.md': { noun, starts: [MARKDOWN_START], render: markdownOf },
  '.json': { noun, starts: [JSON_START], render: mutationJsonOf },
  '.html': { noun, starts: [HTML_START], render: htmlOf },
};

/** Refuses a path that names no format or holds something else than a report. Call it before the work starts. */
export function checkReportPath(path: string): void {
  checkOutputPath(path, formatOf(path));
}

/** Writes the report to each path, in the format that its extension names. */
export function saveReports(digest: Digest, paths: string[]): void {
  for (const path of paths) {
    const format = formatOf(path);
    saveOutput(path, format, format.render(digest));
  }
}

function formatOf(path: string): ReportFormat {
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format)
    throw new TestwrightError('BAD_USAGE', `${path} names no report format. End the name in .md, .json or .html.`);
  return format;
}
