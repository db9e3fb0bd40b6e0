// A model is a class that a package makes for the project, or that the project extends. It carries the project's own
// schema and methods, so it stays real, and the queries that it inherits are spied on.
import { ts } from 'ts-morph';
import { accessedKey, contains, isAccess, isFunctionNode, walk } from '../../shared/syntax/nodes.ts';
import { isFromLibrary } from '../analysis/exports.ts';
import { callOf, isInFunction, type Flow, type Leaf } from './flow.ts';
import type { Use } from './uses.ts';

export interface Model {
  use: Use;
  /** The package's export from which the model inherits. */
  base: string;
  type: ts.Type;
}

export function modelOf(checker: ts.TypeChecker, use: Use): Model | undefined {
  const call = callOf(use.node);
  const isBase = ts.isExpressionWithTypeArguments(use.node.parent);
  if (!isBase && (!call || !ts.isCallExpression(call))) return undefined;
  const whole = checker.getTypeAtLocation(call ?? use.node);
  const type = (whole.isUnionOrIntersection() ? whole.types : [whole]).find(
    (each) => each.getConstructSignatures().length > 0 || (isBase && each.symbol),
  );
  const base = type?.symbol?.name;
  return type && base && /^[A-Z]/.test(base) && type.getProperties().some((each) => isQuery(checker, each))
    ? { use, base, type }
    : undefined;
}

/** The calls of a model's inherited queries, and of those of the documents that the code makes from it. */
export function queriesOf(
  checker: ts.TypeChecker,
  flow: Flow,
  { use, base, type }: Model,
  files: ts.SourceFile[],
): Leaf[] {
  const found: Leaf[] = [];
  const isModel = (node: ts.Node, key: string): boolean => {
    const own = checker.getTypeAtLocation(node);
    const member = own.getProperty(key);
    if (member)
      return (
        own.getConstructSignatures().length > 0 && member.declarations?.[0] === type.getProperty(key)?.declarations?.[0]
      );
    return node.kind === ts.SyntaxKind.ThisKeyword || (ts.isIdentifier(node) && /^[A-Z]/.test(node.text));
  };
  const query = type.getProperties().find((each) => isQuery(checker, each))!.name;
  const makesInstance = (node: ts.Node): boolean =>
    ts.isNewExpression(node) && checker.getTypeAtLocation(node.expression).getProperty(query) !== undefined;
  for (const file of files) {
    walk(file, (node) => {
      const key = accessedKey(node);
      const call = key === undefined ? undefined : callOf(node);
      if (!call || !isAccess(node)) return;
      const member = type.getProperty(key!);
      const spyOn = (path: string[], wrapper: Leaf['wrapper']): void => {
        const label = `${use.module!.specifier} ${path.join('.')}`;
        if (isInFunction(node))
          found.push({ use: { ...use, label, path, node }, path, node, callees: [node], wrapper });
      };
      if (member && isQuery(checker, member) && isModel(node.expression, key!)) {
        spyOn([base, key!], flow.startsQuery(call) ? 'mockQuery' : undefined);
      } else if (isFromLibrary(checker.getSymbolAtLocation(node)) && flow.isAsync(call)) {
        const holder = checker.getSymbolAtLocation(node.expression)?.valueDeclaration ?? node.expression;
        if (!isFunctionNode(holder) && contains(holder, makesInstance)) spyOn([base, 'prototype', key!], 'mockSave');
      }
    });
  }
  return found;
}

function isQuery(checker: ts.TypeChecker, member: ts.Symbol): boolean {
  const signatures = isFromLibrary(member) ? checker.getTypeOfSymbol(member).getCallSignatures() : [];
  return signatures.some((signature) => signature.getReturnType().getProperty('then'));
}
