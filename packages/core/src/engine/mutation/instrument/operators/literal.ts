import { ts } from 'ts-morph';
import { PLACEHOLDER } from '../../../../shared/mutation-plan.ts';
import { isAssignment } from '../../../../shared/syntax/nodes.ts';
import { replace, type MutationOperator } from './operator.ts';

const FILLER = JSON.stringify(PLACEHOLDER);

export const booleanLiteral: MutationOperator = {
  name: 'boolean',
  *propose(node) {
    if (node.kind === ts.SyntaxKind.TrueKeyword) yield replace(node, 'false');
    if (node.kind === ts.SyntaxKind.FalseKeyword) yield replace(node, 'true');
  },
};

export const stringLiteral: MutationOperator = {
  name: 'string',
  *propose(node) {
    if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return;
    const { parent } = node;
    const isName = 'name' in parent && parent.name === node;
    const isKey = ts.isBindingElement(parent) && parent.propertyName === node;
    const isLabel =
      ts.isCallExpression(parent) && ['require', 'import', 'Symbol'].includes(parent.expression.getText());
    if (isName || isKey || isLabel || ts.isExpressionStatement(parent) || ts.isJsxAttribute(parent)) return;
    const isEmpty = 'text' in node && node.text === '';
    if (ts.isTaggedTemplateExpression(parent)) yield replace(node, isEmpty ? `\`${PLACEHOLDER}\`` : '``');
    else yield replace(node, isEmpty ? FILLER : '""');
  },
};

export const arrayLiteral: MutationOperator = {
  name: 'array',
  *propose(node) {
    if (ts.isArrayLiteralExpression(node) && !isPattern(node)) {
      yield replace(node, node.elements.length > 0 ? '[]' : `[${FILLER}]`);
    }
    if ((ts.isNewExpression(node) || ts.isCallExpression(node)) && ts.isIdentifier(node.expression)) {
      if (node.expression.text === 'Array')
        yield replace(node, node.arguments?.length ? 'new Array()' : 'new Array([])');
    }
  },
};

export const objectLiteral: MutationOperator = {
  name: 'object',
  *propose(node) {
    if (ts.isObjectLiteralExpression(node) && node.properties.length > 0 && !isPattern(node)) yield replace(node, '{}');
  },
};

/** In `[a, b] = pair` the brackets are no value. */
function isPattern(node: ts.Node): boolean {
  const { parent } = node;
  if (isAssignment(parent)) return parent.left === node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  const nests =
    ts.isArrayLiteralExpression(parent) ||
    ts.isObjectLiteralExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isSpreadElement(parent);
  return nests && isPattern(parent);
}
