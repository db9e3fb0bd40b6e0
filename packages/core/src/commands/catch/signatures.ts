import { ts } from 'ts-morph';
import type { FunctionNode } from '../../shared/syntax/nodes.ts';

/**
 * How many arguments mean the same to both versions of a function: all of them (`Infinity`), the first few when
 * optional parameters were added, or -1 when the same call no longer asks for the same thing.
 */
export function sharedArity(before: FunctionNode, after: FunctionNode): number {
  const [old, now] = [before.parameters, after.parameters];
  const oldNames = old.map(({ name }) => name.getText());
  const isKept = (parameter: ts.ParameterDeclaration, index: number): boolean => {
    const successor = now[index];
    if (!successor) return isOptional(parameter);
    const name = successor.name.getText();
    const hasMoved =
      name !== oldNames[index] &&
      (oldNames.includes(name) || now.some((other) => other.name.getText() === oldNames[index]));
    const [was, is] = [kindOf(parameter), kindOf(successor)];
    return (
      !hasMoved &&
      Boolean(parameter.dotDotDotToken) === Boolean(successor.dotDotDotToken) &&
      (!was || !is || was === is)
    );
  };
  if (!old.every(isKept) || !now.slice(old.length).every(isOptional)) return -1;
  return now.length > old.length ? old.length : Infinity;
}

function isOptional({ questionToken, initializer, dotDotDotToken }: ts.ParameterDeclaration): boolean {
  return Boolean(questionToken ?? initializer ?? dotDotDotToken);
}

/** A primitive's keyword or `object`. Nothing where the text does not tell, so that a widened type still compares. */
function kindOf({ type, name }: ts.ParameterDeclaration): string | undefined {
  if (!ts.isIdentifier(name)) return 'object';
  if (!type) return undefined;
  if (/^(string|number|boolean|bigint)$/.test(type.getText())) return type.getText();
  const isObject =
    ts.isTypeLiteralNode(type) ||
    ts.isArrayTypeNode(type) ||
    ts.isFunctionTypeNode(type) ||
    (ts.isTypeReferenceNode(type) && type.getText().length > 1);
  return isObject ? 'object' : undefined;
}
