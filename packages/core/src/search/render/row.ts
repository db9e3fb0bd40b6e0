import type { Row } from '../../gate/candidate.ts';
import { parameter, type Expr } from '../program.ts';
import type { Draft } from '../refine/refine.ts';
import { printExpr, type Scope } from './expressions.ts';

const MAX_ROW_LENGTH = 70;

/** A table widens literal types, so only values of open types can stand in one. */
function kindOf(expr: Expr): string | undefined {
  if (expr.kind === 'literal') return expr.isFree ? typeof expr.value : undefined;
  const kinds = new Set(expr.items.map(kindOf));
  return expr.kind === 'array' && expr.item && kinds.size === 1 && !kinds.has(undefined)
    ? `${[...kinds][0]}[]`
    : undefined;
}

/** A one-line test as a row of `it.each`, if it is one call with plain arguments and a plain outcome. */
export function rowOf({ program, thrown }: Draft, body: string, scope: Scope): Row | undefined {
  const { expr } = program.steps[0]!;
  const [callee, ...args] = expr.items;
  const names = args.map(({ slot }) => slot?.name ?? '');
  const isNamed =
    names.every((name) => /^[a-z]\w*$/i.test(name) && name !== 'expected') && new Set(names).size === names.length;
  if (
    program.steps.length > 1 ||
    expr.kind !== 'call' ||
    args.length === 0 ||
    !isNamed ||
    !args.every(kindOf) ||
    names.includes(printExpr(callee!, scope))
  )
    return undefined;

  const opening = (call: Expr): string => `expect(${thrown ? '() => ' : ''}${printExpr(call, scope)}).`;
  const rest = body.startsWith(opening(expr)) ? body.slice(opening(expr).length) : '';
  const [, matcher, expected, digits = ''] =
    /^(toBe|toThrow)\((.+)\);$/.exec(rest) ?? /^(toBeCloseTo)\((.+)(, -?\d+)\);$/.exec(rest) ?? [];
  const cells = args.map((arg, index): [string, string] => [names[index]!, printExpr(arg, scope)]);
  if (!matcher || cells.flat().join().length + expected!.length > MAX_ROW_LENGTH) return undefined;

  const inputs = names.map((name) => `$${name}`).join(', ');
  return {
    title: `${thrown ? 'throws $expected' : digits ? 'returns about $expected' : 'returns $expected'} for ${inputs}`,
    body: `${opening({ ...expr, items: [callee!, ...names.map(parameter)] })}${matcher}(expected${digits});`,
    types: args.map(kindOf).join(),
    cells: [...cells, ['expected', expected!]],
  };
}
