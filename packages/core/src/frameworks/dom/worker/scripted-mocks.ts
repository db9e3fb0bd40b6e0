import type { MockTarget } from '../../../shared/facts.ts';
import { STUB_HOOK } from '../../../shared/fixtures.ts';
import type { NamedValues } from '../../../shared/scenarios.ts';
import type { HandlerCall } from '../scenario.ts';

type StubHook = (target: number, args: unknown[]) => unknown;

const MAX_DEPTH = 4;
/** A test can say that a handler got an event or an element, but nothing in those is the code's own work. */
export const UNTOLD = Symbol('untold');

export function isPlain(value: unknown): value is NamedValues {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.getPrototypeOf(value) === Object.prototype &&
    !('$$typeof' in value)
  );
}

/**
 * Answers the mocks of hooks and child components from a scenario, for one run. These are called at each render, so
 * every call gets the same reply and only the last call counts.
 */
export class ScriptedMocks {
  readonly #lastCalls = new Map<string, unknown[]>();
  readonly #outer = Reflect.get(globalThis, STUB_HOOK) as StubHook;

  /** `onOtherCall` is told of calls of the remaining mocks. */
  constructor(targets: MockTarget[], replies: NamedValues, onOtherCall: () => void) {
    const answer: StubHook = (target, args) => {
      const { name, script } = targets[target]!;
      if (!script) return (onOtherCall(), this.#outer(target, args));
      this.#lastCalls.set(name, script.kind === 'component' || script.kind === 'container' ? args.slice(0, 1) : args);
      if (script.kind === 'container') return (args[0] as NamedValues).children;
      const reply = replies[script.key];
      return script.kind === 'selector' ? (args[0] as (state: unknown) => unknown)(reply) : reply;
    };
    Reflect.set(globalThis, STUB_HOOK, answer);
  }

  /** The arguments of each mock's last call. */
  calls(): NamedValues {
    return Object.fromEntries([...this.#lastCalls].map(([name, args]) => [name, dataIn(args, 0)]));
  }

  /** The event handlers that the code has handed to mocks, which the real hook or child would call. */
  handlers(): [HandlerCall, () => unknown][] {
    const within = (value: unknown, path: (string | number)[], mock: string): [HandlerCall, () => unknown][] => {
      if (typeof value === 'function')
        return /^on[A-Z]/.test(String(path.at(-1))) ? [[{ kind: 'handler', mock, path }, value as () => unknown]] : [];
      return isPlain(value) && path.length < MAX_DEPTH
        ? Object.entries(value).flatMap(([key, inner]) => within(inner, [...path, key], mock))
        : [];
    };
    return [...this.#lastCalls].flatMap(([mock, args]) => args.flatMap((arg, at) => within(arg, [at], mock)));
  }

  restore(): void {
    Reflect.set(globalThis, STUB_HOOK, this.#outer);
  }
}

function dataIn(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return UNTOLD;
  if (Array.isArray(value)) return value.map((item) => dataIn(item, depth + 1));
  if (!isPlain(value)) return UNTOLD;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, key === 'className' ? UNTOLD : dataIn(inner, depth + 1)]),
  );
}
