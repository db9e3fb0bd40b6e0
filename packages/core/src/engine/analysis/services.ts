import { ts } from 'ts-morph';
import { isFromLibrary } from './exports.ts';

const PACKAGE_SERVICE = /(Service|Repository|Reflector|ModuleRef|Bus)$/;

/** A service class, such as a repository or a client, or an object that holds one. A test mocks it and does not construct it. */
export function isService(checker: ts.TypeChecker, type: ts.Type, mayHold = true): boolean {
  const declaration = type.symbol?.valueDeclaration;
  if (!declaration || !ts.isClassLike(declaration)) {
    const holds = (member: ts.Symbol): boolean => isService(checker, checker.getTypeOfSymbol(member), false);
    return mayHold && !isFromLibrary(type.symbol) && type.getProperties().some(holds);
  }
  if (type.getConstructSignatures().length > 0) return false;
  // A package's declarations have lost their decorators, so its services are known by name.
  if (isFromLibrary(type.symbol)) return PACKAGE_SERVICE.test(type.symbol.name);
  const isAsync = (member: ts.ClassElement): boolean =>
    ts.isMethodDeclaration(member) &&
    checker.getSignatureFromDeclaration(member)?.getReturnType().symbol?.name === 'Promise';
  const bases = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
  if (bases.some((base) => isService(checker, checker.getTypeAtLocation(base), false))) return true;
  const methods = declaration.members.filter(ts.isMethodDeclaration);
  return (
    (ts.getDecorators(declaration) ?? []).some((decorator) => /^@(Injectable|Service)\b/i.test(decorator.getText())) ||
    (methods.length > 0 && methods.filter(isAsync).length * 2 >= methods.length)
  );
}

/** The service classes in other files than the source that nothing makes, so that a test has only stubs of them. */
export function injectedOnly(checker: ts.TypeChecker, [source, ...others]: ts.SourceFile[]): ts.Node[] {
  const classes = others.flatMap(({ statements }) => statements.filter(ts.isClassDeclaration));
  return classes.filter((node) => {
    if (!node.name || !isService(checker, checker.getTypeAtLocation(node), false)) return false;
    const made = new RegExp(String.raw`\b(new|extends) ${node.name.text}\b|\b${node.name.text}\.(?!name\b)`);
    const isRenamed = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Default;
    return !isRenamed && ![source!, ...others].some(({ text }) => made.test(text));
  });
}
