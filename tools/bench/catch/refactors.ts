import { ts } from 'ts-morph';
import { descendantsOf, operatorOf, withReplaced, type Rewrites } from './edits.ts';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '===': '===', '!==': '!==' };

const isSimple = (node: ts.Node): boolean => ts.isIdentifier(node) || ts.isLiteralExpression(node);

/** Rewrites that keep behaviour by the rules of the language. */
export const REFACTORS: Rewrites = {
  'inverted if': (node) =>
    ts.isIfStatement(node) &&
    node.elseStatement &&
    `if (!(${node.expression.getText()})) {\n${node.elseStatement.getText()}\n} else {\n${node.thenStatement.getText()}\n}`,
  'conditional to if': (node) =>
    ts.isReturnStatement(node) &&
    node.expression &&
    ts.isConditionalExpression(node.expression) &&
    `{ if (${node.expression.condition.getText()}) return ${node.expression.whenTrue.getText()};\nreturn ${node.expression.whenFalse.getText()}; }`,
  'extracted variable': (node) =>
    ts.isReturnStatement(node) &&
    node.expression &&
    `{ const extracted = ${node.expression.getText()};\nreturn extracted; }`,
  'extracted function': (node) =>
    ts.isReturnStatement(node) &&
    node.expression &&
    !/\b(await|yield)\b/.test(node.getText()) &&
    `{ const compute = () => (${node.expression.getText()});\nreturn compute(); }`,
  'mirrored comparison': (node) =>
    ts.isBinaryExpression(node) &&
    operatorOf(node) in MIRRORED &&
    isSimple(node.left) &&
    isSimple(node.right) &&
    `${node.right.getText()} ${MIRRORED[operatorOf(node)]} ${node.left.getText()}`,
  'De Morgan': (node) =>
    ts.isBinaryExpression(node) &&
    ts.isIfStatement(node.parent) &&
    /^(&&|\|\|)$/.test(operatorOf(node)) &&
    `!(!(${node.left.getText()}) ${operatorOf(node) === '&&' ? '||' : '&&'} !(${node.right.getText()}))`,
  'for to while': (node) =>
    ts.isForStatement(node) &&
    node.condition &&
    !descendantsOf(node).some((each) => ts.isContinueStatement(each) || ts.isFunctionLike(each)) &&
    `{ ${node.initializer?.getText() ?? ''};\nwhile (${node.condition.getText()}) {\n${node.statement.getText()};\n${node.incrementor?.getText() ?? ''};\n} }`,
  'renamed parameter': (node) => {
    const name = ts.isFunctionDeclaration(node) && node.body ? node.parameters[0]?.name : undefined;
    if (!name || !ts.isIdentifier(name) || name.text === 'this') return undefined;
    const uses = descendantsOf(node).filter((each) => ts.isIdentifier(each) && each.text === name.text);
    const isKey = ({ parent }: ts.Node, index: number): boolean =>
      uses[index] !== name && (parent as ts.NamedDeclaration).name === uses[index];
    return (
      !uses.some(isKey) &&
      withReplaced(
        node,
        uses.map((use) => [use, `${name.text}Renamed`]),
      )
    );
  },
  'reordered keys': (node) =>
    ts.isObjectLiteralExpression(node) &&
    ts.isReturnStatement(node.parent) &&
    node.properties.every(
      (each) => ts.isShorthandPropertyAssignment(each) || (ts.isPropertyAssignment(each) && isSimple(each.initializer)),
    ) &&
    node.properties.length > 1 &&
    `{ ${node.properties
      .map((each) => each.getText())
      .reverse()
      .join(', ')} }`,
};
