import {
  fieldsOf,
  quoted,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import type { Fixture } from '../../../shared/print/fixtures.ts';
import { printEntries, printString } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import { componentTest } from '../../dom/engine/component-test.ts';
import { fromLibrary, printFireEvent, withSyntax, type LibrarySyntax } from '../../dom/engine/syntax.ts';
import { ORIGIN } from '../../sveltekit/scenario.ts';
import { after, asPartial, WAITING } from '../../templates/engine/syntax.ts';
import { animationStubs, FIRST_STATE, TESTING_LIBRARY, type SvelteDetails, type SvelteTrace } from '../scenario.ts';

export type SveltePrinter = ScenarioPrinter<SvelteTrace, SvelteDetails>;

/** `render` takes an object with one of these keys for its options. */
const OPTION = /^(target|anchor|props|events|context|intro)$/;

/** Render with props and SvelteKit's page, act as a user, and assert on the screen. */
export function svelteComponentTest(printer: SveltePrinter): ScenarioTest {
  const { isGuessed, isChecked, states, animates } = printer.drive.details!;
  const printProps = (props: Expr): string =>
    isGuessed ? asPartial(printer.print(props), printer.isTyped, isChecked) : printer.print(props);
  const syntax: LibrarySyntax = {
    library: TESTING_LIBRARY,
    ...WAITING,
    render(dom, props) {
      const names = Object.keys(fieldsOf(props));
      const given = names.some((name) => OPTION.test(name))
        ? [`{ props: ${printProps(props!)} }`]
        : names.length > 0
          ? [printProps(props!)]
          : [];
      return `${fromLibrary(dom, 'render')}(${[printer.subject, ...given].join(', ')})`;
    },
    rerender: (_, props) => `await rerender(${printProps(props!)})`,
    fireEvent(dom, event, target) {
      const isTyping = event.type === 'change' && !/^(combobox|listbox)$/.test(event.query.text);
      return `await ${printFireEvent(dom, isTyping ? { ...event, type: 'input' } : event, target)}`;
    },
  };
  const test = after([], componentTest(withSyntax(printer, syntax)));
  const address = states.some(({ members }) => members.includes('url'))
    ? [`at ${quoted(printer.draft.trace.url.replace(ORIGIN, ''))}`]
    : [];
  return {
    ...test,
    ...(animates && {
      arrange: [
        `Object.assign(Element.prototype, ${animationStubs(printer.isTyped ? ': () => void' : '')});`,
        ...(test.arrange ?? []),
      ],
      cleanUps: [
        ...(test.cleanUps ?? []),
        ...['animate', 'getAnimations'].map((name) => `Reflect.deleteProperty(Element.prototype, '${name}');`),
      ],
    }),
    fixtures: [...(test.fixtures ?? []), ...stateFixtures(printer)],
    circumstances: [...test.circumstances, ...address],
  };
}

function stateFixtures(printer: SveltePrinter): Fixture[] {
  const { states, isChecked } = printer.drive.details!;
  const partial = (code: string): string => asPartial(code, printer.isTyped, isChecked);
  return states.flatMap(({ name, isStore, members: read }, at): Fixture[] => {
    const owner = printer.print(printer.drive.collaborators![FIRST_STATE + at]!);
    const members = Object.entries(fieldsOf(printer.scenario[name]))
      .filter(([key]) => read.includes(key))
      .map(([key, value]): [string, string] => [key, printer.print(value)]);
    if (read.includes('url')) members.push(['url', `new URL(${printString(printer.draft.trace.url)})`]);
    if (!isStore)
      return members.map(([key, code]) => ({
        kind: 'result',
        owner,
        name: key,
        value: /^[\d'"]/.test(code) ? code : partial(code),
        isGetter: true,
      }));
    const readable = printer.nameOf({ from: 'svelte/store', name: 'readable', local: 'readable' });
    return [
      {
        kind: 'method',
        owner,
        name: 'subscribe',
        implementation: `${readable}(${partial(printEntries(members))}).subscribe`,
      },
    ];
  });
}
