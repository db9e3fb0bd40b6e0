// Rewrites, in memory, what Jest and Vitest before 4 accept in a test and our copy of Vitest refuses.
import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { parse, walk } from '../../shared/syntax/nodes.ts';

const TAKES_IMPLEMENTATION = /^(vi|vitest|jest)\.fn$|\.mockImplementation(Once)?$/;
const DECLARES = /^(it|test|describe|suite)\b/;
const CONSTRUCTIBLE = '((arrow) => function (...args) { return arrow(...args); })(';

export function withoutFormerApi(path: string, text: string): string {
  const edited = new MagicString(text);
  walk(parse(path, text), (node) => {
    if (!ts.isCallExpression(node)) return;
    const [first, body, options] = node.arguments;
    // An arrow function could stand for a class.
    if (first && ts.isArrowFunction(first) && TAKES_IMPLEMENTATION.test(node.expression.getText()))
      edited.appendLeft(first.getStart(), CONSTRUCTIBLE).prependRight(first.end, ')');
    // Options could follow the body.
    if (options && ts.isObjectLiteralExpression(options) && DECLARES.test(node.expression.getText()))
      edited
        .appendLeft(body!.getStart(), `${options.getText()}, `)
        .update(options.getStart(), options.end, 'undefined');
  });
  return edited.toString();
}
