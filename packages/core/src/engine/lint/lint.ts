import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { diffLines } from 'diff';
import { FileProblem } from '../../shared/file-problem.ts';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf, isWithin, slash } from '../../shared/paths.ts';
import { LINTERS, type Linter, type LintFinding } from './linters.ts';
import { inMirror } from './mirror.ts';

const DENIES_WARNINGS = /--(max-warnings[= ]0|deny-warnings|error-on-warnings)/;

/** Gives `text` with the linters' safe fixes, and what they still object to in the lines that `before` lacks. */
export type Lint = (text: string, before: string | undefined) => Promise<{ text: string; findings: LintFinding[] }>;

/** The project's linters, if any is both configured and installed. */
export function linterFor(testFile: string, workspaceRoot: string): Lint | undefined {
  const folders = ancestorsOf(dirname(testFile)).filter((folder) => isWithin(workspaceRoot, slash(folder)));
  const tools = LINTERS.flatMap((linter) => {
    const home = folders.find((folder) => linter.configs.some((name) => existsSync(join(folder, name))));
    const program =
      home && folders.map((folder) => join(folder, 'node_modules', linter.bin)).find((path) => existsSync(path));
    return home && program ? [{ linter, home, program }] : [];
  });
  if (tools.length === 0) return undefined;
  const isStrict = folders.some((folder) => DENIES_WARNINGS.test(JSON.stringify(manifestIn(folder).scripts ?? {})));

  return (given, before = '') =>
    inMirror(workspaceRoot, testFile, async (placeOf) => {
      const copy = placeOf(testFile);
      let text = given;
      for (const { linter, home, program } of tools) {
        const attempt = (mayFix: boolean): Promise<LintFinding[]> => {
          writeFileSync(copy, text);
          return run(linter, [program, ...linter.args(`./${relative(home, testFile)}`, mayFix)], placeOf(home));
        };
        let findings = await attempt(true);
        const fixed = readFileSync(copy, 'utf8');
        // A fix may not touch what the file held already.
        if (lostLines(before, fixed) <= lostLines(before, text)) text = fixed;
        else findings = await attempt(false);
        const added = addedLines(before, text);
        findings = findings.filter(({ line, isError }) => added.has(line) && (isError || isStrict));
        if (findings.length > 0)
          return { text, findings: findings.map((each) => ({ ...each, rule: `${linter.name}'s ${each.rule}` })) };
      }
      return { text, findings: [] };
    });
}

function run(linter: Linter, args: string[], cwd: string): Promise<LintFinding[]> {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd, maxBuffer: 2 ** 26, timeout: 120_000 }, (_, output, errors) => {
      try {
        resolve(linter.read(output));
      } catch {
        const detail = (errors || output)
          .trim()
          .split(/\s*\n\s*/)
          .slice(0, 4)
          .join(' ');
        reject(
          new FileProblem(
            'LINTER_FAILED',
            `The project's ${linter.name} failed: ${detail}`,
            'Fix its configuration, or set "lint" to false.',
          ),
        );
      }
    });
  });
}

function lostLines(before: string, after: string): number {
  return diffLines(before, after).reduce((sum, { removed, count }) => sum + (removed ? count : 0), 0);
}

function addedLines(before: string, after: string): Set<number> {
  const flags = diffLines(before, after).flatMap(({ added, removed, count }) =>
    removed ? [] : Array<boolean>(count).fill(added),
  );
  return new Set(flags.flatMap((isAdded, index) => (isAdded ? [index + 1] : [])));
}
