import { ts } from 'ts-morph';
import { ANY, PROMISIFIED, type MockTarget } from '../../shared/facts.ts';
import type { ShapeId } from '../../shared/field.ts';
import { isJavaScript } from '../../shared/paths.ts';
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
    !leaf.isReceiver &&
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

  const inertOf = (group: MockedLeaf[]): string | undefined =>
    group.find(({ standIn }) => standIn)?.standIn ??
    (group[0]!.module && group[0]!.module.via !== 'spy' && !group.some(({ isReceiver }) => isReceiver)
      ? inertFor(table.checker, group)
      : undefined);
  const named = [...groups.values()].filter((group) => !inertOf(group)).map(([first]) => first!);
  return [...groups.values()].map((group) => {
    const { use, module, path } = group[0]!;
    const [name, inert] = [nameAmong(group[0]!, named), inertOf(group)];
    if (inert) return { name, module, path, shape: ANY, inert };
    const isFetch = wordsOf(group[0]!).at(-1) === 'fetch' || use.module?.local === 'fetch';
    const shapeOf = (some: MockedLeaf[]): ShapeId =>
      standInShape(
        table,
        some.map(({ node }) => node),
        isFetch,
      );
    // A reply needs only what one subject reads of it.
    const shapeFor = [...new Set(group.flatMap(({ subjects }) => subjects))].flatMap((subject) => {
      const own = group.filter(({ subjects }) => subjects.includes(subject));
      return own.length < group.length ? [[subject, shapeOf(own)] as const] : [];
    });
    const wrapper = group.find((leaf) => leaf.wrapper)?.wrapper;
    const receiver = group.find(({ isReceiver }) => isReceiver)?.node;
    return {
      name,
      module,
      path,
      shape: shapeOf(group),
      ...(wrapper && { wrapper }),
      ...(receiver && { receives: ts.isNewExpression(receiver.parent) ? 'class' : 'function' }),
      ...(shapeFor.length > 0 && { shapeFor: Object.fromEntries(shapeFor) }),
    };
  });
}

/** The names on the way to a leaf, from its module's. */
function wordsOf({ use, path }: MockedLeaf): string[] {
  const keys = path.filter((key) => !['default', 'new', '()', 'prototype', PROMISIFIED].includes(key));
  const { specifier, local } = use.module ?? {};
  const words = [
    ...(specifier && keys.length > 0 ? [specifier] : []),
    ...(local && local !== keys[0] ? [local] : []),
    ...keys,
  ];
  return words.map((word) =>
    word === '$' ? 'shell' : identifierFor(word.replace('node:', '')).replace(/Module$/, ''),
  );
}

/** By its member, and by as many of its owners as it takes to tell it from the others. */
function nameAmong(leaf: MockedLeaf, all: MockedLeaf[]): string {
  const nameOf = (each: MockedLeaf, length: number): string =>
    [...wordsOf(each).slice(-length), 'Mock']
      .map((word, at) => (at === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1))
      .join('');
  for (let length = 1; ; length++) {
    const alike = all.filter((other) => nameOf(other, length) === nameOf(leaf, length));
    if (alike.every((other) => other === leaf) || !all.includes(leaf)) return nameOf(leaf, length);
    // Only the way in which a module is loaded is left to tell them apart.
    if (length >= wordsOf(leaf).length)
      return nameOf(leaf, length) + (alike[0] === leaf ? '' : alike.indexOf(leaf) + 1);
  }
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
  // Requests must get past it. Every server passes `next` last.
  if (group.every(({ makesMiddleware }) => makesMiddleware) && !calls.some(isInFunction))
    return isJavaScript(nodes[0]!.getSourceFile().fileName)
      ? '() => (...args) => args[args.length - 1]()'
      : '() => (...args: (() => unknown)[]) => args[args.length - 1]!()';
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
