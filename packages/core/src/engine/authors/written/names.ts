import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { parse, walk } from '../../../shared/syntax/nodes.ts';

/** Every identifier in some code, the names of members included. */
export function namesIn(path: string, code: string): Set<string> {
  const names = new Set<string>();
  walk(parse(path, code), (node) => void (ts.isIdentifier(node) && names.add(node.text)));
  return names;
}

/** The names that some code declares, at any depth. */
export function localNamesIn(file: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  walk(file, (node) => {
    const isLocal =
      ts.isVariableDeclaration(node) ||
      ts.isBindingElement(node) ||
      ts.isFunctionDeclaration(node) ||
      ts.isClassDeclaration(node) ||
      ts.isInterfaceDeclaration(node) ||
      ts.isTypeAliasDeclaration(node) ||
      ts.isEnumDeclaration(node);
    if (isLocal && node.name && ts.isIdentifier(node.name)) names.add(node.name.text);
  });
  return names;
}

/** An identifier that stands for a variable or a type, and is no key, label or parameter. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { parent, text } = node;
  const isLabel =
    ((parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent)) ||
    (ts.isBindingElement(parent) && parent.propertyName === node) ||
    (ts.isQualifiedName(parent) && parent.right === node);
  const isParameter = (scope: ts.Node): boolean =>
    ts.isFunctionLike(scope) && scope.parameters.some(({ name }) => ts.isIdentifier(name) && name.text === text);
  return !isLabel && !ts.findAncestor(node, isParameter);
}

/** `code` with other text in place of each node for which `replacementOf` has some. The outermost such node wins. */
export function replacing(path: string, code: string, replacementOf: (node: ts.Node) => string | undefined): string {
  const edited = new MagicString(code);
  walk(parse(path, code), (node) => {
    const text = replacementOf(node);
    if (text === undefined) return true;
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent) && text !== node.getText();
    edited.update(node.getStart(), node.end, isShorthand ? `${node.getText()}: ${text}` : text);
    return false;
  });
  return edited.toString();
}
