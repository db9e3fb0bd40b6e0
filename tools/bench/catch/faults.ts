import { ts } from 'ts-morph';
import { descendantsOf, operatorOf, withReplaced, type Rewrites } from './edits.ts';

const LOOKALIKES: Record<string, string> = {
  floor: 'round',
  ceil: 'floor',
  round: 'trunc',
  abs: 'sign',
  push: 'unshift',
  indexOf: 'lastIndexOf',
  includes: 'startsWith',
  find: 'findLast',
  forEach: 'some',
  log: 'log2',
  sin: 'cos',
  cos: 'sin',
  day: 'month',
  hour: 'minute',
};
const NEAR_MISSES: Record<string, string> = {
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '&&': '||',
  '||': '&&',
  '+': '-',
  '-': '+',
};

/** Slips of one line, after the common kinds of one-statement bug fixes. Only the last is among Testwright's own mutants. */
export const FAULTS: Rewrites = {
  'wrong constant': (node) =>
    ts.isNumericLiteral(node) && !ts.isPropertyAssignment(node.parent) && String(Number(node.text) + 1),
  'wrong variable': (node) => {
    const isOperand =
      ts.isBinaryExpression(node.parent) || (ts.isCallExpression(node.parent) && node.parent.expression !== node);
    const owner = ts.isIdentifier(node) && isOperand ? ts.findAncestor(node, ts.isFunctionLike) : undefined;
    const names = (owner ? descendantsOf(owner) : [])
      .filter((each) => ts.isParameter(each) || ts.isVariableDeclaration(each))
      .filter(
        (each) =>
          ts.isIdentifier(each.name) && each.end < node.pos && ts.findAncestor(each, ts.isFunctionLike) === owner,
      )
      .map(({ name }) => name.getText());
    const index = names.indexOf(node.getText());
    return index !== -1 && (names[index + 1] ?? names[index - 1]);
  },
  'swapped arguments': (node) => {
    const [first, second] = ts.isCallExpression(node) || ts.isNewExpression(node) ? (node.arguments ?? []) : [];
    return (
      first &&
      second &&
      withReplaced(node, [
        [first, second.getText()],
        [second, first.getText()],
      ])
    );
  },
  'dropped argument': (node) =>
    ts.isCallExpression(node) &&
    node.arguments.length > 1 &&
    `${node.expression.getText()}(${node.arguments
      .slice(0, -1)
      .map((each) => each.getText())
      .join(', ')})`,
  'dropped statement': (node) => (ts.isExpressionStatement(node) || ts.isBreakStatement(node)) && ';',
  'dropped operand': (node) =>
    /^(&&|\|\||[-+*/%])$/.test(operatorOf(node)) && (node as ts.BinaryExpression).left.getText(),
  'wrong member': (node) =>
    ts.isPropertyAccessExpression(node) &&
    Object.hasOwn(LOOKALIKES, node.name.text) &&
    withReplaced(node, [[node.name, LOOKALIKES[node.name.text]!]]),
  'off by one': (node) =>
    ts.isPropertyAccessExpression(node) &&
    node.name.text === 'length' &&
    operatorOf(node.parent) !== '=' &&
    `(${node.getText()} - 1)`,
  'wrong operator': (node) =>
    ts.isBinaryExpression(node) &&
    operatorOf(node) in NEAR_MISSES &&
    withReplaced(node, [[node.operatorToken, NEAR_MISSES[operatorOf(node)]!]]),
};
