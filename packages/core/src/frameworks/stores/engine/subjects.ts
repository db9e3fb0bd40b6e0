import { ts } from 'ts-morph';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Detection, DetectionContext } from '../../../engine/seams/framework.ts';
import type { Subject } from '../../../shared/facts.ts';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { isFunctionNode, unwrap, type FunctionNode } from '../../../shared/syntax/nodes.ts';

/** A subject that lies inside what a library makes, and how to drive it if it is not simply called. */
export interface InnerSubject extends FoundSubject {
  detection?: Detection;
}

export function innerSubject(
  { plan }: DetectionContext,
  symbol: ts.Symbol,
  code: ts.Node,
  subject: Pick<Subject, 'titles' | 'target' | 'signatures'>,
  detection?: Detection,
): InnerSubject {
  const fn = plan.functions.find(({ start }) => start === code.getStart())?.id ?? -1;
  const isIgnored = ts.findAncestor(code, hasIgnoreComment) !== undefined;
  return { subject: { ...subject, fn, use: 'call' }, symbol, declaration: code, isIgnored, detection };
}

/** The call that a variable is initialised with, if its callee ends in one of these names. */
export function madeBy(declaration: ts.Node, callee: RegExp): ts.CallExpression | undefined {
  const value = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
  return value && ts.isCallExpression(value) && callee.test(value.expression.getText()) ? value : undefined;
}

export function propertyOf(literal: ts.Node | undefined, name: string): ts.Node | undefined {
  const found =
    literal && ts.isObjectLiteralExpression(literal)
      ? literal.properties.find((each) => each.name?.getText() === name)
      : undefined;
  return found && ts.isPropertyAssignment(found) ? unwrap(found.initializer) : found;
}

/** The first function in some code, or that code itself. */
export function functionIn(code: ts.Node): FunctionNode | undefined {
  return isFunctionNode(code) ? code : ts.forEachChild(code, functionIn);
}
