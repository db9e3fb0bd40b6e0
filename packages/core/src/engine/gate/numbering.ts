import { ts } from 'ts-morph';
import { walk } from '../../shared/syntax/nodes.ts';

/** An invisible character, so that no real test has such a name. */
const MARK = '\u2063';

/** A name for a test in a trial run, by which its result is traced back to it. */
export function numberedName(index: number): string {
  return MARK + index;
}

/** The index in a test's numbered name, or -1. */
export function numberIn(name: string | undefined): number {
  return name?.startsWith(MARK) ? Number(name.slice(MARK.length)) : -1;
}

/** The index of the numbered test that holds `position`, or -1. */
export function numberAt(file: ts.SourceFile, position: number): number {
  let index = -1;
  walk(file, (node) => {
    const isAround = node.pos <= position && position < node.end;
    const title = isAround && ts.isCallExpression(node) ? node.arguments[0] : undefined;
    if (index === -1 && title && ts.isStringLiteralLike(title)) index = numberIn(title.text);
    return isAround;
  });
  return index;
}
