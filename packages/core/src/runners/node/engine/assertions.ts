import { ts } from 'ts-morph';
import { methodCallOf, type Rewriter } from '../../../engine/emit/dialect.ts';
import { printAccess, printString } from '../../../shared/print/literals.ts';
import type { ExpectCall } from '../../../shared/syntax/assertions.ts';
import { contains } from '../../../shared/syntax/nodes.ts';

const CONSTANTS: Record<string, string> = { toBeNull: 'null', toBeUndefined: 'undefined', toBeNaN: 'NaN' };
const COMPARISONS: Record<string, string> = {
  toBeGreaterThan: '>',
  toBeGreaterThanOrEqual: '>=',
  toBeLessThan: '<',
  toBeLessThanOrEqual: '<=',
};
const CALLED_WITH = /^toHaveBeen(Nth|Last)?Called(ExactlyOnce)?With$/;
const PRIMITIVE = /^(String|Number|Boolean|BigInt|Symbol|Function)$/;
/** What `closeTo` writes, once it is formatted. */
const CLOSE_TO = /^Math\.abs\(\s*([^]+?)\s-\s+(\(?-?[\d.e+-]+\)?),?\s*\)\s*<\s*5e-(\d+)$/;

/** An `expect` as calls of `node:assert/strict` that demand at least as much. */
export function translateAssertion(assertion: ExpectCall, rewriter: Rewriter, isAwaited: boolean): string | undefined {
  const { actual, modifiers, matcher, node } = assertion;
  const { print, lack } = rewriter;
  const [expected] = node.arguments;
  // Matchers within an expected object are taken apart below.
  const isTakenApart = /^to(Equal|StrictEqual|MatchObject)$/.test(matcher) && expected && hasMatcher(expected);
  if (CALLED_WITH.test(matcher) && modifiers.length === 0 && node.arguments.some(hasMatcher))
    return argumentsInParts(assertion, rewriter);
  const fields = errorFieldsOf(assertion);
  const args = fields ? [print(fields)] : isTakenApart ? [] : node.arguments.map(print);
  const value = isAwaited ? `await ${print(actual)}` : print(actual);
  const operand = !isAwaited && ts.isLeftHandSideExpression(actual) ? value : `(${value})`;
  const calls = `${operand}.mock.calls.map((call) => call.arguments)`;
  const unsaid = [...modifiers, matcher].join('.');

  if (modifiers.includes('not')) {
    if (unsaid === 'not.toHaveBeenCalled') return `assert.equal(${operand}.mock.callCount(), 0)`;
    if (unsaid === 'not.toThrow' && !expected) return `assert.doesNotThrow(${value})`;
    return unsaid === 'not.toBe' ? `assert.notEqual(${value}, ${args[0]})` : lack(unsaid);
  }
  if (modifiers.includes('resolves') && !isAwaited) return lack(unsaid);
  const isRejection = modifiers.includes('rejects');
  if (/^toThrow(Error)?$/.test(matcher)) {
    const error = !expected
      ? []
      : ts.isStringLiteralLike(expected)
        ? [`{ message: ${patternFor(expected.text)} }`]
        : ts.isRegularExpressionLiteral(expected)
          ? [`{ message: ${args[0]} }`]
          : args;
    return `assert.${isRejection ? 'rejects' : 'throws'}(${[value, ...error].join(', ')})`;
  }
  if (isRejection)
    return fields || matcher === 'toBeInstanceOf' ? `assert.rejects(${value}, ${args[0]})` : lack(unsaid);
  if (matcher in CONSTANTS) return `assert.equal(${value}, ${CONSTANTS[matcher]})`;
  if (matcher in COMPARISONS) return `assert.ok(${operand} ${COMPARISONS[matcher]} ${args[0]})`;

  switch (matcher) {
    case 'toBe':
      return `assert.equal(${value}, ${args[0]})`;
    case 'toBeCloseTo':
      return closeTo(operand, args);
    case 'toBeInstanceOf':
      return `assert.ok(${operand} instanceof ${args[0]})`;
    case 'toHaveLength':
      return `assert.equal(${operand}.length, ${args[0]})`;
    case 'toContain':
      return `assert.ok(${operand}.includes(${args[0]}))`;
    case 'toMatch':
      return `assert.match(${value}, ${ts.isStringLiteralLike(expected!) ? patternFor(expected.text) : args[0]})`;
    case 'toEqual':
    case 'toStrictEqual':
    case 'toMatchObject': {
      const isPartial = matcher === 'toMatchObject';
      if (!isPartial && !hasMatcher(expected!)) return `assert.deepEqual(${value}, ${args[0]})`;
      const statement = isAwaited ? node.parent.parent : node.parent;
      if (!ts.isExpressionStatement(statement)) return lack(matcher);
      if (ts.isIdentifier(actual) && !isAwaited) return partsOf(value, expected!, isPartial, rewriter).join(';\n');
      // Each earlier assertion of the block may have taken a name.
      const earlier = (statement.parent as ts.Block).statements?.filter(
        (each) => each.pos < statement.pos && /toMatchObject|expect\./.test(each.getText()),
      );
      const name = `actual${earlier?.length ? earlier.length + 1 : ''}`;
      return [`const ${name} = ${value}`, ...partsOf(name, expected!, isPartial, rewriter)].join(';\n');
    }
    case 'toHaveBeenCalled':
      return `assert.notEqual(${operand}.mock.callCount(), 0)`;
    case 'toHaveBeenCalledOnce':
    case 'toHaveBeenCalledTimes':
      return `assert.equal(${operand}.mock.callCount(), ${args[0] ?? 1})`;
    case 'toHaveBeenCalledExactlyOnceWith':
      return `assert.deepEqual(${calls}, [[${args.join(', ')}]])`;
    case 'toHaveBeenNthCalledWith':
      return `assert.deepEqual(${operand}.mock.calls[${Number(args[0]) - 1}]?.arguments, [${args.slice(1).join(', ')}])`;
    case 'toHaveBeenCalledWith':
    case 'toHaveBeenLastCalledWith':
      return `assert.deepEqual(${operand}.mock.calls.at(-1)?.arguments, [${args.join(', ')}])`;
    default:
      return lack(matcher);
  }
}

