import { ts } from 'ts-morph';
import type { Branch, Comparison } from '../../../shared/mutation-plan.ts';
import { isSecret } from '../../../shared/stand-ins.ts';
import { componentOf } from '../../../shared/syntax/components.ts';
import {
  accessedKey,
  boundNames,
  contains,
  functionName,
  isAccess,
  isAssignment,
  isFunctionNode,
  isUpdate,
  operatorOf,
  unwrap,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { splitName } from '../../../shared/verbs.ts';
import { withArticle } from '../../authors/search/render/values-in-words.ts';
import { comparisonOf } from './conditions.ts';

type Phrases = Pick<Branch, 'whenTrue' | 'whenFalse' | 'whenEqual'>;

const MIRRORED: Partial<Record<Comparison, Comparison>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const ORDER_WORDS: Partial<Record<Comparison, [string, string]>> = {
  '<': ['is below', 'is at least'],
  '<=': ['is at most', 'is above'],
  '>': ['is above', 'is at most'],
  '>=': ['is at least', 'is below'],
};
const SIGN_WORDS: Record<string, string> = {
  'is below': 'is negative',
  'is at least': 'is not negative',
  'is above': 'is positive',
  'is at most': 'is not positive',
};
const VERBS: Record<string, [string, string]> = {
  includes: ['includes', 'does not include'],
  has: ['has', 'does not have'],
  hasOwnProperty: ['has', 'does not have'] as [string, string],
  startsWith: ['starts with', 'does not start with'],
  endsWith: ['ends with', 'does not end with'],
};

/** Puts a condition into words for test names. */
export function describeCondition(node: ts.Expression): Phrases {
  if (ts.isAwaitExpression(node)) return describeCondition(unwrap(node.expression));
  const comparison = comparisonOf(node);
  if (ts.isBinaryExpression(node)) {
    if (comparison) return describeComparison(comparison, unwrap(node.left), unwrap(node.right));
    if (operatorOf(node) === 'instanceof') return is(node.left, withArticle(say(node.right)));
    if (operatorOf(node) === 'in') return either(say(node.right), ['has', 'does not have'], say(node.left));
  }
  if (ts.isCallExpression(node)) return describeCall(node);
  if (accessedKey(node) === 'length') return flip(is((node as ts.PropertyAccessExpression).expression, 'empty'));
  return /(^|\.)(is|has|should|can)[A-Z]\w*$/.test(say(node))
    ? either(say(node), ['is true', 'is false'])
    : is(node, 'set');
}

export function describeComparison(operator: Comparison, left: ts.Expression, right: ts.Expression): Phrases {
  if (isConstant(left) && !isConstant(right)) return describeComparison(MIRRORED[operator] ?? operator, right, left);
  const order = ORDER_WORDS[operator];
  const subject = say(left);
  // Its stand-in would mean nothing to a reader.
  const value = ts.isStringLiteralLike(right) && isSecret(subject, right.text) ? 'the secret' : say(right);
  const isLength = accessedKey(left) === 'length' && value === '0';
  const empty = (): Phrases => is((left as ts.PropertyAccessExpression).expression, 'empty');
  if (order) {
    if (isLength && operator === '>') return flip(empty());
    const [whenTrue, whenFalse] = order.map(
      (words) => `${subject} ${value === '0' ? SIGN_WORDS[words] : `${words} ${value}`}`,
    );
    const equals = value === '0' ? 'is' : isConstant(right) || value === value.toUpperCase() ? 'is exactly' : 'equals';
    return { whenTrue: whenTrue!, whenFalse: whenFalse!, whenEqual: `${subject} ${equals} ${value}` };
  }
  let equal = is(left, value === '""' ? 'empty' : value);
  if (isLength) equal = empty();
  if (operator.length === 2 && /^(null|undefined)$/.test(value)) equal = is(left, 'nullish');
  if (ts.isTypeOfExpression(left) && ts.isStringLiteralLike(right)) {
    equal = is(left.expression, right.text === 'undefined' ? 'undefined' : withArticle(right.text));
  }
  if (operatorOf(left) === '%' && value === '0') {
    const { left: dividend, right: divisor } = left as ts.BinaryExpression;
    equal = is(dividend, { '1': 'a whole number', '2': 'even' }[say(divisor)] ?? `a multiple of ${say(divisor)}`);
  }
  return operator.startsWith('!') ? flip(equal) : equal;
}

function describeCall(call: ts.CallExpression): Phrases {
  const callee = unwrap(call.expression);
  const name = accessedKey(callee) ?? say(callee);
  const receiver =
    ts.isPropertyAccessExpression(callee) || ts.isElementAccessExpression(callee) ? callee.expression : undefined;
  const [argument] = call.arguments;
  const verb = Object.hasOwn(VERBS, name) ? VERBS[name] : undefined;
  if (verb && receiver && argument) return either(say(receiver), verb, say(argument));
  if (name === 'test' && receiver && argument)
    return either(say(argument), ['matches', 'does not match'], say(receiver));
  const tested = call.arguments.length <= 1 ? (argument ?? receiver) : undefined;
  if (tested && /^is[A-Z]/.test(name)) {
    const words = name === 'isNaN' ? 'NaN' : splitName(name).slice(1).join(' ');
    return is(
      tested,
      /(array|integer|object|string|number|function|date|error|year)$/.test(words) ? withArticle(words) : words,
    );
  }
  return either(say(call), ['is true', 'is false']);
}

export function isAboutInput(node: ts.Node): boolean {
  const inputs = new Set<string>();
  for (let scope: ts.Node | undefined = node; scope; scope = scope.parent) {
    if (!isFunctionNode(scope) || callsItself(scope)) continue;
    for (const name of scope.parameters.flatMap((p) => boundNames(p.name)))
      if (!isReassigned(name, scope, node)) inputs.add(name);
  }
  // A caller knows nothing of private state.
  if (
    contains(
      node,
      (inner) =>
        ts.isPrivateIdentifier(inner) ||
        (ts.isPropertyAccessExpression(inner) &&
          inner.name.text.startsWith('_') &&
          inner.expression.kind === ts.SyntaxKind.ThisKeyword),
    )
  )
    return false;
  const isLocal = (inner: ts.Node): boolean =>
    ts.isIdentifier(inner) &&
    !inputs.has(inner.text) &&
    !/^([A-Z]|undefined$|process$)/.test(inner.text) &&
    !(ts.isPropertyAccessExpression(inner.parent) && inner.parent.name === inner) &&
    !(ts.isCallExpression(inner.parent) && inner.parent.expression === inner);
  // The top level of a single-file component runs for each instance, and its names are props and state.
  const isOfInstance = !ts.findAncestor(node, isFunctionNode) && componentOf(node.getSourceFile()) !== undefined;
  return isOfInstance || !contains(node, isLocal);
}

/** Its parameters may then hold other values than its caller gave. */
function callsItself(fn: FunctionNode): boolean {
  const name = functionName(fn);
  const isOwnName = (node: ts.Node): boolean =>
    ts.isIdentifier(node) &&
    node.text === name &&
    (!isAccess(node.parent) || node.parent.expression.getText() === 'this') &&
    (ts.isCallExpression(node.parent) || ts.isCallExpression(node.parent.parent));
  return name !== undefined && contains(fn.body, isOwnName);
}

/** By the time that `use` runs. */
function isReassigned(name: string, fn: FunctionNode, use: ts.Node): boolean {
  let end = use.pos;
  for (let around: ts.Node = use; around !== fn; around = around.parent)
    if (ts.isIterationStatement(around, false)) end = around.end;
  const isName = (node: ts.Node): boolean => ts.isIdentifier(node) && node.text === name;
  return contains(fn.body, (node) => {
    const target = isAssignment(node) ? node.left : isUpdate(node) ? node.operand : undefined;
    return target !== undefined && node.end <= end && !isAccess(target) && contains(target, isName);
  });
}

function isConstant(node: ts.Expression): boolean {
  return ts.isLiteralExpression(node) || /^(null|undefined|true|false|-[\d.]+)$/.test(node.getText());
}

function is(subject: ts.Expression, quality: string): Phrases {
  return either(say(subject), ['is', 'is not'], quality);
}

function either(subject: string, [yes, no]: [string, string], object = ''): Phrases {
  return { whenTrue: `${subject} ${yes} ${object}`.trim(), whenFalse: `${subject} ${no} ${object}`.trim() };
}

function flip({ whenTrue, whenFalse }: Phrases): Phrases {
  return { whenTrue: whenFalse, whenFalse: whenTrue };
}

function say(node: ts.Expression): string {
  return unwrap(node)
    .getText()
    .replace(/\s+/g, ' ')
    .replace(/\[['"](\w+)['"]\]/g, '.$1')
    .replace(/\bthis\.[#_]?|\bprocess\.env\./g, '')
    .replace(/\bvoid 0\b/g, 'undefined')
    .replace(/[?!]\./g, '.')
    .replaceAll("'", '"');
}
