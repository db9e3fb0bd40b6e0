import { fieldsOf, partOf, quoted, valueOf, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { choicesIn } from '../../../engine/authors/search/render/inputs-in-words.ts';
import { describe } from '../../../engine/authors/search/render/values-in-words.ts';
import { printAccess, printEntries, printString } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import { inOrder } from '../../../shared/scenarios.ts';
import type { Check } from '../../dom/engine/print.ts';
import { after, SETTLE } from '../../templates/engine/syntax.ts';
import type { ComposableTrace } from '../scenario.ts';
import {
  appChecks,
  appCircumstances,
  appSetUp,
  fromVue,
  memberChecks,
  pluginsOf,
  printPush,
  routerOf,
  withAppCircumstances,
  type VuePrinter,
} from './app-set-up.ts';

type ComposablePrinter = VuePrinter<ComposableTrace>;

/** Call the composable or get the store, use what it returns, and assert on its state. */
export function composableTest(printer: ComposablePrinter): ScenarioTest {
  const { trace, thrown, usage } = printer.draft;
  const { isMounted = false, usesStorage } = printer.drive.details!;
  const isStore = printer.drive.kind === 'store';
  const result = isStore && !isMounted ? 'store' : 'result';
  const codeOf = (name: string): string =>
    result + (name && printAccess(name)) + (trace.refs.includes(name) ? '.value' : '');
  const updates = trace.steps.slice(1).map((step, at) => ({ ...step, ...updateOf(printer, at, result, codeOf) }));
  const last = updates.at(-1);
  const returned = printer.pathsIn('returned').length > 0 ? partOf(printer.result?.snapshot, 'returned') : undefined;
  const members = partOf(printer.result?.snapshot, 'members');
  const needed: Check[] = [
    ...(returned ? matchersFor(returned, printer.pathsIn('returned')) : []).map((matcher) => ({
      line: `expect(returned)${matcher};`,
      outcome: `returns ${describe(returned!)}`,
    })),
    ...memberChecks(members, printer.pathsIn('members'), codeOf),
    ...appChecks(printer, isStore ? printer.subject : undefined),
    ...storageChecks(printer),
  ];
  const firstMember = members?.kind === 'object' ? members.keys.slice(0, 1).map((key) => [key]) : [];
  const checks =
    needed.length > 0 || printer.checksCalls || thrown ? needed : memberChecks(members, firstMember, codeOf);
  const isUsed = updates.length > 0 || checks.some(({ line }) => line.startsWith(`expect(${result}`));
  // A mock or a callback may be called after an await, with no change of state to show for it.
  const waits = (step: ComposableTrace['steps'][number], isLast: boolean): string[] =>
    step.settles || (isLast && !step.isAsync && (usage.mockTargets.size > 0 || printer.checksCalls)) ? [SETTLE] : [];
  const act = [
    ...printUse(printer, isUsed ? result : undefined),
    ...waits(trace.steps[0]!, !last),
    ...updates.flatMap((step) => {
      if (step === last && thrown) return [];
      const line = `${step === last && returned ? 'const returned = ' : ''}${step.isAsync ? 'await ' : ''}${step.code};`;
      return [line, ...waits(step, step === last)];
    }),
    ...(printer.scenario.unmounts && !thrown ? ['app.unmount();'] : []),
  ];
  const failure =
    last && thrown && (last.isAsync ? `await expect(${last.code}).rejects` : `expect(() => ${last.code})`);
  const outcomes = [...checks.map(({ outcome }) => outcome), ...printer.callOutcomes()];
  return after(appSetUp(printer, isMounted), {
    declarations: isMounted ? [printWithSetup(printer)] : [],
    fixtures: usesStorage ? [{ kind: 'storage' }] : [],
    act,
    assertions: failure ? [`${failure}.toThrow(${printString(thrown.message)});`] : checks.map(({ line }) => line),
    isAsync: false,
    outcomes: thrown ? [`throws ${quoted(thrown.message)}`] : [...outcomes, 'runs'],
    circumstances: withAppCircumstances(printer, [
      printer.failure() ??
        (printer.scenario.unmounts
          ? 'after unmounting'
          : last
            ? `after ${last.words}`
            : printer.draft.isMainPath
              ? ''
              : undefined),
      ...printer.circumstances((field) => field === 'args'),
    ]),
  });
}

function printUse(printer: ComposablePrinter, result: string | undefined): string[] {
  const args = Object.entries(fieldsOf(printer.scenario.args)).map(([name, value]) => [
    name,
    printArgument(printer, name, value),
  ]);
  const use = `${printer.subject}(${inOrder<string>(printer.drive.parameters, Object.fromEntries(args)).join(', ')})`;
  const isAsync = printer.draft.trace.steps[0]!.isAsync;
  if (!printer.drive.details!.isMounted)
    return [`${result ? `const ${result} = ` : ''}${isAsync ? 'await ' : ''}${use};`];
  const plugins = pluginsOf(printer);
  const names = [
    ...(isAsync ? ['result: pending'] : result ? [result] : []),
    ...(printer.scenario.unmounts ? ['app'] : []),
  ];
  return [
    `${names.length > 0 ? `const { ${names.join(', ')} } = ` : ''}withSetup(() => ${use}${plugins.length > 0 ? `, [${plugins.join(', ')}]` : ''});`,
    ...(isAsync ? [`${result ? `const ${result} = ` : ''}await pending;`] : []),
  ];
}

/** Runs a composable in the set-up of a component, which is unmounted after the test. */
function printWithSetup(printer: ComposablePrinter): string {
  const typed = (code: string): string => (printer.isTyped ? code : '');
  const onTestFinished = printer.nameOf({ from: 'vitest', name: 'onTestFinished', local: 'onTestFinished' });
  return `function withSetup${typed('<T>')}(composable${typed(': () => T')}, plugins${typed(": import('vue').Plugin[]")} = []) {
    let result${typed('!: T')};
    const app = ${fromVue(printer, 'createApp')}({ setup() { result = composable(); return () => null; } });
    for (const plugin of plugins) app.use(plugin);
    app.mount(document.createElement('div'));
    ${onTestFinished}(() => app.unmount());
    return { result, app };
  }`;
}

function printArgument(printer: ComposablePrinter, path: string, value: Expr): string {
  const { refs = {} } = printer.drive.details!;
  const code = (): string => printer.print(value);
  if (refs[path] === 'ref') return `${fromVue(printer, 'ref')}(${code()})`;
  if (refs[path]) return `${fromVue(printer, 'computed')}(() => (${code()}))`;
  if (value.kind !== 'object' || !Object.keys(refs).some((each) => each.startsWith(`${path}.`))) return code();
  return printEntries(
    Object.entries(fieldsOf(value)).map(([name, inner]) => [name, printArgument(printer, `${path}.${name}`, inner)]),
  );
}

function updateOf(
  printer: ComposablePrinter,
  at: number,
  result: string,
  codeOf: (name: string) => string,
): { code: string; words: string } {
  const { call, args, write, ms } = fieldsOf(printer.scenario.updates!.items[at]);
  const { url } = printer.draft.trace.steps[at + 1]!;
  if (url) return { code: `${routerOf(printer)}.push(${printString(url)})`, words: `going to ${quoted(url)}` };
  if (ms) return { code: `vi.advanceTimersByTime(${printer.print(ms)})`, words: `${printer.print(ms)} ms` };
  const [name, value] = Object.entries(fieldsOf(write))[0] ?? [];
  if (value) return { code: `${codeOf(name!)} = ${printer.print(value)}`, words: `setting ${name || 'it'}` };
  const member = call?.kind === 'literal' && typeof call.value === 'string' ? call.value : undefined;
  const list = (args?.items ?? []).map((arg) => printer.print(arg)).join(', ');
  return {
    code: `${result}${member ? printAccess(member) : ''}(${list})`,
    words: `calling ${member ?? 'what it returns'}${choicesIn(args)}`,
  };
}

function storageChecks(printer: ComposablePrinter): Check[] {
  const storage = partOf(printer.result?.snapshot, 'storage');
  return [...new Set(printer.pathsIn('storage').flat())].map(String).map((key) => {
    const value = partOf(storage, key);
    return {
      line: `expect(localStorage.getItem(${printString(key)}))${value ? matchersFor(value)[0] : '.toBeNull()'};`,
      outcome: `${value ? 'stores' : 'does not store'} ${quoted(key)}`,
    };
  });
}

/** Go to an address, and assert on where the router ends up. */
export function routerTest(printer: VuePrinter): ScenarioTest {
  const snapshot = printer.result?.snapshot;
  const [name, fullPath] = ['name', 'fullPath'].map((key) => valueOf(partOf(snapshot, key)));
  const { url } = printer.draft.trace;
  const always = fullPath === url && typeof name === 'string' ? 'name' : 'fullPath';
  const paths = [[always], ...(printer.result?.paths ?? [])];
  return after(appSetUp(printer, false).slice(0, -1), {
    fixtures: printer.drive.details!.usesStorage ? [{ kind: 'storage' }] : [],
    act: [printPush(printer, url!)],
    assertions: memberChecks(snapshot, paths, (key) => `${routerOf(printer)}.currentRoute.value.${key}`).map(
      ({ line }) => line,
    ),
    isAsync: true,
    outcomes: [
      fullPath === url
        ? `opens ${typeof name === 'string' ? `the ${name} route` : 'its page'}`
        : `redirects to ${quoted(String(fullPath))}`,
    ],
    circumstances: appCircumstances(printer).reverse(),
  });
}
