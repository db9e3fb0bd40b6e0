import { createRequire } from 'node:module';
import { vi } from '../../../host/worker/vitest.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Drive, FileFacts } from '../../../shared/facts.ts';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue } from '../../../worker/seams/framework.ts';
import { usesUtilityCss } from '../class-names.ts';
import {
  argumentsKeyOf,
  PAGE_EVENTS,
  type Action,
  type ComponentScenario,
  type DomDetails,
  type DomScenario,
  type DomTrace,
  type HandlerCall,
  type HookScenario,
} from '../scenario.ts';
import { Browser } from './browser.ts';
import type { Mounted, MountedHook, Renderer } from './renderer.ts';
import { Screen, type Accessibility } from './screen.ts';
import { isPlain, ScriptedMocks, UNTOLD } from './scripted-mocks.ts';
import { choicesOn, choicesOnPage, offerNew, picked, type Choice, type ElementEvent } from './user-events.ts';

type Callable = (...args: unknown[]) => unknown;
type Perform = (action: Action, work: () => unknown) => Promise<void>;
type Step = Parameters<Perform>;

const MAX_WAIT_MS = 600_000;
/** A query library may pass a result on through a few timers of no delay. */
const MAX_TIMER_ROUNDS = 3;
const MAX_WATCH_DEPTH = 3;
const HANDLER_WEIGHT = 4;
/** An action on this many elements takes about as long as a small call. */
const ELEMENTS_PER_EFFORT = 12;
const ABOUT_SET_UP = /provider|context|within|inside|wrapped/i;
/** What a framework throws in order to redirect or to show its "not found" page. */
const CONTROL_FLOW = /^NEXT_/;
const MIN_OWN_MESSAGE = 6;
/** The search takes this class for a crash, unless it was made through the global. */
const EngineError = TypeError;

/** Runs scenarios in the document, whichever framework mounts their subject. */
export class Page {
  /** What the latest run did. */
  trace!: DomTrace;
  /** What the latest run cost, beyond a plain call. */
  effort = 0;
  readonly #renderer: Renderer;
  readonly #screen: Screen;
  readonly #facts: FileFacts;
  /** Counts runs of the hook and calls of handlers. */
  #activity = 0;
  #isOver = false;
  readonly #scouted = new Map<DomDetails, WeakSet<object>>();

