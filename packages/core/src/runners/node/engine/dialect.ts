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
import { expectCallOf } from '../../../shared/syntax/assertions.ts';
import { variableHelperCall } from '../../engine/variables.ts';
import { asExpect, translateAssertion } from './assertions.ts';

/** For each way to give a mock its behaviour, the function that has that behaviour. */
const BEHAVIOURS: Record<string, (value: string) => string> = {
  mockImplementation: (value) => value,
  mockReturnValue: (value) => `() => (${value})`,
  mockResolvedValue: (value) => `() => Promise.resolve(${value})`,
  mockRejectedValue: (value) => `() => Promise.reject(${value})`,
};

export function nodeDialect(testFile: string, isCommonJs: boolean): Dialect {
  return {
    translate: (code, mocks) =>
      rewrite(testFile, code, (node, rewriter) => translate(node, rewriter, mocks, !isJavaScript(testFile))),
    withExpects: (code) => rewrite(testFile, code, asExpect).code,
    importsFor: (used) => [
      ...(used.has('assert') ? [{ specifier: 'node:assert/strict', name: 'default', local: 'assert' }] : []),
      ...namedImports('node:test', [...TEST_NAMES, 'mock'], used),
    ],
    pragmaFor: () => '',
    importInPlace: (specifier) => `await import(${specifier})`,
    hasTables: false,
    isCommonJs,
  };
}

function translate(node: ts.Node, rewriter: Rewriter, mocks: string[], isTyped: boolean): string | undefined {
  const { print, lack } = rewriter;
  const awaited = ts.isAwaitExpression(node) ? expectCallOf(node.expression) : undefined;
  if (awaited?.modifiers.includes('resolves')) return translateAssertion(awaited, rewriter, true);
  const assertion = expectCallOf(node);
  if (assertion) return translateAssertion(assertion, rewriter, false);

  const call = methodCallOf(node);
  if (!call) return undefined;
  const { owner, method } = call;
  if (owner.getText() === 'expect') return lack(`expect.${method}`);
  if (owner.getText() !== 'vi' && !/^mock[A-Z]/.test(method)) return undefined;
  const args = call.args.map(print);
  // A mock takes its parameters from its behaviour, which may declare none, and those cannot be indexed.
  const isIndexed = /\.mock\.calls\b|\bexpect\.\w+\(/.test(node.getSourceFile().text);
  const typing = (hasBehaviour: boolean): string =>
    isTyped && (isIndexed || !hasBehaviour) ? '<(...args: any[]) => any>' : '';
  if (owner.getText() !== 'vi') {
    const behaviour =
      method === 'mockReturnThis'
        ? `function (${isTyped ? 'this: unknown, ..._: any[]' : ''})${isTyped ? ': any' : ''} { return this; }`
        : BEHAVIOURS[method]?.(args[0] ?? 'undefined');
    if (!behaviour) return lack(method);
    const maker = methodCallOf(owner);
    if (maker?.owner.getText() !== 'vi') return `${print(owner)}.mock.mockImplementation(${behaviour})`;
    if (maker.args.length > 2) return lack('a stub of a property');
    return maker.method === 'fn'
      ? `mock.fn${typing(true)}(${behaviour})`
      : `mock.method(${maker.args.map(print).join(', ')}, ${behaviour})`;
  }
  switch (method) {
    case 'fn':
      return `mock.fn${typing(args.length > 0)}(${args})`;
    case 'spyOn':
      return `mock.method(${args.join(', ')})`;
    case 'stubGlobal':
      return `mock.method(globalThis, ${args.join(', ')})`;
    case 'restoreAllMocks':
    case 'unstubAllGlobals':
      return 'mock.reset()';
    case 'resetAllMocks':
      return mocks
        .map((name) => `${name}.mock.resetCalls();\n${name}.mock.mockImplementation(() => undefined)`)
        .join(';\n');
    case 'useFakeTimers': {
      const now = /^\{ (now: [^,]+) \}$/.exec(args.join())?.[1];
      if (args.length > 0 && !now) return lack('options for fake timers');
      return `mock.timers.enable(${now ? `{ apis: ['Date', 'setTimeout', 'setInterval'], ${now} }` : ''})`;
    }
    case 'setSystemTime': {
      const time = `new Date(${args[0]!.replace(/^new Date\((.*)\)$/, '$1')}).getTime()`;
      const isFaked = ts.findAncestor(node, ts.isBlock)?.getText().includes('vi.useFakeTimers(');
      return isFaked ? `mock.timers.setTime(${time})` : `mock.timers.enable({ apis: ['Date'], now: ${time} })`;
    }
    case 'advanceTimersByTime':
    case 'advanceTimersByTimeAsync':
      return `mock.timers.tick(${args})`;
    case 'useRealTimers':
      return 'mock.timers.reset()';
    case 'stubEnv':
    case 'unstubAllEnvs':
      return variableHelperCall(method, args);
    case 'mock':
    case 'hoisted':
      return lack('a module mock');
    default:
      return lack(`vi.${method}`);
  }
}
