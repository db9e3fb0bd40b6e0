import { diffLines } from 'diff';
import { ts } from 'ts-morph';
import { isGeneratedFile } from '../../shared/marks.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Format } from '../emit/formatter.ts';
import type { Alias } from '../emit/style.ts';
import { newTypeFaults, type TypeFault } from '../gate/types.ts';
import { exempted } from './exemptions.ts';
import type { LinterFinding } from './findings.ts';
import type { Linter, LintResult } from './linters.ts';
import { remedied } from './remedies.ts';
import type { Remedies } from './remedy.ts';

/** A remedy may uncover another finding, or wait for one that it overlaps. */
const MAX_ROUNDS = 6;

export interface LintFinding {
  line: number;
  rule: string;
  message: string;
}

/** Gives `text` as the linters want it, and what they still object to in the lines that `before` lacks. */
export type Lint = (text: string, before: string | undefined) => Promise<{ text: string; findings: LintFinding[] }>;

export interface LintParts {
  testFile: string;
  linters: Linter[];
  aliases: Alias[];
  /** Those of the frameworks. */
  remedies?: Remedies;
  format: Format;
  typeFaultsOf(text: string): TypeFault[];
  /** Told of a finding about the whole file that nothing in it can clear. */
  warn?(linter: Linter, finding: LinterFinding): void;
}

export function lintWith(parts: LintParts): Lint {
  return async (given, before = '') => {
    let text = given;
    for (const linter of parts.linters) {
      const verdict = await satisfy(linter, text, before, parts);
      text = verdict.text;
      const findings = verdict.findings.flatMap(({ span, rule = 'parsing', message }) =>
        span ? [{ line: lineAt(text, span.start), rule: `${linter.name}'s ${rule}`, message }] : [],
      );
      if (findings.length > 0) return { text, findings };
      for (const finding of verdict.findings) parts.warn?.(linter, finding);
    }
    // A fix that breaks a type must cost only the test that it is in.
    const faults = text === given ? [] : parts.typeFaultsOf(text);
    const added = faults.length === 0 ? [] : newTypeFaults(parts.typeFaultsOf(given), faults);
    const rule = 'the types once it is written as the linter wants';
    return { text, findings: added.map(({ start, message }) => ({ line: lineAt(text, start), rule, message })) };
  };
}

async function satisfy(linter: Linter, given: string, before: string, parts: LintParts): Promise<LintResult> {
  const { testFile, aliases, format } = parts;
  const isOurs = isGeneratedFile(given);
  // In a file of ours, imports may be put in order.
  const keptPartOf = (code: string): string => (isOurs ? withoutImports(testFile, code) : code);
  const lost = (code: string): number =>
    diffLines(keptPartOf(before), keptPartOf(code)).reduce((sum, { removed, count }) => sum + (removed ? count : 0), 0);
  const sparesOldLines = (code: string): boolean => lost(code) <= lost(given);

  let text = given;
  for (let round = 1; ; round++) {
    let verdict = await linter.check(text, true);
    const fixed = withHeaderOf(text, verdict.text);
    if (!sparesOldLines(fixed)) verdict = await linter.check(text, false);
    else if (fixed !== verdict.text) verdict = await linter.check(fixed, false);
    text = verdict.text;

    const added = addedLines(before, text);
    const findings = verdict.findings.filter(({ span }) => (span ? added.has(lineAt(text, span.start)) : !before));
    let next = findings.length === 0 ? text : remedied(testFile, text, findings, aliases, parts.remedies);
    if (next !== text) {
      const formatted = await format(next);
      if (sparesOldLines(formatted)) next = formatted;
    } else if (isOurs && findings.length > 0) next = exempted(testFile, text, findings, linter);
    if (next === text || round === MAX_ROUNDS) return { text, findings };
    text = next;
  }
}

/** A fix that sorts imports may take along the comments above the first, which say that the file is generated. */
function withHeaderOf(given: string, fixed: string): string {
  if (!isGeneratedFile(given) || isGeneratedFile(fixed)) return fixed;
  const header = given.slice(0, ts.getLeadingCommentRanges(given, 0)!.at(-1)!.end).split(/(?<=\n)/);
  const lines = fixed.split(/(?<=\n)/);
  const isInHeader = (line: string): boolean => header.some((each) => each.trim() === line.trim() && line.trim());
  return [...lines.filter(isInHeader), ...lines.filter((line) => !isInHeader(line))].join('');
}

function withoutImports(path: string, text: string): string {
  const imports = parse(path, text).statements.filter((node) => ts.isImportDeclaration(node) && node.importClause);
  const rest = imports.reduceRight((code, node) => code.slice(0, node.getStart()) + code.slice(node.end), text);
  return rest.replace(/^\s*\n/gm, '');
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function addedLines(before: string, after: string): Set<number> {
  const flags = diffLines(before, after).flatMap(({ added, removed, count }) =>
    removed ? [] : Array<boolean>(count).fill(added),
  );
  return new Set(flags.flatMap((isAdded, index) => (isAdded ? [index + 1] : [])));
}
