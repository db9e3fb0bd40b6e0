import { ts } from 'ts-morph';
import { accessedKey, isAssignment, walk } from '../../../shared/syntax/nodes.ts';
import { isUtilityList } from '../../dom/class-names.ts';

const CLASS_JOINER = /^(cn|cx|clsx|cva|tv|twMerge|twJoin|class[nN]ames)$/;
const WITH_DEPENDENCIES = /\buse(\w*Effect|Memo|Callback)$/;

/** The parts of a file whose value no test of a component or a hook asserts. */
export function unseenIn(file: ts.SourceFile, { hidesClasses }: { hidesClasses: boolean }): ts.Node[] {
  const found: ts.Node[] = [];
  walk(file, (node) => {
    const isUnseen = isBookkeeping(node) || (hidesClasses && isClassList(node));
    if (isUnseen) found.push(node);
    return !isUnseen;
  });
  return found;
}

function isClassList(node: ts.Node): boolean {
  if (ts.isStringLiteralLike(node)) return isUtilityList(node.text);
  return ts.isJsxAttribute(node)
    ? /^className$|ClassName$/.test(node.name.getText())
    : ts.isCallExpression(node) && CLASS_JOINER.test(node.expression.getText());
}

/** A key, a name for developer tools, or an empty list of dependencies, which a constant in it would not change. */
function isBookkeeping(node: ts.Node): boolean {
  if (ts.isJsxAttribute(node)) return node.name.getText() === 'key';
  if (isAssignment(node)) return accessedKey(node.left) === 'displayName';
  return (
    ts.isArrayLiteralExpression(node) &&
    node.elements.length === 0 &&
    ts.isCallExpression(node.parent) &&
    WITH_DEPENDENCIES.test(node.parent.expression.getText())
  );
}
