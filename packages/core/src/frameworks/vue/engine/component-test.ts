import { fieldsOf, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { printEntries, printString } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import { componentTest } from '../../dom/engine/component-test.ts';
import { fromLibrary, printFireEvent, withSyntax, type LibrarySyntax } from '../../dom/engine/syntax.ts';
import { after, WAITING } from '../../templates/engine/syntax.ts';
import { TESTING_LIBRARY } from '../scenario.ts';
import {
  appChecks,
  appSetUp,
  fromVue,
  partsOf,
  pluginsOf,
  routerOf,
  withAppCircumstances,
  type VuePrinter,
} from './app-set-up.ts';

type Entries = [string, string][];

/** Render within the application, act as a user, and assert on the screen, the events, the route and the stores. */
export function vueComponentTest(printer: VuePrinter): ScenarioTest {
  const { isAsync } = printer.drive.details!;
  const { props, slots, stores } = printer.scenario;
  const given = (name: string, value: Expr | undefined): Entries =>
    Object.keys(fieldsOf(value)).length > 0 && !isAsync ? [[name, printer.print(value!)]] : [];
  const options = printOptions(printer, [...given('props', props), ...given('slots', slots)]);
  // The project's helper makes the Pinia that stores and guards then use.
  const isMadeFirst =
    partsOf(printer, /^options$/).length > 0 && Object.values(fieldsOf(stores)).some((patch) => patch.items.length > 0);
  const syntax: LibrarySyntax = {
    library: TESTING_LIBRARY,
    ...WAITING,
    render: (dom) =>
      `${fromLibrary(dom, 'render')}(${[printRoot(printer), isMadeFirst ? 'options' : options].filter(Boolean).join(', ')})`,
    rerender: (_, next) => `await rerender(${printer.print(next!)})`,
    fireEvent: (dom, event, target) =>
      event.type === 'change'
        ? `await ${fromLibrary(dom, 'fireEvent')}.update(${target}, ${printString(event.value!)})`
        : `await ${printFireEvent(dom, event, target)}`,
  };
  const test = componentTest(withSyntax(printer, syntax), appChecks(printer));
  return {
    ...after(appSetUp(printer, true, isMadeFirst ? [`const options = ${options};`] : []), test),
    circumstances: withAppCircumstances(printer, test.circumstances),
  };
}

function printRoot(printer: VuePrinter): string {
  if (!printer.drive.details!.isAsync) return printer.subject;
  const { props } = printer.scenario;
  const h = fromVue(printer, 'h');
  const inner = `${h}(${printer.subject}${Object.keys(fieldsOf(props)).length > 0 ? `, ${printer.print(props!)}` : ''})`;
  // Testing Library moves the root's nodes, after which only an element around it shows what comes later.
  return `() => ${h}('div', ${h}(${fromVue(printer, 'Suspense')}, null, () => ${inner}))`;
}

function printOptions(printer: VuePrinter, own: Entries): string {
  const [helper] = partsOf(printer, /^options$/);
  const router = routerOf(printer);
  if (helper) {
    const entries: Entries = router ? [...own, ['router', router]] : own;
    return `${helper.code}(${entries.length > 0 ? printEntries(entries) : '{}'})`;
  }
  const plugins = pluginsOf(printer);
  const components = partsOf(printer, /^component$/).map(({ name, code }): Entries[number] => [name, code]);
  const global: Entries = [];
  if (plugins.length > 0) global.push(['plugins', `[${plugins.join(', ')}]`]);
  if (components.length > 0) global.push(['components', printEntries(components)]);
  const entries: Entries = global.length > 0 ? [...own, ['global', printEntries(global)]] : own;
  return entries.length > 0 ? printEntries(entries) : '';
}
