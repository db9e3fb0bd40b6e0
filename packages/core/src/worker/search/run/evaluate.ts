import { runInThisContext } from 'node:vm';
import { isClosed, type Expr, type ExprOf } from '../../../shared/program.ts';
import { asDeliberate } from '../../runtime/crashes.ts';
import { runtime } from '../../runtime/probe.ts';
import { RUN } from '../tuning.ts';
import { bounded } from './bounded.ts';
import type { ModuleSet } from './module-loader.ts';

type Callable = (...args: unknown[]) => unknown;
type Bindings = Record<string, unknown>;

/** The name of every callback made here. It shows in their text too, and a test's own callbacks have neither. */
export const CALLBACK_TEXT = 'searchCallback';

/** An input that the code may act on: an object that it could change, or a function that it could call. */
export interface Tracked {
  node: Expr;
  value: unknown;
  calls?: unknown[][];
  /** How many of them were made while the program's first objects were constructed. */
  callsInSetUp?: number;
}

/** Gives expressions their values for one run of a program. */
export class Evaluator {
  readonly variables = new Map<number, unknown>();
  readonly tracked: Tracked[] = [];
  readonly #moduleSet: ModuleSet;
  /** The methods of the objects that callbacks return, which are made once so that their calls can be asserted. */
  readonly #methods = new Map<Expr, Callable>();

  constructor(moduleSet: ModuleSet) {
    this.#moduleSet = moduleSet;
  }

  /** Evaluates all that a step needs, and returns the one action that is the step itself. */
  prepare(expr: Expr): () => unknown {
    if (expr.kind !== 'call' && expr.kind !== 'new') return () => this.value(expr);
    return this.#invocation(expr, undefined, true);
  }

  /** `bindings` is present inside a callback, where nothing is tracked. */
  value(expr: Expr, bindings?: Bindings): unknown {
    const item = (index: number): unknown => this.value(expr.items[index]!, bindings);
    switch (expr.kind) {
      case 'literal':
        return expr.value;
      case 'regexp':
        return new RegExp(expr.source, expr.flags);
      case 'global':
        return (globalThis as Bindings)[expr.name];
      case 'import':
        return this.#moduleSet.modules.get(expr.of.from)![expr.of.name];
      case 'variable':
        if (!this.variables.has(expr.step)) throw new Error(`A ${CALLBACK_TEXT} used a step that has not run.`);
        return this.variables.get(expr.step);
      case 'handed':
        return expr.path.reduce<unknown>(
          (holder, key) => (holder as Bindings)[key],
          this.#moduleSet.mockCalls.get(expr.mockTarget),
        );
      case 'reload':
        return () => bounded(this.#moduleSet.reload().then((exports) => exports[expr.of.name]));
      case 'parameter':
        return bindings![expr.name];
      case 'array':
        return expr.items.map((each) => this.value(each, bindings));
      case 'object': {
        const made: Bindings = {};
        expr.keys.forEach((key, index) => (made[key] = item(index)));
        return made;
      }
      case 'get':
        return (item(0) as Bindings)[expr.key];
      case 'set':
        return void ((item(0) as Bindings)[expr.key] = item(1));
      case 'call':
      case 'new':
        return this.#invocation(expr, bindings, false)();
      case 'function':
        return this.#methods.get(expr) ?? this.#callback(expr, bindings);
      case 'operator':
        return operate(expr.operator, item(0) as number, item(1) as number);
      case 'snippet':
        return compiled(expr.run)(...expr.items.map((each) => this.value(each, bindings)));
      case 'stream':
        return stream(item(0) as unknown[]);
      default:
        return item(0);
    }
  }

  #invocation(expr: Expr, bindings: Bindings | undefined, isStep: boolean): () => unknown {
    const callee = expr.items[0]!;
    const owner = callee.kind === 'get' ? this.value(callee.items[0]!, bindings) : undefined;
    const target = (callee.kind === 'get' ? (owner as Bindings)[callee.key] : this.value(callee, bindings)) as Callable;
    if (typeof target !== 'function') throw new Error(`A ${CALLBACK_TEXT} called what is no function.`);
    const args = expr.items.slice(1).map((node) => {
      const value = this.value(node, bindings);
      if (isStep && (node.kind === 'array' || node.kind === 'object' || node.kind === 'new' || node.kind === 'partial'))
        this.tracked.push({ node, value });
      return value;
    });
    return () => (expr.kind === 'new' ? Reflect.construct(target, args) : Reflect.apply(target, owner, args));
  }

  #callback(node: ExprOf<'function'>, outer: Bindings | undefined): Callable {
    const calls: unknown[][] = [];
    const [body, fallback] = node.items;
    let depth = 0;
    const run = (self: unknown, args: unknown[]): unknown => {
      if (depth > RUN.reentries) runtime.fuel = 0;
      if (--runtime.fuel < 0) throw new Error('The code ran on without end.');
      if (calls.length < RUN.recordedCalls) calls.push(args);
      if (!body) return node.returnsThis ? self : undefined;
      const bindings = { ...outer };
      node.parameters.forEach(
        ({ name }, index) =>
          (bindings[name] = index === 0 && fallback && args[0] === undefined ? this.value(fallback, {}) : args[index]),
      );
      let result: unknown;
      try {
        depth++;
        const isInTurn = body.kind === 'snippet' && body.isInTurn;
        result = this.value(isInTurn ? (body.items[calls.length - 1] ?? body.items.at(-1)!) : body, bindings);
      } finally {
        depth--;
      }
      if (node.throws) throw typeof result === 'object' && result !== null ? asDeliberate(result) : result;
      return result;
    };
    const callback = node.isAsync
      ? async function searchCallback(this: unknown, ...args: unknown[]) {
          return run(this, args);
        }
      : function searchCallback(this: unknown, ...args: unknown[]) {
          return run(this, args);
        };
    if (outer) return callback;
    this.tracked.push({ node, value: callback, calls });
    for (const method of body ? methodsOf(body) : []) this.#methods.set(method, this.#callback(method, undefined));
    return callback;
  }
}

/** The functions in an object that a test could declare by themselves. */
function methodsOf({ kind, items }: Expr): ExprOf<'function'>[] {
  if (kind !== 'object' && kind !== 'partial') return [];
  return items.flatMap((item) => (item.kind === 'function' ? (isClosed(item) ? [item] : []) : methodsOf(item)));
}

const snippets = new Map<string, Callable>();

function compiled(code: string): Callable {
  return snippets.get(code) ?? snippets.set(code, runInThisContext(`(${code})`) as Callable).get(code)!;
}

function operate(operator: ExprOf<'operator'>['operator'], left: number, right: number): unknown {
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '>':
      return left > right;
    default:
      return left === right;
  }
}

async function* stream(items: unknown[]): AsyncGenerator<unknown> {
  yield* items;
}
