import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { writeFileSync } from 'atomically';
import { messageOf, TestwrightError } from '../errors.ts';
import type { Digest } from './digest.ts';
import { HTML_START, htmlOf } from './html.ts';
import { MARKDOWN_START, markdownOf } from './markdown.ts';
import { JSON_START, mutationJsonOf } from './mutation-json.ts';

interface Format {
  /** How every report in this format begins. */
  start: string;
  render(digest: Digest): string;
}

const FORMATS: Record<string, Format> = {
  '.md': { start: MARKDOWN_START, render: markdownOf },
  '.json': { start: JSON_START, render: mutationJsonOf },
  '.html': { start: HTML_START, render: htmlOf },
};

/** Refuses a path that names no format or holds something else than a report. Call it before the work starts. */
export function checkReportPath(path: string): void {
  formatAt(path);
}

/** Writes the report to each path, in the format that its extension names. */
export function saveReports(digest: Digest, paths: string[]): void {
  for (const path of paths) {
    const text = formatAt(path).render(digest);
    onDisk(path, () => writeFileSync(path, text));
  }
}

function formatAt(path: string): Format {
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format)
    throw new TestwrightError('BAD_USAGE', `${path} names no report format. End the name in .md, .json or .html.`);
  const isTaken = onDisk(
    path,
    () => statSync(path, { throwIfNoEntry: false })?.size && !readFileSync(path, 'utf8').startsWith(format.start),
  );
  if (isTaken)
    throw new TestwrightError(
      'BAD_USAGE',
      `${path} exists and is not a Testwright report, so it is left alone. Name another file, or delete it.`,
    );
  return format;
}

function onDisk<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new TestwrightError('BAD_USAGE', `No report can go to ${path}: ${messageOf(cause)}. Name another file.`, {
      cause,
    });
  }
}
