import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatterFor, type Format } from '../../engine/emit/formatter.ts';
import { lintWith, type LintFinding } from '../../engine/lint/lint.ts';
import { Linters } from '../../engine/lint/linters.ts';
import { codeFilesIn } from '../../engine/project/code-files.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import { slash, workspaceRootOf } from '../../shared/paths.ts';
import { lineEndingOf } from './source-edits.ts';

const ESLINT_RULE = /^ESLint's (?!parsing$)(\S+)$/;
const SAMPLED_FILES = 5;

/**
 * `text` as the project's formatter and linters want it at `file`, or undefined if they take no form of it. `before` is
 * the file's present text.
 */
export async function conform(root: string, file: string, text: string, before?: string): Promise<string | undefined> {
  const [path, workspaceRoot] = [slash(join(root, file)), workspaceRootOf(root)];
  const linters = new Linters(workspaceRoot, new AbortController().signal);
  try {
    const formatter = await formatterFor(path, workspaceRoot, before ?? (await sampleOf(root)));
    // Formatting a file that was not formatted would change the user's own lines.
    const mayFormat = before === undefined || (await formatter(before)) === before;
    const format: Format = mayFormat ? formatter : async (code) => code;
    text = await format(text);
    if (file.endsWith('.json')) return text;
    let refusesPath = false;
    const lint = lintWith({
      testFile: path,
      linters: linters.of(path),
      aliases: [],
      format,
      typeFaultsOf: () => [],
      warn: () => void (refusesPath = before === undefined),
    });
    let linted = await lint(text, before);
    if (linted.findings.length > 0) linted = await lint(exempted(linted.text, linted.findings), before);
    return refusesPath || linted.findings.length > 0 ? undefined : linted.text;
  } catch (error) {
    // A tool that fails to start passes no file now either.
    if (error instanceof FileProblem) return text;
    throw error;
  } finally {
    await linters.close();
  }
}

/** Some rules allow no config file at all, such as those against default exports or development dependencies. */
function exempted(text: string, findings: LintFinding[]): string {
  const ending = lineEndingOf(text);
  return text
    .split(ending)
    .flatMap((line, index) => {
      const here = findings.filter((finding) => finding.line === index + 1);
      const rules = new Set(here.flatMap(({ rule }) => ESLINT_RULE.exec(rule)?.[1] ?? []));
      const indent = /^[ \t]*/.exec(line)![0];
      return rules.size > 0 ? [`${indent}// eslint-disable-next-line ${[...rules].join(', ')}`, line] : line;
    })
    .join(ending);
}

async function sampleOf(root: string): Promise<string> {
  const files = (await codeFilesIn(root)).filter((file) => /[jt]sx?$/.test(file)).slice(0, SAMPLED_FILES);
  return files.map((file) => readFileSync(join(root, file), 'utf8')).join('\n');
}
