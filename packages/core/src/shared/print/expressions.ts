import { someNode, type Expr, type ExprOf, type Import } from '../program.ts';
import { printAccess, printEntries, printPrimitive, printRegExp } from './literals.ts';

const MIN_UNUSED_MEMBERS = 3;

export interface PrintScope {
  isTyped: boolean;
  /** Callbacks are written as mocks, which fit any function type. */
  isLoose?: boolean;
  /** Even a mock that does nothing is given a result, which keeps TypeScript from typing it by its position. */
  isUntyped?: boolean;
  /** Generic calls name a type argument, where inference would give too narrow a one. */
  namesTypes?: boolean;
  /** Members that are never called stay, for code that looks whether they are there. */
  keepsMembers?: boolean;
  nameOfImport(of: Import): string;
  nameOfStep(id: number): string;
  /** Inputs that were given a name, because an assertion refers to them. */
  named: ReadonlyMap<Expr, string>;
  holes?: ReadonlyMap<Expr, string>;
  onPrinted?(expr: Expr, code: string): void;
}

export type Looseness = Pick<PrintScope, 'isLoose' | 'isUntyped' | 'namesTypes' | 'keepsMembers'>;

export function printExpr(expr: Expr, scope: PrintScope): string {
  return scope.named.get(expr) ?? scope.holes?.get(expr) ?? printDefinition(expr, scope);
}

export function printDefinition(expr: Expr, scope: PrintScope): string {
  const code = codeOf(withoutUnusedMembers(expr, scope), scope);
  scope.onPrinted?.(expr, code);
  return code;
}

/** A wide interface is better stubbed in part than member by member. */
function withoutUnusedMembers(expr: Expr, { named, keepsMembers }: PrintScope): Expr {
  const whole = expr.kind === 'partial' ? expr.items[0]! : expr;
  if (whole.kind !== 'object' || keepsMembers) return expr;
  const used = whole.items.filter((item) => item.kind !== 'function' || !item.isUnused || named.has(item));
  if (whole.items.length - used.length < (expr === whole ? MIN_UNUSED_MEMBERS : 1)) return expr;
  const keys = used.map((item) => whole.keys[whole.items.indexOf(item)]!);
  return { kind: 'partial', items: [{ ...whole, keys, items: used }] };
}

function codeOf(expr: Expr, scope: PrintScope): string {
  const items = (from = 0): string[] => expr.items.slice(from).map((item) => printExpr(item, scope));
  switch (expr.kind) {
    case 'literal':
      return printPrimitive(expr.value);
    case 'regexp':
      return printRegExp(`/${expr.source}/${expr.flags}`);
    case 'global':
    case 'parameter':
    case 'handed':
    case 'reload':
      return expr.name;
    case 'import':
      return scope.nameOfImport(expr.of);
    case 'variable':
      return scope.nameOfStep(expr.step);
    case 'array':
      return `[${items().join(', ')}]`;
    case 'object':
      return printEntries(items().map((value, index) => [expr.keys[index]!, value]));
    case 'get':
      return printOperand(expr.items[0]!, scope) + printAccess(expr.key, expr.isOptional && scope.isTyped);
    case 'set':
      return `${printOperand(expr.items[0]!, scope)}${printAccess(expr.key)} = ${items(1)[0]}`;
    case 'call':
    case 'new':
      return `${expr.kind === 'new' ? 'new ' : ''}${printOperand(expr.items[0]!, scope)}${scope.isTyped && scope.namesTypes && expr.typeArgument ? `<${expr.typeArgument}>` : ''}(${items(1).join(', ')})`;
    case 'operator':
      return items().join(` ${expr.operator} `);
    case 'escape':
    case 'partial':
      return scope.isTyped ? `${printOperand(expr.items[0]!, scope)} as never` : items()[0]!;
    case 'snippet':
      return withItems(expr.print, expr, scope);
    case 'stream':
      return `(async function* () { yield* ${items()[0]}; })()`;
    case 'wait':
      return `vi.advanceTimersByTimeAsync(${items()[0]})`;
    case 'function':
      // A mock fits any function type, and an empty arrow only those that return nothing.
      return expr.items.length === 0 || scope.isLoose
        ? `vi.fn()${printBehaviour(expr, scope) || (scope.isUntyped ? '.mockReturnValue(undefined)' : '')}`
        : printArrow(expr, scope);
  }
}

/** `template` with an expression's first item in place of `$0`, and so on. */
export function withItems(template: string, { items }: Expr, scope: PrintScope): string {
  return template.replace(/\$(\d+)/g, (_, index: string) => printExpr(items[Number(index)]!, scope));
}

/** The call that makes a mock act like a function, such as `.mockReturnValue(1)`. */
export function printBehaviour(expr: ExprOf<'function'>, scope: PrintScope): string {
  const [body, fallback] = expr.items;
  if (!body) return expr.returnsThis ? '.mockReturnThis()' : expr.isAsync ? '.mockResolvedValue(undefined)' : '';
  if (body.kind === 'snippet' && body.isInTurn) {
    const method = expr.isAsync ? 'mockResolvedValue' : 'mockReturnValue';
    const replies = body.items.map((item) => printExpr(item, scope));
    const first = replies.slice(0, replies.findLastIndex((reply) => reply !== replies.at(-1)) + 1);
    return [...first.map((reply) => `.${method}Once(${reply})`), `.${method}(${replies.at(-1)})`].join('');
  }
  // Each call of the original made a new value, which matters for one that is used up, such as a response.
  const isConstant =
    !fallback &&
    !someNode(body, ({ kind }) => kind === 'parameter' || kind === 'variable' || kind === 'stream') &&
    !(body.kind === 'new' && !expr.throws);
  if (!isConstant || (expr.throws && !expr.isAsync)) return `.mockImplementation(${printArrow(expr, scope)})`;
  return `.${expr.throws ? 'mockRejectedValue' : expr.isAsync ? 'mockResolvedValue' : 'mockReturnValue'}(${printExpr(body, scope)})`;
}

function printArrow(expr: ExprOf<'function'>, scope: PrintScope): string {
  const [body, fallback] = expr.items as [Expr, Expr?];
  const isUsed = (name: string): boolean => someNode(body, (node) => node.kind === 'parameter' && node.name === name);
  const count = expr.parameters.findLastIndex(({ name }) => isUsed(name)) + 1;
  const parameters = expr.parameters.slice(0, count).map(({ name }, index) => {
    if (!isUsed(name)) return `_${name}`;
    return index === 0 && fallback ? `${name} = ${printExpr(fallback, scope)}` : name;
  });
  const result = printExpr(body, scope);
  return `${expr.isAsync ? 'async ' : ''}(${parameters.join(', ')}) => ${expr.throws ? `{ throw ${result}; }` : result.startsWith('{') ? `(${result})` : result}`;
}

function printOperand(expr: Expr, scope: PrintScope): string {
  const needsParentheses =
    !scope.named.has(expr) &&
    ((expr.kind === 'function' && expr.items.length > 0) || expr.kind === 'operator' || expr.kind === 'escape');
  return needsParentheses ? `(${printExpr(expr, scope)})` : printExpr(expr, scope);
}
