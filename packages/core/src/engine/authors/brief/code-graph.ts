import { ts } from 'ts-morph';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { resolveAlias } from '../../analysis/exports.ts';
import { isOwnCode, type TestScope } from '../written/scope.ts';
import { holderOf, holdersIn, walkOwn } from './holders.ts';

/** Which of the project's declarations use which, seen from one source file. */
export class CodeGraph {
  readonly #scope: TestScope;
  readonly #uses = new Map<ts.Node, ts.Node[]>();
  #own: ts.Node[] | undefined;

  constructor(scope: TestScope) {
    this.#scope = scope;
  }

  /** The holders that this one names, in the order in which it does. */
  usesOf(holder: ts.Node): ts.Node[] {
    const known = this.#uses.get(holder);
    if (known) return known;
    const found = new Set<ts.Node>();
    walkOwn(holder, (node) => {
      if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return false;
      const isName = ts.isMemberName(node) || (ts.isStringLiteral(node) && ts.isElementAccessExpression(node.parent));
      for (const declaration of isName ? this.#declarationsOf(node) : []) {
        const used = holderOf(declaration);
        if (used && used !== holder && !ts.isImportDeclaration(used) && this.mayShow(used)) found.add(used);
      }
      return true;
    });
    this.#uses.set(holder, [...found]);
    return [...found];
  }

  /** The shortest chain of users from a holder of the source to one that `isGoal` accepts, which comes last. */
  chainFrom(holder: ts.Node, isGoal: (holder: ts.Node) => boolean): ts.Node[] | undefined {
    const within = (outer: ts.Node): ts.Node[] => holdersIn(outer).flatMap((each) => [each, ...within(each)]);
    this.#own ??= within(this.#scope.file);
    const chains = new Map([[holder, [holder]]]);
    for (const [used, chain] of chains) {
      if (isGoal(used)) return chain;
      // A constructor, a field or a member of a table is also used by way of what it stands in.
      const users = [
        ...this.#own.filter((each) => this.usesOf(each).includes(used)),
        holderOf(used.parent) ?? [],
      ].flat();
      for (const user of users) if (!chains.has(user)) chains.set(user, [...chain, user]);
    }
    return undefined;
  }

  /** Code that the user has excluded or marked as ignored is not sent anywhere. */
  mayShow(node: ts.Node): boolean {
    const file = node.getSourceFile();
    return (
      isOwnCode(file) &&
      (isType(node) || this.#scope.isSource(file.fileName)) &&
      !ts.findAncestor(node, hasIgnoreComment)
    );
  }

  #declarationsOf(name: ts.Node): ts.Declaration[] {
    const checker = this.#scope.program.getTypeChecker();
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    const declarations = (symbol && resolveAlias(checker, symbol).declarations) ?? [];
    // A library's nodes have no parents until they are needed, and are never shown.
    return declarations.filter((each) => isOwnCode(each.getSourceFile()));
  }
}

export function isType(node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}
