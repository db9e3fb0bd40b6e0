import { ts } from 'ts-morph';
import type { Rewriter } from '../../engine/emit/dialect.ts';
import type { ExpectCall } from '../../shared/syntax/assertions.ts';

export const EXACTLY_ONCE = 'toHaveBeenCalledExactlyOnceWith';

/** That matcher as two assertions, for a runner that lacks it. */
export function splitExactlyOnce(
  { actual, modifiers, node }: ExpectCall,
  { print, lack }: Rewriter,
): string | undefined {
  if (modifiers.length > 0 || !ts.isExpressionStatement(node.parent)) return lack(EXACTLY_ONCE);
  const head = `expect(${print(actual)})`;
  return `${head}.toHaveBeenCalledTimes(1);\n${head}.toHaveBeenCalledWith(${node.arguments.map(print).join(', ')})`;
}

const SPLIT = /^(\s*)(expect\(.+\))\.toHaveBeenCalledTimes\(1\);?\s*\2\.toHaveBeenCalledWith\(/gm;

/** Undoes `splitExactlyOnce`. */
export function joinExactlyOnce(code: string): string {
  return code.replace(SPLIT, `$1$2.${EXACTLY_ONCE}(`);
}