function argumentsInParts({ actual, matcher, node }: ExpectCall, rewriter: Rewriter): string {
  if (!ts.isExpressionStatement(node.parent)) return rewriter.lack(matcher) ?? '';
  const calls = `${rewriter.print(actual)}.mock.calls`;
  const expected = [...node.arguments];
  const index = matcher.includes('Nth') ? Number(expected.shift()!.getText()) - 1 : `${calls}.length - 1`;
  const isOnce = matcher.includes('Once');
  const given = `${calls}[${isOnce ? 0 : index}].arguments`;
  return [
    ...(isOnce ? [`assert.equal(${calls}.length, 1)`] : []),
    `assert.equal(${given}.length, ${expected.length})`,
    ...expected.flatMap((each, position) => partsOf(`${given}[${position}]`, each, false, rewriter)),
  ].join(';\n');
}

/** The fields that an error is expected to have. Node takes them as a plain object. */
function errorFieldsOf({ modifiers, matcher, node }: ExpectCall): ts.Expression | undefined {
  const [expected] = node.arguments;
  if (matcher === 'toMatchObject' && modifiers.includes('rejects')) return expected;
  const call = matcher.startsWith('toThrow') && expected ? methodCallOf(expected) : undefined;
  return call?.method === 'objectContaining' ? call.args[0] : undefined;
}

