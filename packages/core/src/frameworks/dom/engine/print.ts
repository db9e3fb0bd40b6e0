import { partOf, quoted, valueOf, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { printPrimitive, printString } from '../../../shared/print/literals.ts';
import type { Primitive } from '../../../shared/program.ts';
import type { Action, Query, ScreenChanges } from '../scenario.ts';
import { fromLibrary, type DomPrinter } from './syntax.ts';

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
  const { thrown, usage, trace } = printer.draft;
  const { syntax } = printer;
  const actions = trace.actions.filter(({ kind }) => kind !== 'settle');
  const isEarly = actions.length < trace.actions.length;
  const taken = [
    ...names,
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
          : codeOf(action);
    const needsAct = action.kind === 'wait' || action.kind === 'call';
    const direct = needsAct ? syntax.act(printer, code) : code;
    const isAwaited = direct.startsWith('await ');
    if (thrown && isLast) {
      const matcher = `toThrow(${printString(thrown.message)});`;
      return isAwaited
        ? { line: `await expect(${direct.slice('await '.length)}).rejects.${matcher}`, waits: true }
        : { line: `expect(() => ${direct}).${matcher}` };
    }
    const binding = action.kind === 'render' && taken.length > 0 ? `const { ${taken.join(', ')} } = ` : '';
    // A mocked module may be called after an await with nothing to show for it on the screen.
    const waits = action.settles || (isLast && usage.mockTargets.size > 0);
    if (!waits) return { line: `${binding}${direct};`, waits: isAwaited };
    if (needsAct) return { line: syntax.settle(printer, code), waits };
    return { line: `${binding}${code};${isLast && awaited ? '' : `\n${printWait(printer, action)}`}`, waits };
  });
  const others = checks.filter((check) => check !== awaited).map(({ line }) => line);
  return {
    fixtures: printer.drive.details!.usesStorage ? [{ kind: 'storage' }] : [],
    act: statements.map(({ line }) => line),
    // After asserting early, the test lets pending work finish before it ends.
    assertions: [
      ...(awaited ? [awaited.awaiting!.line] : []),
      ...others,
      ...(isEarly ? [printWait(printer, last)] : []),
    ],
    isAsync: isEarly || statements.some(({ waits }) => waits),
  };
}

/** Testing Library waits by timers, so a test with a fake clock cannot wait for the screen. */
function visibleChangesOf({ draft: { usage } }: DomPrinter, { changes }: Action): ScreenChanges {
  return changes && !usage.clock && !usage.timers ? changes : { added: [], removed: [] };
}

/** Waits for what an action goes on to change on the screen, or else for its promises. */
function printWait(printer: DomPrinter, action: Action): string {
  const { added, removed } = visibleChangesOf(printer, action);
  if (added[0]) return `await ${printQuery(printer, 'findAll', JSON.parse(added[0]) as Query)};`;
  if (removed[0])
    return printWaitFor(
      printer,
      `expect(${printQuery(printer, 'queryAll', JSON.parse(removed[0]) as Query)}).toHaveLength(0);`,
    );
  return printer.syntax.settle(printer);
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
  if (query.by === 'document') return 'document';
  return query.index === undefined
    ? printQuery(printer, 'get', query)
    : `${printQuery(printer, 'getAll', query)}[${query.index}]${sure}`;
}

export function describeQuery({ by, text, name }: Query): string {
  if (by === 'Role') return `the ${name === undefined ? '' : `${quoted(name)} `}${text}`;
  if (by === 'class') return `.${text}`;
  return by === 'root' ? 'its root element' : by === 'body' || by === 'document' ? 'the page' : quoted(text);
}

/** Assertions on the properties, attributes and stored values at which mutants show. */
export function stateChecks(printer: DomPrinter): Check[] {
  const states = partOf(printer.result?.snapshot, 'states');
  const checks = [...new Set(printer.pathsIn('states').flatMap(([key]) => key ?? []))].map((key): Check => {
    const [query, name] = JSON.parse(String(key)) as [Query, string];
    const value = valueOf(partOf(states, String(key))) as Primitive;
    const matcher = value === undefined ? 'toBeNull()' : `toBe(${printPrimitive(value)})`;
    if (query.by === 'storage')
      return {
        line: `expect(localStorage.getItem(${printString(name)})).${matcher};`,
        outcome: `${value === undefined ? 'does not store' : 'stores'} ${quoted(name)}`,
      };
    const [target, what] = [printTarget(printer, query), describeQuery(query)];
    // An element that is found by its class has one, so only a mutant shows this element.
    if (query.by === 'class' && !partOf(states, JSON.stringify([query, 'class'])))
      return {
        line: `expect(${target.replace(/!$/, '')}).${query.index === undefined ? 'toBeNull' : 'toBeUndefined'}();`,
        outcome: `does not show ${what}`,
      };
    if (!name.startsWith('.'))
      return {
        line: `expect(${target}.getAttribute(${printString(name)})).${matcher};`,
        outcome: value === undefined ? `gives ${what} no ${name}` : `gives ${what} ${name} ${quoted(String(value))}`,
      };
    const property = name.slice(1);
    const shown = value ?? (property === 'disabled' ? false : '');
    const verb = { disabled: shown ? 'disables' : 'enables', checked: shown ? 'checks' : 'unchecks' }[property];
    return {
      line: `expect(${target}).toHaveProperty('${property}', ${printPrimitive(shown)});`,
      outcome: verb
        ? `${verb} ${what}`
        : shown === ''
          ? `leaves ${what} empty`
          : `shows ${quoted(String(shown))} in ${what}`,
    };
  });
  return [...new Map(checks.map((check) => [check.line, check])).values()];
}

/** Such as `after 300 ms`, for the actions that components and hooks share. */
export function describeLastAction(printer: DomPrinter, describeOwn: (action: Action) => string): string | undefined {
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
          : describeOwn(action);
  return `${isEarly ? 'right ' : ''}after ${what}`;
}
