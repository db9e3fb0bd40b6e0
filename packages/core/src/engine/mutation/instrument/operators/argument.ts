import { ts } from 'ts-morph';
import { isAccess, unwrap } from '../../../../shared/syntax/nodes.ts';
import { isLogging, replace, type MutationOperator } from './operator.ts';

/** A call does not pass on its last argument, as when options are forgotten. */
export const argument: MutationOperator = {
  name: 'argument',
  *propose(node) {
    if (!ts.isCallExpression(node) || node.arguments.length < 2 || isLogging(node)) return;
    const { expression: callee, arguments: all } = node;
    if (callee.kind === ts.SyntaxKind.SuperKeyword || callee.kind === ts.SyntaxKind.ImportKeyword) return;
    if (callee.getText().startsWith('import.meta')) return;
    const { text } = node.getSourceFile();
    if (/^Math\.(min|max)$/.test(callee.getText())) {
      // With a list, the bound is what an empty one gives.
      if (ts.isNumericLiteral(all[0]!) && ts.isSpreadElement(all[1]!))
        yield replace(
          node,
          `${text.slice(node.getStart(), all[0].getStart())}${text.slice(all[1].getStart(), node.end)}`,
        );
      return;
    }
    const last = unwrap(all.at(-1)!);
    const isPassedOn = (ts.isIdentifier(last) && last.text !== 'undefined') || isAccess(last);
    if (isPassedOn) yield replace(node, `${text.slice(node.getStart(), all.at(-2)!.end)})`);
  },
};
