import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import { lineOf, walk } from '../../../shared/syntax/nodes.ts';
import { isElidedBody } from './scope.ts';

const LONGEST_FRAGMENT = 90;
const OPENING_LINES = 3;

/** A declaration with the comments above it. A class is given in outline. */
export function excerptOf(node: ts.Node): string {
  const file = node.getSourceFile();
  const start = startOf(node);
  const edited = new MagicString(file.text.slice(start, node.end));
  if (ts.isClassLike(node))
    walk(node, (inner) => {
      if (!isElidedBody(inner)) return true;
      edited.update(inner.getStart() - start, inner.end - start, '{ /* ... */ }');
      return false;
    });
  return edited.toString().replaceAll('\r\n', '\n').trim();
}

/** A declaration that is too long to show whole: its first lines, and those within `radius` of a mutant. */
export function excerptAround(node: ts.Node, aims: Mutant[], radius: number): string {
  const file = node.getSourceFile();
  const [first, opening] = [lineOf(file, startOf(node)), lineOf(file, node.getStart())];
  const centres = aims.length > 0 ? aims.map(({ start }) => lineOf(file, start)) : [opening];
  const isShown = (line: number): boolean =>
    (line >= opening - radius && line < opening + OPENING_LINES) ||
    centres.some((centre) => Math.abs(centre - line) <= radius);
  return file.text
    .slice(startOf(node), node.end)
    .split(/\r?\n/)
    .flatMap((text, index) => (isShown(first + index) ? [text] : isShown(first + index - 1) ? ['// ...'] : []))
    .join('\n')
    .trim();
}

/** Says what a mutant changes by quoting its line. A line number would miss the reply cache after any edit above it. */
export function describeMutant({ start, end, replacement }: Mutant, { text }: ts.SourceFile): string {
  const lineEnd = text.indexOf('\n', start);
  const from = Math.max(text.lastIndexOf('\n', start) + 1, start - LONGEST_FRAGMENT / 2);
  const line = fragment(text.slice(from, lineEnd === -1 ? undefined : lineEnd));
  const original = fragment(text.slice(start, end));
  return `in ${line}, ${original} ${replacement === '' ? 'is removed' : `becomes ${fragment(replacement)}`}`;
}

function fragment(code: string): string {
  const flat = code.replace(/\s+/g, ' ').trim();
  return `\`${flat.length > LONGEST_FRAGMENT ? `${flat.slice(0, LONGEST_FRAGMENT)}...` : flat}\``;
}

/** Above a file's first statement, only the last comment is taken to be its own, as a licence may come first. */
function startOf(node: ts.Node): number {
  const comments = ts.getLeadingCommentRanges(node.getSourceFile().text, node.pos) ?? [];
  return comments.at(node.pos === 0 ? -1 : 0)?.pos ?? node.getStart();
}
