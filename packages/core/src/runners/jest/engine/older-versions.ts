import { ts } from 'ts-morph';
import { methodCallOf, type Rewriter } from '../../../engine/emit/dialect.ts';

export function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

/** The wording of a call to Vitest's fake timers for a Jest that lacks today's, or nothing. */
export function forOlderJest(node: ts.Node, { print, lack }: Rewriter, version: string): string | undefined {
  const call = methodCallOf(ts.isAwaitExpression(node) ? node.expression : node);
  if (call?.owner.getText() !== 'vi') return undefined;
  const { method, args } = call;
  if (method.endsWith('Async') && isBefore(version, '29.5'))
    return ts.isAwaitExpression(node) && ts.isExpressionStatement(node.parent)
      ? `jest.${method.replace(/Async$/, '')}(${args.map(print).join(', ')})`
      : lack(`vi.${method}`);
  if (!/^(useFakeTimers|setSystemTime)$/.test(method) || !isBefore(version, '28')) return undefined;

  // There are no options yet, and Jest 26 fakes the date only when asked for the modern timers.
  const start = "jest.useFakeTimers('modern')";
  const [first] = args;
  if (!first) return start;
  const isStarted = ts.findAncestor(node, ts.isBlock)?.getText().includes('vi.useFakeTimers(');
  if (method === 'setSystemTime') return isStarted ? undefined : `${start};\njest.setSystemTime(${print(first)})`;
  const [now, ...others] = ts.isObjectLiteralExpression(first) ? first.properties : [];
  return now && ts.isPropertyAssignment(now) && now.name.getText() === 'now' && others.length === 0
    ? `${start};\njest.setSystemTime(${print(now.initializer)})`
    : lack('options for fake timers');
}
