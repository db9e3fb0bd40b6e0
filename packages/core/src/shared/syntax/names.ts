import { ts } from 'ts-morph';
import { boundNames, isAccess, parse, walk } from './nodes.ts';

/** The names that code uses without declaring them in an enclosing block or function. */
export function freeNamesIn(path: string, code: string, { skipsTypes = false } = {}): Set<string> {
  const names = new Set<string>();
  const declares = (scope: ts.Node, name: string): boolean => {
    const variables = ts.isBlock(scope)
      ? scope.statements
          .filter(ts.isVariableStatement)
          .flatMap(({ declarationList }) => [...declarationList.declarations])
      : ts.isFunctionLike(scope)
        ? scope.parameters
        : [];
    return variables.some((variable) => boundNames(variable.name).includes(name));
  };
  walk(parse(path, code), (node) => {
    if (skipsTypes && ts.isTypeReferenceNode(node)) return false;
    if (!ts.isIdentifier(node) || names.has(node.text)) return;
    const { parent } = node;
    const isLabel =
      ((parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent)) ||
      (ts.isBindingElement(parent) && parent.propertyName === node);
    if (!isLabel && !ts.findAncestor(node, (scope) => declares(scope, node.text))) names.add(node.text);
  });
  return names;
}

/** The top-level functions of `file` that `code` calls, directly or through each other. */
export function helpersOf(file: ts.SourceFile, code: string): ts.FunctionDeclaration[] {
  const functions = file.statements.filter(ts.isFunctionDeclaration);
  const usedBy = (text: string): ts.FunctionDeclaration[] => {
    const names = freeNamesIn(file.fileName, text);
    return functions.filter(({ name }) => names.has(name?.text ?? ''));
  };
  const found = new Set(functions.length > 0 ? usedBy(code) : []);
  for (const helper of found) for (const inner of usedBy(helper.getText())) found.add(inner);
  return [...found];
}

/** `code` followed by the functions of `file` that it leans on. */
export function withHelpers(file: ts.SourceFile, code: string): string {
  return [code, ...helpersOf(file, code).map((helper) => helper.getText())].join(';\n');
}

interface ImportedName {
  specifier: string;
  name: string;
  isRequired: boolean;
}

/** Every imported name of a file, by its local name. */
export function importedNames(file: ts.SourceFile): Map<string, ImportedName> {
  const names = new Map<string, ImportedName>();
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) && node.importClause && !ts.isTypeOnlyImportDeclaration(node.importClause)) {
      const add = (local: ts.Identifier, name: string): void =>
        void names.set(local.text, {
          specifier: (node.moduleSpecifier as ts.StringLiteral).text,
          name,
          isRequired: false,
        });
      const { name, namedBindings } = node.importClause;
      if (name) add(name, 'default');
      if (namedBindings && ts.isNamespaceImport(namedBindings)) add(namedBindings.name, '*');
      else
        for (const element of namedBindings?.elements ?? [])
          if (!element.isTypeOnly) add(element.name, (element.propertyName ?? element.name).text);
    }
    if (!ts.isVariableDeclaration(node) || !node.initializer) return;
    const specifier = loadedSpecifier(
      ts.isAwaitExpression(node.initializer) ? node.initializer.expression : node.initializer,
    );
    if (specifier === undefined) return;
    const isRequired = !ts.isAwaitExpression(node.initializer);
    if (ts.isIdentifier(node.name))
      names.set(node.name.text, { specifier, name: isRequired ? 'default' : '*', isRequired });
    else
      for (const element of [...node.name.elements].filter(ts.isBindingElement))
        names.set(element.name.getText(), {
          specifier,
          name: (element.propertyName ?? element.name).getText(),
          isRequired,
        });
  });
  return names;
}

export function loadedSpecifier(node: ts.Node): string | undefined {
  if (isAccess(node)) return loadedSpecifier(node.expression);
  const [argument] =
    ts.isCallExpression(node) && /^(require|import)$/.test(node.expression.getText()) ? node.arguments : [];
  return argument && ts.isStringLiteralLike(argument) ? argument.text : undefined;
}
