// The calls that come before a test's last one, in words.
import type { Draft } from '../../../../shared/jobs/search.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { someNode, type Expr, type Program, type Step } from '../../../../shared/program.ts';
import { isVerb } from '../../../../shared/verbs.ts';
import { listOf } from './values-in-words.ts';

const MAX_HISTORY = 3;
export const RETURNED_FUNCTION = 'the returned function';

export function calleeName(expr: Expr, scope: PrintScope): string {
  const callee = expr.kind === 'call' || expr.kind === 'new' ? expr.items[0]! : expr;
  if (callee.kind === 'get' || callee.kind === 'set') return callee.key;
  if (callee.kind === 'wait') return `${printExpr(callee.items[0]!, scope)} ms`;
  const name = printExpr(callee, scope);
  return callee.kind === 'variable' && !(name.startsWith('un') && isVerb(name)) ? RETURNED_FUNCTION : name;
}

/** Such as `on a new Stack`, where an object that nothing was put into has nothing to give. */
export function noveltyOf({ program: { steps }, assertions }: Draft, scope: PrintScope): string | undefined {
  const result = assertions.find(({ target }) => target.on === 'result' && target.step === 1)?.snapshot;
  const isBlank = result?.kind === 'primitive' ? !result.value : result?.kind === 'array' && result.length === 0;
  const [made] = steps.map(({ expr }) => expr);
  const takesData = made?.items.slice(1).some(({ kind }) => kind !== 'object') ?? false;
  const isFresh = steps.length === 2 && made!.kind === 'new' && !takesData && !hasFunctionThatReplies(made!);
  return isBlank && isFresh ? `on a new ${calleeName(made!, scope)}` : undefined;
}

function hasFunctionThatReplies(expr: Expr): boolean {
  return someNode(expr, ({ kind, items }) => kind === 'function' && items.length > 0);
}

/** Such as `after calling push twice and waiting 100 ms`. A call that only makes an object for the others is left out. */
export function historyOf({ steps }: Program, scope: PrintScope): string | undefined {
  const isMaker = (step: Step, index: number): boolean =>
    (index === 0 || step.expr.items[0]?.kind === 'variable') &&
    steps.some((other) => someNode(other.expr, (node) => node.kind === 'variable' && node.step === step.id));
  const earlier = steps.slice(0, -1).filter((step, index) => {
    const { kind } = step.expr;
    const isCall = kind === 'call' && (index > 0 || step.subject !== undefined) && !isMaker(step, index);
    return isCall || kind === 'wait' || kind === 'set';
  });
  const names = earlier.map(({ expr }) => calleeName(expr, scope));
  const own = calleeName(steps.at(-1)!.expr, scope);
  if (names.length === 0) return undefined;
  if (names.every((name) => name === own && earlier[0]!.expr.kind === 'call'))
    return names.length === 1 ? 'after an earlier call' : `after ${names.length} earlier calls`;
  let previous: string | undefined;
  const told = [...new Set(names)].slice(-MAX_HISTORY).map((name) => {
    const count = names.filter((each) => each === name).length;
    const { kind } = earlier[names.indexOf(name)]!.expr;
    const verb = kind === 'wait' ? 'waiting' : kind === 'set' ? 'setting' : 'calling';
    const lead = verb === previous ? '' : `${verb} `;
    previous = verb;
    return lead + name + (count === 1 ? '' : count === 2 ? ' twice' : ` ${count} times`);
  });
  return `after ${listOf(told)}`;
}
