import type { ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import type { Fixture } from '../../../shared/print/fixtures.ts';
import { printString } from '../../../shared/print/literals.ts';
import type { DomPrinter } from './syntax.ts';

/** Gives a test the browser that its run had, and leaves none of it to the next test. */
export function browserSetUp(printer: DomPrinter): Required<Pick<ScenarioTest, 'fixtures' | 'arrange' | 'cleanUps'>> {
  const { globals, methods, cookies, rootAttributes, stored, changesUrl, usesSession } = printer.draft.trace.browser;
  return {
    fixtures: [
      ...(printer.drive.details!.usesStorage ? [{ kind: 'storage' as const }] : []),
      ...Object.entries(globals).map(([name, value]): Fixture => ({ kind: 'global', name, value })),
    ],
    arrange: [
      ...methods.map((name) => `Element.prototype.${name} = vi.fn();`),
      ...Object.entries(stored).map(
        ([key, value]) => `localStorage.setItem(${printString(key)}, ${printString(value)});`,
      ),
      ...scriptedReplies(printer),
    ],
    cleanUps: [
      ...methods.map((name) => `Reflect.deleteProperty(Element.prototype, '${name}');`),
      ...cookies.map((name) => `document.cookie = ${printString(`${name}=; max-age=0; path=/`)};`),
      ...rootAttributes.map((name) => `document.documentElement.removeAttribute(${printString(name)});`),
      ...(changesUrl ? ["window.history.replaceState(null, '', '/');"] : []),
      ...(usesSession ? ['sessionStorage.clear();'] : []),
    ],
  };
}

function scriptedReplies(printer: DomPrinter): string[] {
  const typed = (text: string): string => (printer.isTyped ? text : '');
  return printer.mockTargets.flatMap(({ name, script }) => {
    if (!script || !printer.drive.details!.mocks?.includes(name)) return [];
    if (script.kind === 'container')
      return [`${name}.mockImplementation((props${typed(': { children: unknown }')}) => props.children);`];
    const reply = printer.scenario[script.key];
    if (!reply) return [];
    // A mock takes any value, so none needs a cast.
    const code = printer.print(reply.kind === 'partial' ? reply.items[0]! : reply);
    if (script.kind === 'hook') return [`${name}.mockReturnValue(${code});`];
    return [
      `const ${script.key} = ${code};`,
      `${name}.mockImplementation((select${typed(': (state: unknown) => unknown')}) => select(${script.key}));`,
    ];
  });
}
