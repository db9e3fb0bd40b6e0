// Functions that a file does not export but hands over, for a framework or a package to call later.
import { ts } from 'ts-morph';
import type { Signature } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { get, type Expr } from '../../shared/program.ts';
import { hasIgnoreComment } from '../../shared/syntax/ignore.ts';
import { contains, isFunctionNode, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { definitionOf } from './definitions.ts';
import { record } from './scenario-shapes.ts';
import type { ShapeTable } from './shapes.ts';
import type { FoundSubject } from './subjects.ts';
import { membersUsed } from './usage.ts';

const MAX_NESTING = 3;

/** A function among the arguments of a call. */
export interface Callback {
  node: FunctionNode;
  /** Its argument's position, and then the keys within that. */
  path: string[];
  /** Its own name, or that of the option which holds it. */
  name?: string;
}

/** The functions of the call's own file among its arguments, also within options. */
export function callbacksIn(checker: ts.TypeChecker, call: ts.CallExpression | ts.NewExpression): Callback[] {
  const within = (given: ts.Node, path: string[]): Callback[] => {
    const node = ts.isExpression(given) ? definitionOf(checker, given) : given;
    if (node.getSourceFile() !== call.getSourceFile()) return [];
    if (isFunctionNode(node))
      return [{ node, path, name: path.length > 1 ? path.at(-1) : ts.isIdentifier(given) ? given.text : undefined }];
    if (!ts.isObjectLiteralExpression(node) || path.length >= MAX_NESTING) return [];
    return node.properties.flatMap((entry) =>
      entry.name && ts.isIdentifier(entry.name)
        ? within(ts.isPropertyAssignment(entry) ? entry.initializer : isFunctionNode(entry) ? entry : entry.name, [
            ...path,
            entry.name.text,
          ])
        : [],
    );
  };
  return (call.arguments ?? []).flatMap((argument, at) => within(argument, [String(at)]));
}

/** A subject for a function that a test gets from `source`. One that uses `this` takes that as its first argument. */
export function callbackSubject(
  table: ShapeTable,
  plan: ModulePlan,
  { node, titles, source }: { node: FunctionNode; titles: string[]; source: Expr },
): FoundSubject {
  const { checker } = table;
  const signature = checker.getSignatureFromDeclaration(node)!;
  const [own] = table.signatures([signature]) as [Signature];
  const selves = selvesIn(node);
  const self = selves.length > 0 && {
    name: 'context',
    shape: table.add({ kind: 'partial', of: record(table, membersUsed(table, undefined, selves)) }),
  };
  return {
    subject: {
      titles,
      fn: plan.functions.find(({ start }) => start === node.getStart())?.id ?? -1,
      use: 'call',
      target: self ? get(source, 'call') : source,
      signatures: [self ? { ...own, parameters: [self, ...own.parameters] } : own],
    },
    symbol: checker.getTypeAtLocation(node).symbol,
    declaration: node,
    signature,
    isIgnored: ts.findAncestor(node, hasIgnoreComment) !== undefined,
  };
}

export function mentions(code: ts.Node, name: string): boolean {
  return contains(code, (node) => ts.isIdentifier(node) && node.text === name);
}

function selvesIn(owner: FunctionNode): ts.Node[] {
  const found: ts.Node[] = [];
  if (ts.isArrowFunction(owner)) return found;
  walk(owner.body, (node) => {
    if (node.kind === ts.SyntaxKind.ThisKeyword) found.push(node);
    return !isFunctionNode(node) || ts.isArrowFunction(node);
  });
  return found;
}
