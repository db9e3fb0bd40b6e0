import { quoted, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { printAccess, printPrimitive, printString } from '../../../shared/print/literals.ts';
import type { Primitive } from '../../../shared/program.ts';
import {
  argumentsKeyOf,
  PAGE_EVENTS,
  type Action,
  type HandlerCall,
  type Query,
  type ScreenChanges,
  type UserEvent,
} from '../scenario.ts';
import { browserSetUp } from './browser-set-up.ts';
import { usesDomMatchers, withDomMatchers } from './dom-matchers.ts';
import { fromLibrary, type DomPrinter } from './syntax.ts';

const GERUNDS: Record<string, string> = {
  click: 'clicking',
  doubleClick: 'double-clicking',
  submit: 'submitting',
  blur: 'leaving',
  focus: 'focusing',
  mouseEnter: 'hovering over',
  mouseLeave: 'moving off',
  mouseDown: 'pressing',
  transitionEnd: 'the transition of',
};

/** An assertion, and how a test's name would put it. */
export interface Check {
  line: string;
  outcome: string;
  /** The last action brought it about. */
  isNew?: boolean;
  /** The same assertion, waiting until it holds. `key` is what it looks for on the screen. */
  awaiting?: { key: string; line: string };
}

/** Repeats a run's actions, then checks. `codeOf` gives each action's expression, and `names` what to take from the render. */
export function stepsFor(
  printer: DomPrinter,
  names: string[],
  codeOf: (action: Action) => string,
  checks: Check[],
): Omit<ScenarioTest, 'outcomes' | 'circumstances'> {
  const { thrown, trace } = printer.draft;
  const { syntax } = printer;
  const actions = trace.actions.filter(({ kind }) => kind !== 'settle');
  const isEarly = actions.length < trace.actions.length;
  const waitsForResult = trace.actions.some(
    (action) =>
      isMember(visibleChangesOf(printer, action).added[0]) && !(action.kind === 'call' && !action.timerRounds),
  );
  const taken = [
    ...names,
    ...(waitsForResult && !names.includes('result') ? ['result'] : []),
    ...(['rerender', 'unmount'] as const).filter((name) => actions.some(({ kind }) => kind === name)),
  ];
  const last = trace.actions.at(-1)!;
  const changed = last.settles && !thrown ? Object.values(visibleChangesOf(printer, last)).flat() : [];
  const awaited = checks.find(({ awaiting }) => changed.includes(awaiting?.key));
  const statements = actions.map((action, index) => {
    const isLast = index === trace.actions.length - 1;
    const code =
      action.kind === 'wait'
        ? `vi.advanceTimersByTime(${action.ms})`
        : action.kind === 'unmount'
          ? 'unmount()'
          : action.kind === 'handler'
            ? `${action.mock}.mock.lastCall?.${action.path.map((key) => printAccess(key)).join('')}(${argumentsOf(printer, action)})`
            : action.kind === 'event'
              ? syntax.fireEvent(printer, action, printTarget(printer, action.query))
              : codeOf(action);
    const needsAct = action.kind === 'wait' || action.kind === 'call' || action.kind === 'handler';
    const direct = needsAct ? syntax.act(printer, code) : code;
    const isAwaited = /(^|[({])await /.test(direct.replace(/'(\\.|[^'])*'/g, ''));
    if (thrown && isLast) {
      const matcher = `toThrow(${printString(thrown.message)});`;
      return isAwaited
        ? { line: `await expect(async () => ${direct}).rejects.${matcher}`, waits: true }
        : { line: `expect(() => ${direct}).${matcher}` };
    }
    const binding = action.kind === 'render' && taken.length > 0 ? `const { ${taken.join(', ')} } = ` : '';
    const waits = action.settles;
    if (!waits) return { line: `${binding}${direct};`, waits: isAwaited };
    if (needsAct && !action.timerRounds) return { line: syntax.settle(printer, code), waits };
    return { line: `${binding}${direct};${isLast && awaited ? '' : `\n${printWait(printer, action)}`}`, waits };
  });
  const lines = checks.filter((check) => check !== awaited).map(({ line }) => line);
  // A query that finds one element in order to look at it has shown that there is one.
  const isImplied = (line: string): boolean => {
    const [, query] = /^expect\(\w+\.get(By.*)\)\.not\.toBeNull\(\);$/.exec(line) ?? [];
    return query !== undefined && lines.some((other) => other !== line && other.includes(`.get${query}`));
  };
  const others = lines.filter((line) => !isImplied(line));
  const worded = (line: string): string => (usesDomMatchers(printer) ? withDomMatchers(line) : line);
  return {
    ...browserSetUp(printer),
    act: statements.map(({ line }) => line),
    // After asserting early, the test lets pending work finish before it ends.
    assertions: [
      ...(awaited ? [awaited.awaiting!.line] : []),
      ...others,
      ...(isEarly ? [printWait(printer, last)] : []),
    ].map(worded),
    isAsync: isEarly || statements.some(({ waits }) => waits),
  };
}

function argumentsOf(printer: DomPrinter, call: HandlerCall): string {
  return (printer.scenario[argumentsKeyOf(call)]?.items ?? []).map((each) => printer.print(each)).join(', ');
}

/** Testing Library waits by timers, so a test with a fake clock cannot wait for the screen. */
function visibleChangesOf({ draft: { usage } }: DomPrinter, { changes }: Action): ScreenChanges {
  return changes && !usage.clock && !usage.timers ? changes : { added: [], removed: [] };
}

/** The key of a member of a hook's result, as opposed to that of a query. */
function isMember(key: string | undefined): key is string {
  return key?.startsWith('[') ?? false;
}

/** Waits for what an action goes on to change on the screen, or else for its promises. */
function printWait(printer: DomPrinter, action: Action): string {
  const { added, removed } = visibleChangesOf(printer, action);
  if (isMember(added[0])) {
    const [name, value] = JSON.parse(added[0]) as [string, Primitive];
    return printWaitFor(printer, `expect(result.current${printAccess(name)}).toBe(${printPrimitive(value)});`);
  }
  if (added[0]) return `await ${printQuery(printer, 'findAll', JSON.parse(added[0]) as Query)};`;
  if (removed[0] && !isMember(removed[0]))
    return printWaitFor(
      printer,
      `expect(${printQuery(printer, 'queryAll', JSON.parse(removed[0]) as Query)}).toHaveLength(0);`,
    );
  const rounds = Array.from({ length: action.timerRounds ?? 0 }, () => 'vi.advanceTimersByTime(0)');
  return [undefined, ...rounds].map((code) => printer.syntax.settle(printer, code)).join('\n');
}

export function printWaitFor(printer: DomPrinter, assertion: string): string {
  return `await ${fromLibrary(printer, 'waitFor')}(() => { ${assertion} });`;
}

export function printQuery(printer: DomPrinter, verb: string, { by, text, name }: Query): string {
  const options = name === undefined ? '' : `, { name: ${printString(name)} }`;
  return `${fromLibrary(printer, 'screen')}.${verb}By${by}(${printString(text)}${options})`;
}

export function printTarget(printer: DomPrinter, query: Query): string {
  const sure = printer.isTyped ? '!' : '';
  if (query.by === 'root') return `container.firstElementChild${sure}`;
  if (query.by === 'class') {
    const selector = printString(`.${query.text}`);
    return query.index === undefined
      ? `document.querySelector(${selector})${sure}`
      : `document.querySelectorAll(${selector})[${query.index}]${sure}`;
  }
  if (query.by === 'body') return 'document.body';
  if (query.by === 'window') return 'window';
  if (query.by === 'html') return 'document.documentElement';
  return query.index === undefined
    ? printQuery(printer, 'get', query)
    : `${printQuery(printer, 'getAll', query)}[${query.index}]${sure}`;
}

export function describeQuery({ by, text, name }: Query): string {
  if (by === 'Role') return `the ${name === undefined ? '' : `${quoted(name)} `}${text}`;
  if (by === 'class') return `.${text}`;
  return by === 'root' ? 'its root element' : by === 'body' || by === 'html' ? 'the page' : quoted(text);
}

/** What sets a test apart: its last action, and then its inputs. A main path needs no mention of those. */
export function circumstancesFor(
  printer: DomPrinter,
  describeOwn?: (action: Action) => string,
): (string | undefined)[] {
  const action = describeLastAction(printer, describeOwn);
  const inputs = printer.circumstances(
    (field) => !/^(interactions|updates|nextProps|isEarly|unmounts|stores)$| /.test(field),
  );
  return [
    printer.draft.thrown ? undefined : printer.failure(),
    action ?? (printer.draft.isMainPath ? '' : undefined),
    ...inputs,
  ];
}

function describeEvent({ type, query, value = '', endsForm }: UserEvent): string {
  if (endsForm)
    return type === 'click' && query.name
      ? `filling in the form and clicking ${quoted(query.name)}`
      : 'submitting the form';
  if (type.startsWith('key'))
    return `pressing ${value === ' ' ? 'Space' : value}${query.name ? ` on ${quoted(query.name)}` : ''}`;
  if (query.by === 'body' || query.by === 'window') return `${PAGE_EVENTS[type]!.words} ${value}`.trim();
  const what = query.name === undefined ? describeQuery(query) : quoted(query.name);
  if (type === 'change' && value === '') return `clearing ${what}`;
  return type === 'change' ? `entering ${quoted(value)} in ${what}` : `${GERUNDS[type]} ${what}`;
}

/** The last event, and the one before it unless that only filled in the form. */
function describeEvents(last: UserEvent, previous: Action | undefined): string {
  const words = describeEvent(last);
  if (previous?.kind !== 'event' || last.endsForm) return words;
  const earlier = describeEvent(previous);
  return earlier === words ? `${words} twice` : `${earlier} and ${words}`;
}

/** Such as `after 300 ms`, for the actions that components and hooks share. */
function describeLastAction(printer: DomPrinter, describeOwn?: (action: Action) => string): string | undefined {
  const { actions } = printer.draft.trace;
  const isEarly = actions.at(-1)?.kind === 'settle';
  const action = actions.at(isEarly ? -2 : -1);
  if (!action || action.kind === 'render') return isEarly ? 'at first' : undefined;
  const what =
    action.kind === 'wait'
      ? `${action.ms} ms`
      : action.kind === 'unmount'
        ? 'unmounting'
        : action.kind === 'rerender'
          ? 'its input changes'
          : action.kind === 'handler'
            ? `${action.mock.replace(/Mock$/, '')} calls ${action.path.at(-1)}`
            : action.kind === 'event'
              ? describeEvents(action, actions[actions.indexOf(action) - 1])
              : describeOwn?.(action);
  return `${isEarly ? 'right ' : ''}after ${what}`;
}