/** A call of `node:assert/strict` as the `expect` that translates back into it, if there is one. */
export function asExpect(node: ts.Node, { print }: Rewriter): string | undefined {
  const call = methodCallOf(node);
  if (call?.owner.getText() !== 'assert') return undefined;
  const [actual, expected] = call.args.map(print);
  const asserting = (rest: string, value = actual): string => `expect(${value}).${rest}`;
  switch (call.method) {
    case 'equal':
      return asserting(`toBe(${expected})`);
    case 'deepEqual':
      return asserting(`toStrictEqual(${expected})`);
    case 'doesNotThrow':
      return asserting('not.toThrow()');
    case 'throws':
    case 'rejects': {
      const error = expected?.replace(/^\{\s*message: (\/.*\/),?\s*\}$/, '$1') ?? '';
      if (!error.startsWith('{')) return asserting(`${call.method === 'rejects' ? 'rejects.' : ''}toThrow(${error})`);
      return asserting(
        call.method === 'rejects' ? `rejects.toMatchObject(${error})` : `toThrow(expect.objectContaining(${error}))`,
      );
    }
    case 'ok': {
      const [, value, target, exponent] = CLOSE_TO.exec(actual!) ?? [];
      return value && asserting(`toBeCloseTo(${target!.replace(/^\((.*)\)$/, '$1')}, ${Number(exponent) - 1})`, value);
    }
    default:
      return undefined;
  }
}

function closeTo(value: string, [expected, digits]: string[]): string {
  return `assert.ok(Math.abs(${value} - (${expected})) < 5e${-Number(digits ?? 2) - 1})`;
}

function hasMatcher(expected: ts.Node): boolean {
  return contains(expected, (node) => methodCallOf(node)?.owner.getText() === 'expect');
}

/** One assertion for each part, where Node cannot compare the whole. */
function partsOf(value: string, expected: ts.Expression, isPartial: boolean, rewriter: Rewriter): string[] {
  const whole = (): string[] => [`assert.deepEqual(${value}, ${rewriter.print(expected)})`];
  if (!isPartial && !hasMatcher(expected)) return whole();
  const call = methodCallOf(expected);
  if (call?.owner.getText() === 'expect' && call.method === 'closeTo')
    return [closeTo(value, call.args.map(rewriter.print))];
  if (call?.owner.getText() === 'expect' && call.method === 'anything')
    return [`assert.notEqual(${value} ?? null, null)`];
  const fields = call?.owner.getText() === 'expect' && call.method === 'objectContaining' && call.args[0];
  if (fields && hasPlainKeys(fields))
    return fields.properties.flatMap((entry) => {
      const { name, initializer } = entry as ts.PropertyAssignment;
      return partsOf(value + printAccess((name as ts.Identifier).text), initializer, false, rewriter);
    });
  if (call?.owner.getText() === 'expect' && call.method === 'any') {
    const type = rewriter.print(call.args[0]!);
    return [
      PRIMITIVE.test(type)
        ? `assert.equal(typeof ${value}, '${type.toLowerCase()}')`
        : `assert.ok(${value} instanceof ${type})`,
    ];
  }
  if (
    ts.isArrayLiteralExpression(expected) &&
    (hasMatcher(expected) || expected.elements.some(ts.isObjectLiteralExpression))
  )
    return [
      `assert.equal(${value}.length, ${expected.elements.length})`,
      ...expected.elements.flatMap((element, index) => partsOf(`${value}[${index}]`, element, isPartial, rewriter)),
    ];
  if (!hasPlainKeys(expected)) return whole();
  const entries = [...expected.properties] as ts.PropertyAssignment[];
  const keys = entries.map(({ name }) => (name as ts.Identifier).text);
  return [
    ...(isPartial
      ? []
      : [`assert.deepEqual(Object.keys(${value}), [${keys.map((key) => printString(key)).join(', ')}])`]),
    ...entries.flatMap(({ initializer }, index) =>
      partsOf(value + printAccess(keys[index]!), initializer, isPartial, rewriter),
    ),
  ];
}

function hasPlainKeys(node: ts.Expression): node is ts.ObjectLiteralExpression {
  const entries = ts.isObjectLiteralExpression(node) ? node.properties : [];
  return entries.length > 0 && entries.every((entry) => ts.isPropertyAssignment(entry) && 'text' in entry.name);
}

function patternFor(text: string): string {
  return String(new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')));
}
