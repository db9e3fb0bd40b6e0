import { ts } from 'ts-morph';
import {
  methodCallOf,
  namedImports,
  rewrite,
  TEST_NAMES,
  type Dialect,
  type Rewriter,
} from '../../../engine/emit/dialect.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { expectCallOf, type ExpectCall } from '../../../shared/syntax/assertions.ts';
import { unwrap } from '../../../shared/syntax/nodes.ts';

const SAME_CALLS =
  /^(fn|spyOn|mocked|(clear|reset|restore)AllMocks|resetModules|use(Fake|Real)Timers|setSystemTime|getTimerCount|clearAllTimers|(advanceTimers|run)\w+)$/;
const VITEST_MATCHERS =
  /^(toBeTypeOf|toBeOneOf|toSatisfy|toBeNullable|toHave\w*Resolved\w*|toHaveBeenCalled(Before|After))$/;

export interface JestStyle {
  testFile: string;
  usesGlobals: boolean;
  isEsm: boolean;
  isCommonJs: boolean;
}

export function jestDialect(style: JestStyle): Dialect {
  return {
    translate: (code, mocks) =>
      rewrite(style.testFile, code, (node, rewriter) => translate(node, rewriter, style, mocks)),
    importsFor: (used) =>
      style.usesGlobals ? [] : namedImports('@jest/globals', [...TEST_NAMES, 'expect', 'jest'], used),
    pragmaFor: (name) => `/** @jest-environment ${name === 'happy-dom' ? '@happy-dom/jest-environment' : name} */`,
    hasTables: true,
    isCommonJs: style.isCommonJs,
  };
}

function translate(node: ts.Node, rewriter: Rewriter, style: JestStyle, mocks: string[]): string | undefined {
  const { print, lack } = rewriter;
  const isTyped = !isJavaScript(style.testFile);
  const mockCall = ts.findAncestor(
    node,
    (each) => ts.isCallExpression(each) && each.expression.getText() === 'vi.mock',
  );
  if (ts.isIdentifier(node) && mocks.includes(node.text)) {
    // A factory may use only outer names that start with `mock`, and runs before they have their values.
    const name = `mock${node.text[0]!.toUpperCase()}${node.text.slice(1).replace(/Mock(?=\d*$)/, '')}`;
    if (mockCall) return `(...args${isTyped ? ': unknown[]' : ''}) => ${name}(...args)`;
    return ts.isShorthandPropertyAssignment(node.parent) ? `${node.text}: ${name}` : name;
  }
  if (mockCall && ts.isSpreadAssignment(node))
    return `...jest.requireActual${isTyped ? '<object>' : ''}(${(mockCall as ts.CallExpression).arguments[0]!.getText()})`;
  if (style.isCommonJs && ts.isAwaitExpression(node) && node.expression.getText().startsWith('import('))
    return print(node.expression).replace('import', 'require');
  const assertion = expectCallOf(node);
  if (assertion) return translateAssertion(assertion, rewriter);

  const call = methodCallOf(node);
  if (call?.owner.getText() !== 'vi') return undefined;
  const { method, args } = call;
  const [first, second] = args.map(print);
  switch (method) {
    case 'hoisted':
      return print((args[0] as ts.ArrowFunction).body);
    case 'mock': {
      if (style.isEsm) return lack('a module mock in an ES module');
      const made = unwrap((args[1] as ts.ArrowFunction).body as ts.Expression) as ts.ObjectLiteralExpression;
      const mark = made.properties.some(({ name }) => name?.getText() === 'default') ? ['__esModule: true'] : [];
      return `jest.mock(${first}, () => ({ ${[...mark, ...made.properties.map(print)].join(', ')} }))`;
    }
    case 'stubGlobal':
      return `jest.spyOn(globalThis, ${first}).mockImplementation(${second})`;
    case 'stubEnv':
      return `jest.replaceProperty(process, 'env', { ...process.env, ${ts.isStringLiteral(args[0]!) ? first : `[${first}]`}: ${second} })`;
    case 'unstubAllEnvs':
    case 'unstubAllGlobals':
      return 'jest.restoreAllMocks()';
    case 'fn':
      // Untyped, the mock of `@jest/globals` fits no parameter and resolves to nothing.
      if (isTyped && !style.usesGlobals && args.length === 0) return 'jest.fn<(...args: any[]) => any>()';
  }
  return SAME_CALLS.test(method) ? `jest.${method}(${args.map(print).join(', ')})` : lack(`vi.${method}`);
}

function translateAssertion(
  { actual, modifiers, matcher, node }: ExpectCall,
  { print, lack }: Rewriter,
): string | undefined {
  const head = `expect(${print(actual)})${modifiers.map((name) => `.${name}`).join('')}`;
  const args = node.arguments.map(print).join(', ');
  const [expected] = node.arguments;
  if (matcher === 'toHaveBeenCalledOnce') return `${head}.toHaveBeenCalledTimes(1)`;
  if (matcher === 'toHaveBeenCalledExactlyOnceWith')
    return modifiers.length === 0 && ts.isExpressionStatement(node.parent)
      ? `${head}.toHaveBeenCalledTimes(1);\n${head}.toHaveBeenCalledWith(${args})`
      : lack(matcher);
  if (!/^toThrow(Error)?$/.test(matcher)) return VITEST_MATCHERS.test(matcher) ? lack(matcher) : undefined;
  if (!expected || !ts.isNewExpression(expected)) return `${head}.toThrow(${args})`;
  // Given an error, Jest would compare the message alone.
  const [message, ...others] = expected.arguments ?? [];
  const type = print(expected.expression);
  if (others.length > 0 || (message && !ts.isStringLiteralLike(message))) return lack('a comparison of whole errors');
  const kind = /^(Type|Range|Syntax|Reference|URI)?Error$/.test(type) ? `name: '${type}'` : `constructor: ${type}`;
  return `${head}.toThrow(expect.objectContaining({ ${kind}, message: ${message?.getText() ?? "''"} }))`;
}
