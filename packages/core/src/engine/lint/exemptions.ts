// Findings that no other wording of a test would clear. A comment at the top of the file turns their rule off there.
import { ts } from 'ts-morph';
import { parse } from '../../shared/syntax/nodes.ts';
import { commentsIn } from '../emit/digest.ts';
import { lineEndingOf } from '../emit/test-file.ts';
import type { LinterFinding } from './findings.ts';
import type { Linter } from './linters.ts';
import { nodeAt } from './remedies.ts';

/** Rules about a file's name, place, heading or size. */
const OF_THE_FILE = /file-?nam|folder|header|notice|max-(lines|statements|nested|dependencies)|ExcessiveLines/i;
/** What these object to has been proven to work: the linter's resolver, or its list of globals, knows less. */
const DISPROVEN = /(^|\/)(no-unresolved|no-missing-(import|require)|no-undef|noUndeclaredVariables)$/;
/** These forbid what a test cannot do without, where it does it at all. */
const NEEDED = /(^|\/)(no-manual-cleanup|global-require|no-deprecated|prefer-describe-function-title)$/;
const AGAINST_TRAILING = /no-inline-comments|line-comment-position/;

/** `text` with a directive for each rule whose findings are outside a test's control. */
export function exempted(path: string, text: string, findings: LinterFinding[], linter: Linter): string {
  const file = parse(path, text);
  const comments = commentsIn(file);
  const isUnavoidable = ({ rule = '', span }: LinterFinding): boolean => {
    if (!span || [OF_THE_FILE, DISPROVEN, NEEDED].some((pattern) => pattern.test(rule))) return true;
    // Marks can stand above their statements instead.
    if (comments.some(({ pos, end }) => pos <= span.start && span.start < end)) return !AGAINST_TRAILING.test(rule);
    // The helpers that we declare, and the only type under which Jest's mocks fit any parameter.
    const around = ts.findAncestor(nodeAt(file, span), (node) => ts.isCallExpression(node) || node.parent === file);
    return around !== undefined && (ts.isFunctionDeclaration(around) || around.getText().startsWith('jest.fn<'));
  };
  const directives = new Set(findings.flatMap((each) => (each.rule && isUnavoidable(each) ? each.rule : [])));
  const lines = [...directives].map(linter.directiveFor).filter((line) => !text.includes(line));
  // Jest reads a docblock only at the very top.
  const [top] = /^\uFEFF?(\/\*\*[\s\S]*?\*\/\r?\n)?/.exec(text)!;
  return top + lines.map((line) => line + lineEndingOf(text)).join('') + text.slice(top.length);
}
