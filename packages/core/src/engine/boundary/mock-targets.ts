import { ts } from 'ts-morph';
import { ANY, PROMISIFIED, type MockTarget } from '../../shared/facts.ts';
import { operatorOf, wrapped } from '../../shared/syntax/nodes.ts';
import { identifierFor } from '../analysis/exports.ts';
import { standInShape, type ShapeSink } from '../analysis/usage.ts';
import type { MockedLeaf } from './boundary.ts';
import { callOf, isInFunction } from './flow.ts';

/** The functions to mock so that none of `leaves` has its effect. */
export function mockTargetsOf(table: ShapeSink, leaves: MockedLeaf[]): MockTarget[] {
  const moduleOf = ({ module }: MockedLeaf): string => `${module?.via} ${module?.specifier}`;
  // What leads to another target is made along with it, unless it is itself called.
  const isPassedThrough = (leaf: MockedLeaf): boolean =>
    leaves.some(
      (other) =>
        moduleOf(other) === moduleOf(leaf) &&
        other.path.length > leaf.path.length &&
        leaf.path.every((key, at) => key === other.path[at]) &&
        (!callOf(leaf.node) || /^(new|\(\))$/.test(other.path[leaf.path.length]!)),
    );
  const groups = new Map<string, MockedLeaf[]>();
  for (const leaf of leaves.filter((each) => !isPassedThrough(each))) {
    const id = JSON.stringify([moduleOf(leaf), leaf.path]);
    groups.set(id, [...(groups.get(id) ?? []), leaf]);
  }

  const names = new Set<string>();
  return [...groups.values()].map((group) => {
    const { use, module, path } = group[0]!;
    const last = path.findLast((key) => !['default', 'new', '()', PROMISIFIED].includes(key)) ?? use.module!.local;
    const word = last === '$' ? 'shell' : identifierFor(last.replace('node:', '')).replace(/Module$/, '');
    const base = `${word.charAt(0).toLowerCase()}${word.slice(1)}Mock`;
    const inert = module && module.via !== 'spy' ? inertFor(table.checker, group) : undefined;
    if (inert) return { name: base, module, path, shape: ANY, inert };
    let name = base;
    for (let count = 2; names.has(name); count++) name = `${base}${count}`;
    names.add(name);
    const references = group.map(({ node }) => node);
    return {
      name,
      module,
      path,
      shape: standInShape(table, references, last === 'fetch' || use.module?.local === 'fetch'),
    };
  });
}

/** Code for a stand-in that does nothing, if no function under test calls the member. */
function inertFor(checker: ts.TypeChecker, group: MockedLeaf[]): string | undefined {
  const nodes = group.map(({ node }) => node);
  const calls = nodes.flatMap((node) => callOf(node) ?? []);
  const { path } = group[0]!;
  const isClass = ({ parent }: ts.Node): boolean =>
    ts.isNewExpression(parent) || ts.isExpressionWithTypeArguments(parent) || operatorOf(parent) === 'instanceof';
  if (path.length === 0 && calls.length === 0) return '{}';
  if (nodes.some((node) => isClass(node) && (!ts.isNewExpression(node.parent) || callOf(node))))
    return /(Error|Exception)$/.test(path.at(-1) ?? '') ? 'class extends Error {}' : 'class {}';
  if (nodes.some(({ parent }) => ts.isDecorator(parent) || ts.isDecorator(parent.parent))) return '() => () => {}';
  if (calls.length === 0) {
    const type = checker.getTypeAtLocation(nodes[0]!);
    if (type.getCallSignatures().length > 0 || type.flags & ts.TypeFlags.Any) return undefined;
    return type.flags & ts.TypeFlags.Object ? '{}' : 'undefined';
  }
  // A function that is handed on may be called at any time.
  if (calls.length < nodes.length || calls.some(isInFunction)) return undefined;
  const taken = calls.find((call) => !ts.isExpressionStatement(wrapped(call).parent));
  const type = taken && checker.getTypeAtLocation(taken);
  const result = type && (checker.getAwaitedType(type) ?? type);
  if (result && result.flags & ts.TypeFlags.BooleanLike) return '() => false';
  if (!result) return '() => {}';
  const isJson = ts.findAncestor(
    taken,
    (node) => ts.isCallExpression(node) && node.expression.getText() === 'JSON.parse',
  );
  const isText = result.flags & ts.TypeFlags.StringLike || result.symbol?.name === 'Buffer';
  const value = checker.isArrayType(result) ? '[]' : isText ? (isJson ? "'{}'" : "''") : '({})';
  const isCallable = result.getCallSignatures().length > 0;
  return `${result === type ? '' : 'async '}() => ${isCallable ? '() => {}' : value}`;
}
