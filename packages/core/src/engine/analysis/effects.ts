import { ts } from 'ts-morph';
import { loadedSpecifier } from '../../shared/syntax/names.ts';
import { contains, isFunctionNode, walk } from '../../shared/syntax/nodes.ts';
import { isKnownEffect, usesIn, type Use } from '../boundary/uses.ts';
import { requiredBy, valueOf } from './definitions.ts';
import { resolveAlias } from './exports.ts';
import { implementationOf } from './subjects.ts';

/** Which effects each function can reach, through any number of the project's other functions. */
export class Effects {
  readonly #checker: ts.TypeChecker;
  readonly #callees = new Map<ts.Node, ts.Node[]>();

  readonly #known: Use[];

  constructor(checker: ts.TypeChecker, program?: ts.Program) {
    this.#checker = checker;
    const files = program?.getSourceFiles().filter((file) => !file.isDeclarationFile) ?? [];
    this.#known = files.flatMap(usesIn).filter(isKnownEffect);
  }

  /** `file`, and the files of `closure` that load with it. Type-only imports load nothing. */
  loadedWith(file: ts.SourceFile, closure: ts.SourceFile[]): ts.SourceFile[] {
    const loaded = new Set([file]);
    for (const each of loaded) {
      // The target of a `require()` or `import()` is not resolved here, so it could be any file in the closure.
      const next = contains(each, (node) => loadedSpecifier(node)?.startsWith('.') ?? false)
        ? closure
        : this.#importsOf(each);
      for (const other of next) if (closure.includes(other)) loaded.add(other);
    }
    return [...loaded];
  }

  #importsOf(file: ts.SourceFile): ts.SourceFile[] {
    return file.statements.flatMap((node) => {
      if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) return [];
      const isForTypes = ts.isImportDeclaration(node)
        ? node.importClause && ts.isTypeOnlyImportDeclaration(node.importClause)
        : node.isTypeOnly;
      const target = node.moduleSpecifier && this.#checker.getSymbolAtLocation(node.moduleSpecifier)?.valueDeclaration;
      return !isForTypes && target && ts.isSourceFile(target) ? [target] : [];
    });
  }

  /** Those of `uses` that `start` can reach. By default, Node's own effects anywhere in the project. */
  reachableFrom(start: ts.Node, uses = this.#known): Use[] {
    if (uses.length === 0) return [];
    const seen = new Set([start]);
    for (const node of seen) for (const callee of this.#calleesOf(node)) seen.add(callee);
    return uses.filter((use) => ts.findAncestor(use.node, (node) => seen.has(node)));
  }

  /** Any mention counts as a call, since a function that is passed on may be called later. */
  #calleesOf(node: ts.Node): ts.Node[] {
    let callees = this.#callees.get(node);
    if (callees) return callees;
    this.#callees.set(node, (callees = []));
    walk(node, (inner) => {
      if (ts.isTypeNode(inner) && !ts.isExpressionWithTypeArguments(inner)) return false;
      const mentioned =
        ts.isIdentifier(inner) || ts.isPrivateIdentifier(inner) ? this.#checker.getSymbolAtLocation(inner) : undefined;
      const symbol = mentioned && resolveAlias(this.#checker, mentioned);
      const declaration = symbol?.valueDeclaration ?? requiredBy(this.#checker, inner);
      if (!declaration || declaration.getSourceFile().isDeclarationFile) return true;
      const implementation = symbol
        ? implementationOf(this.#checker, symbol)
        : isFunctionNode(declaration) && declaration;
      if (ts.isClassLike(declaration))
        callees.push(
          ...declaration.members.filter(
            (member) =>
              ts.isConstructorDeclaration(member) ||
              (ts.isPropertyDeclaration(member) && !(member.initializer && isFunctionNode(member.initializer))),
          ),
        );
      else if (implementation) callees.push(implementation);
      // A module-level client, such as `const db = new Pool()`, carries its effect to whoever uses it.
      else if (!ts.findAncestor(declaration, isFunctionNode)) {
        const value = valueOf(this.#checker, declaration);
        if (value && !ts.isObjectLiteralExpression(value)) callees.push(value);
      }
      return true;
    });
    return callees;
  }
}
