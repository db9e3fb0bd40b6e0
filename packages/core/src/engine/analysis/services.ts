import { ts } from 'ts-morph';
import { isFromLibrary } from './exports.ts';

/** A service class, such as a repository or a client, or an object that holds one. A test mocks it and does not construct it. */
export function isService(checker: ts.TypeChecker, type: ts.Type, mayHold = true): boolean {
  const declaration = type.symbol?.valueDeclaration;
  if (!declaration || !ts.isClassLike(declaration)) {
    const holds = (member: ts.Symbol): boolean => isService(checker, checker.getTypeOfSymbol(member), false);
    return mayHold && !isFromLibrary(type.symbol) && type.getProperties().some(holds);
  }
  if (isFromLibrary(type.symbol) || type.getConstructSignatures().length > 0) return false;
  const isAsync = (member: ts.ClassElement): boolean =>
    ts.isMethodDeclaration(member) &&
    checker.getSignatureFromDeclaration(member)?.getReturnType().symbol?.name === 'Promise';
  const methods = declaration.members.filter(ts.isMethodDeclaration);
  return (
    (ts.getDecorators(declaration) ?? []).some((decorator) => /^@(Injectable|Service)\b/i.test(decorator.getText())) ||
    (methods.length > 0 && methods.filter(isAsync).length * 2 >= methods.length)
  );
}
