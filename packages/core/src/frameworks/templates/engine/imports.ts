import { ts } from 'ts-morph';
import { walk } from '../../../shared/syntax/nodes.ts';

/** The project's files that `file` imports by a statement, and not for their types alone. */
export function importsOf(checker: ts.TypeChecker, file: ts.SourceFile): ts.SourceFile[] {
  return file.statements.flatMap((node) => {
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
    const isForTypes = ts.isImportDeclaration(node) ? node.importClause?.isTypeOnly : node.isTypeOnly;
    const target = node.moduleSpecifier && checker.getSymbolAtLocation(node.moduleSpecifier)?.valueDeclaration;
    return !isForTypes && target && ts.isSourceFile(target) && !target.isDeclarationFile ? [target] : [];
  });
}

/** `files` and all that they import. The imports of a further file for which `isEnd` holds are not followed. */
export function staticClosureOf(
  checker: ts.TypeChecker,
  files: ts.SourceFile[],
  isEnd: (file: ts.SourceFile) => boolean = () => false,
): ts.SourceFile[] {
  const found = new Set(files);
  for (const file of found)
    if (files.includes(file) || !isEnd(file)) for (const each of importsOf(checker, file)) found.add(each);
  return [...found];
}

export function callsOf(name: RegExp, code: ts.Node): ts.CallExpression[] {
  const calls: ts.CallExpression[] = [];
  walk(code, (node) => void (ts.isCallExpression(node) && name.test(node.expression.getText()) && calls.push(node)));
  return calls;
}
