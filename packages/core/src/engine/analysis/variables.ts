import { ts } from 'ts-morph';
import { accessedKey, isAccess, operatorOf, walk } from '../../shared/syntax/nodes.ts';

const VARIABLE_NAME = /^[A-Z][A-Z\d_]+$/;
const CHECK = /^(\?\?|\|\||&&|!|[!=]==?)=?$|^=$/;

export interface Variables {
  env: string[];
  /** Those that some read may find unset: it has a fallback or is a condition. */
  checkedEnv: string[];
  /** Those that are read at import, where no test can set them, and that an error asks for. */
  demandedEnv: string[];
}

export function isEnv(node: ts.Node | undefined): boolean {
  return node !== undefined && accessedKey(node) === 'env' && /^(process|import\.meta)\.env$/.test(node.getText());
}

/** The variables that a file names. The search finds any others as they are read. */
export function variablesIn(file: ts.SourceFile): Variables {
  const found: Variables = { env: [], checkedEnv: [], demandedEnv: [] };
  if (!file.text.includes('.env')) return found;
  const complaints = new Set<string>();
  walk(file, (node) => {
    if (ts.isThrowStatement(node)) for (const word of node.getText().match(/\w+/g) ?? []) complaints.add(word);
  });
  const add = (name: string, isChecked: boolean, read?: ts.Node): void => {
    found.env.push(name);
    if (isChecked) found.checkedEnv.push(name);
    if (read && complaints.has(name) && !ts.findAncestor(read, ts.isFunctionLike)) found.demandedEnv.push(name);
  };
  const keys: string[] = [];
  let isPassedOn = false;
  walk(file, (node) => {
    const isKey = ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node);
    if (isKey && 'text' in node.name && VARIABLE_NAME.test(node.name.text)) keys.push(node.name.text);
    if (!isEnv(node)) return;
    const { parent } = node;
    if (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name)) {
      for (const { propertyName, name, initializer } of parent.name.elements)
        add((propertyName ?? name).getText(), initializer !== undefined);
    } else if (!isAccess(parent)) isPassedOn = true;
    else if (accessedKey(parent) !== undefined) add(accessedKey(parent)!, isCheck(parent), parent);
  });
  // A file that hands all the variables to a validator has their names as the keys of its schema.
  if (isPassedOn) for (const key of keys) add(key, true);
  return found;
}

function isCheck(read: ts.Node): boolean {
  const { parent } = read;
  if (ts.isParenthesizedExpression(parent)) return isCheck(parent);
  if (ts.isCallExpression(parent) && /^(Boolean|Number|(Number\.)?parse(Int|Float))$/.test(parent.expression.getText()))
    return parent.expression.getText() === 'Boolean' || isCheck(parent);
  return (
    CHECK.test(operatorOf(parent) ?? '') ||
    ts.isIfStatement(parent) ||
    ts.isSwitchStatement(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isDeleteExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition === read) ||
    (isAccess(parent) && ts.isOptionalChain(parent))
  );
}
