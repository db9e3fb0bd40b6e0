import { ts } from 'ts-morph';
import { lineOf, parse, walk } from '../../shared/syntax/nodes.ts';

/** The titles of the blocks and the test around a line. A table of tests has no one title. */
export function titlesAt(path: string, text: string, line: number): string[] {
  const file = parse(path, text);
  const titles: string[] = [];
  walk(file, (node) => {
    if (node !== file && (lineOf(file, node.getStart()) > line || lineOf(file, node.end) < line)) return false;
    if (!ts.isCallExpression(node) || !/^(describe|it|test)$/.test(node.expression.getText())) return true;
    const [title] = node.arguments;
    if (title && ts.isStringLiteralLike(title)) titles.push(title.text);
    return true;
  });
  return titles;
}