  constructor(renderer: Renderer, facts: FileFacts) {
    const dom = createRequire(renderer.libraryPath).resolve('@testing-library/dom');
    this.#renderer = renderer;
    this.#facts = facts;
    this.#screen = new Screen(createRequire(dom)('dom-accessibility-api') as Accessibility, {
      readsClasses: !usesUtilityCss(facts.path),
    });
  }

  /** The latest run let no time pass, and a test can wait for all that its timers did. */
  get needsNoClock(): boolean {
    return this.trace.actions.every(
      ({ kind, timerRounds, changes }) => kind !== 'wait' && (!timerRounds || changes!.added.length > 0),
    );
  }

  runComponent(
    scenario: ComponentScenario,
    { drive: { details }, scout }: DrivenValue,
    mount: (props: NamedValues) => Mounted | Promise<Mounted>,
  ): Promise<object> {
    const { hasHandler } = this.#renderer;
    const view = { keys: () => this.#screen.keys(), read: () => this.#screen.view(this.trace.shownBefore) };
    return this.#observe(scenario, details as DomDetails, view, async (perform, mocks) => {
      let mounting!: Mounted | Promise<Mounted>;
      await perform({ kind: 'render' }, () => (mounting = mount(this.#watched(scenario.props ?? {}))));
      const mounted = await mounting;
      const handlerChoice = ([call, handler]: [HandlerCall, Callable]): Choice<Step> => ({
        key: JSON.stringify(call),
        weight: HANDLER_WEIGHT,
        steps: [
          [
            call,
            () =>
              this.#renderer.act(
                () => void handler(...Object.values(Reflect.get(scenario, argumentsKeyOf(call)) ?? {})),
              ),
          ],
        ],
      });
      const choicesFor = (text: string | undefined): Choice<Step>[] => {
        const onScreen = choicesOn(this.#screen.elements(), text, this.#facts.vocabulary.strings, hasHandler);
        return [...this.#eventsAmong(onScreen, details as DomDetails), ...mocks.handlers().map(handlerChoice)];
      };
      for (const { pick, text, ms } of scenario.interactions ?? []) {
        if (ms !== undefined) await this.#wait(ms, perform);
        else for (const step of picked(pick, choicesFor(text))) await perform(...step);
      }
      const { nextProps } = scenario;
      if (scout && !nextProps && !scenario.unmounts && !scenario.isEarly && this.#isNewScreen(details as DomDetails))
        offerNew(scout, this.#screen.size, choicesFor);
      if (nextProps) await perform({ kind: 'rerender' }, () => mounted.rerender(this.#watched(nextProps)));
      if (scenario.unmounts) await perform({ kind: 'unmount' }, () => mounted.unmount());
    });
  }

  /** `mount` runs the function that it is given inside a component. */
  runHook(
    scenario: HookScenario,
    { hook, parameters, details }: { hook: Callable } & Pick<Drive, 'parameters' | 'details'>,
    mount: (use: (args: unknown[]) => unknown, args: unknown[]) => MountedHook | Promise<MountedHook>,
  ): Promise<object> {
    const argsFor = (args: NamedValues): unknown[] => inOrder(parameters, this.#watched(args));
    let current: unknown;
    const view = { keys: () => keysOf(current), read: () => ({ current }) };
    return this.#observe(scenario, details as DomDetails, view, async (perform) => {
      const counted = (args: unknown[]): unknown => (this.#activity++, (current = hook(...args)));
      let mounting!: MountedHook | Promise<MountedHook>;
      await perform({ kind: 'render' }, () => (mounting = mount(counted, argsFor(scenario.args))));
      const mounted = await mounting;
      current = mounted.result.current;
      for (const [at, { member, args, nextArgs, ms, pick }] of (scenario.updates ?? []).entries()) {
        if (ms !== undefined) await this.#wait(ms, perform);
        else if (pick !== undefined)
          for (const step of picked(pick, this.#eventsAmong([], details as DomDetails))) await perform(...step);
        else if (nextArgs) await perform({ kind: 'rerender', at }, () => mounted.rerender(argsFor(nextArgs)));
        else
          await perform({ kind: 'call', at, member: member ?? null }, () => {
            const callee = (member === null ? current : (current as NamedValues)[member!]) as Callable;
            return this.#renderer.act(() => void callee(...Object.values(args!)));
          });
      }
      if (scenario.unmounts) await perform({ kind: 'unmount' }, () => mounted.unmount());
    });
  }

  /** Each subject has `details` of its own. */
  #isNewScreen(details: DomDetails): boolean {
    const seen = this.#scouted.get(details) ?? this.#scouted.set(details, new WeakSet()).get(details)!;
    const { layout } = this.#screen;
    return !seen.has(layout) && Boolean(seen.add(layout));
  }

  /** Those on the screen, and those on the page as a whole. */
  #eventsAmong(onScreen: Choice<ElementEvent>[], { listensTo }: DomDetails): Choice<Step>[] {
    return [...onScreen, ...choicesOnPage(listensTo, this.#facts.vocabulary)].map(({ key, weight, steps }) => ({
      key,
      weight,
      steps: steps.map(([element, event]): Step => [event, () => this.#renderer.fireEvent(element, event)]),
    }));
  }

  /** Promises get to settle after each action, except that with `isEarly` the result is read before the last action's do. */
  async #observe(
    scenario: DomScenario,
    details: DomDetails,
    view: { keys(): Set<string>; read(): NamedValues },
    actions: (perform: Perform, mocks: ScriptedMocks) => Promise<void>,
  ): Promise<object> {
    const around = new Browser(scenario, details);
    const mocks = new ScriptedMocks(this.#facts.mockTargets, this.#watched({ ...scenario }), () => this.#activity++);
    const read = (): object => {
      const { states, ...rest } = view.read();
      return { ...rest, states: { ...around.states(), ...(states as object) }, calls: mocks.calls() };
    };
    this.trace = { actions: [], shownBefore: new Set(), browser: around.use };
    this.#isOver = false;
    this.effort = 0;
    this.#screen.forget();
    let early: object | undefined;
    const perform: Perform = async (action, work) => {
      this.trace.actions.push(action);
      this.trace.shownBefore = view.keys();
      if (action.kind === 'event' && action.query.by === 'window') around.keep(PAGE_EVENTS[action.type]!.measure);
      const done = work();
      if (this.#renderer.isAsync || done instanceof Promise) await done;
      this.#screen.forget();
      if (scenario.isEarly) early = read();
      await this.#settle(action, view.keys);
      this.effort += 1 + this.#screen.size / ELEMENTS_PER_EFFORT;
    };
    try {
      await actions(perform, mocks);
      const last = this.trace.actions.at(-1)!;
      if (!early || !last.settles) return read();
      this.trace.actions.push({ kind: 'settle', changes: last.changes, timerRounds: last.timerRounds });
      Object.assign(last, { settles: false, timerRounds: 0 });
      return early;
    } catch (error) {
      throw this.#isMeant(error) ? error : new EngineError(messageOf(error));
    } finally {
      this.#isOver = true;
      try {
        this.#renderer.cleanup();
      } finally {
        mocks.restore();
        around.restore();
      }
    }
  }

  /** Notes on the action what went on to change after it. */
  async #settle(action: Action, keys: () => Set<string>): Promise<void> {
    const [start, shown] = [this.#fingerprint(), keys()];
    await this.#renderer.settle();
    this.#screen.forget();
    let last = this.#fingerprint();
    for (let round = 1; round <= MAX_TIMER_ROUNDS && vi.getTimerCount() > 0; round++) {
      const pending = vi.getTimerCount();
      await this.#renderer.settle(() => void vi.advanceTimersByTime(0));
      this.#screen.forget();
      const before = last;
      last = this.#fingerprint();
      if (last !== before) action.timerRounds = round;
      else if (vi.getTimerCount() === pending) break;
    }
    action.settles = last !== start || (action.kind === 'event' && action.submits);
    if (!action.settles) return;
    const now = keys();
    action.changes = {
      added: [...now].filter((key) => !shown.has(key)),
      removed: [...shown].filter((key) => !now.has(key)),
    };
  }

  /** Any other error is a library's or the code's complaint about how it was mounted. */
  #isMeant(error: unknown): boolean {
    const message = messageOf(error);
    const isOwn = this.#facts.vocabulary.strings.some(
      (text) => text.length >= MIN_OWN_MESSAGE && message.startsWith(text),
    );
    return CONTROL_FLOW.test(message) || (isOwn && !ABOUT_SET_UP.test(message));
  }

  #wait(ms: number, perform: Perform): Promise<void> {
    if (!(ms >= 0 && ms <= MAX_WAIT_MS)) throw new RangeError('Not a time to wait.');
    // Starting a timer tells the search that this test needs the fake clock.
    clearTimeout(setTimeout(() => {}));
    return perform({ kind: 'wait', ms }, () => this.#renderer.act(() => void vi.advanceTimersByTime(ms)));
  }

  #fingerprint(): string {
    return `${this.#activity} ${this.#renderer.fingerprint?.()} ${this.#screen.html}`;
  }

  /** A test has made its assertions by the time that it unmounts, so calls after that are not recorded. */
  #watched<T>(value: T, depth = 0): T {
    const told = (arg: unknown): unknown => (typeof arg === 'object' && arg && 'preventDefault' in arg ? UNTOLD : arg);
    if (typeof value === 'function')
      return ((...args: unknown[]) => {
        this.#activity++;
        return this.#isOver ? undefined : (value as Callable)(...args.map(told));
      }) as T;
    if (depth >= MAX_WATCH_DEPTH || !holdsFunction(value, depth)) return value;
    const watch = (inner: unknown): unknown => this.#watched(inner, depth + 1);
    return (
      Array.isArray(value)
        ? value.map(watch)
        : Object.fromEntries(Object.entries(value as object).map(([key, inner]) => [key, watch(inner)]))
    ) as T;
  }
}

/** Plain data keeps its identity, which the code may compare. */
function holdsFunction(value: unknown, depth: number): boolean {
  if (typeof value === 'function') return true;
  return (
    depth < MAX_WATCH_DEPTH &&
    (Array.isArray(value) || isPlain(value)) &&
    Object.values(value).some((inner) => holdsFunction(inner, depth + 1))
  );
}

/** A hook's flags and statuses, as keys that a test can wait for. Those that mark an end come first. */
function keysOf(current: unknown): Set<string> {
  const flags = Object.entries(isPlain(current) ? current : {}).filter(
    ([name, value]) => typeof value === 'boolean' || (name === 'status' && typeof value === 'string'),
  );
  const isEnd = ([name, value]: [string, unknown]): number => Number(/success|error/i.test(name) && value === true);
  return new Set(flags.sort((a, b) => isEnd(b) - isEnd(a)).map((flag) => JSON.stringify(flag)));
}
