// Authors write for Vitest, and the skeleton translates. So what comes in another dialect is first put in those words.
import { ts } from 'ts-morph';
import { methodCallOf, rewrite, type Rewriter } from '../../emit/dialect.ts';
import { isReference } from './names.ts';

const ASSERTION = /^(?:\w+\.)?assert(?:\.strict)?(?:\.(\w+))?$/;
const MOCKING = /^(?:\w+\.)?mock\.((?:timers\.)?\w+)$/;

const MATCHERS: Record<string, string> = {
  equal: 'toBe',
  strictEqual: 'toBe',
  notEqual: 'not.toBe',
  notStrictEqual: 'not.toBe',
  deepEqual: 'toEqual',
  deepStrictEqual: 'toStrictEqual',
  notDeepEqual: 'not.toEqual',
  notDeepStrictEqual: 'not.toStrictEqual',
  partialDeepStrictEqual: 'toMatchObject',
  match: 'toMatch',
  doesNotMatch: 'not.toMatch',
};

export function toVitest(path: string, code: string): string {
  return rewrite(path, code, (node, rewriter) => {
    if (isReference(node) && node.text === 'jest' && !ts.isQualifiedName(node.parent)) return 'vi';
    if (
      ts.isPropertyAccessExpression(node) &&
      /\.mock\.calls(\[[^\]]+\]|\.at\(.+\))[!?]?\.arguments$/.test(node.getText())
    )
      return rewriter.print(node.expression);
    return ts.isCallExpression(node) ? (asExpect(node, rewriter) ?? asMocking(node, rewriter)) : undefined;
  }).code;
}

function asExpect(call: ts.CallExpression, { print }: Rewriter): string | undefined {
  const match = ASSERTION.exec(call.expression.getText());
  const [actual, expected] = call.arguments;
  if (!match || !actual) return undefined;
  const [, method = 'ok'] = match;
  const isPredicate = (node: ts.Node): boolean =>
    ts.isBinaryExpression(node)
      ? /^([<>]=?|[!=]==?|instanceof)$/.test(node.operatorToken.getText())
      : /^!|\.(includes|has|test|every|some|startsWith|endsWith)\(.*\)$/s.test(node.getText());
  if (method === 'ok') return `expect(${print(actual)}).${isPredicate(actual) ? 'toBe(true)' : 'toBeTruthy()'}`;
  if (Object.hasOwn(MATCHERS, method) && expected)
    return `expect(${print(actual)}).${MATCHERS[method]}(${print(expected)})`;
  if (method === 'doesNotThrow') return `expect(${print(actual)}).not.toThrow()`;
  if (method !== 'throws' && method !== 'rejects') return undefined;
  const properties = expected && ts.isObjectLiteralExpression(expected) ? expected.properties : undefined;
  const message = properties?.filter(ts.isPropertyAssignment).find(({ name }) => name.getText() === 'message');
  const error = !expected
    ? ''
    : message
      ? print(message.initializer)
      : properties
        ? `expect.objectContaining(${print(expected)})`
        : print(expected);
  return `expect(${print(actual)}).${method === 'rejects' ? 'rejects.' : ''}toThrow(${error})`;
}

function asMocking(call: ts.CallExpression, { print }: Rewriter): string | undefined {
  const onMock = methodCallOf(call);
  const owner =
    onMock && ts.isPropertyAccessExpression(onMock.owner) && onMock.owner.name.text === 'mock'
      ? onMock.owner.expression
      : undefined;
  const args = (): string[] => call.arguments.map(print);
  if (owner && onMock!.method === 'callCount') return `${print(owner)}.mock.calls.length`;
  if (owner && onMock!.method.startsWith('mockImplementation'))
    return `${print(owner)}.${onMock!.method}(${args()[0]})`;
  switch (MOCKING.exec(call.expression.getText())?.[1]) {
    case 'fn':
      return `vi.fn(${args()[0] ?? ''})`;
    case 'method': {
      const [object, key, implementation] = args();
      return `vi.spyOn(${object}, ${key})${implementation ? `.mockImplementation(${implementation})` : ''}`;
    }
    case 'reset':
    case 'restoreAll':
      return 'vi.restoreAllMocks()';
    case 'timers.enable': {
      const now = /\bnow: [^,}]*[^,}\s]/.exec(args()[0] ?? '')?.[0];
      return `vi.useFakeTimers(${now ? `{ ${now} }` : ''})`;
    }
    case 'timers.tick':
      return `vi.advanceTimersByTime(${args()[0]})`;
    case 'timers.setTime':
      return `vi.setSystemTime(${args()[0]})`;
    case 'timers.reset':
      return 'vi.useRealTimers()';
    default:
      return undefined;
  }
}
