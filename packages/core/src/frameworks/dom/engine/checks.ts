import { partOf, quoted, valueOf } from '../../../engine/authors/scenarios/printer.ts';
import { at, matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printPrimitive, printSnapshot, printString } from '../../../shared/print/literals.ts';
import type { Primitive } from '../../../shared/program.ts';
import { isWhole, type Path, type Snapshot } from '../../../shared/snapshot.ts';
import type { Query } from '../scenario.ts';
import { describeQuery, printTarget, type Check } from './print.ts';
import type { DomPrinter } from './syntax.ts';

const MAX_ARGUMENTS_LENGTH = 120;
const PROPERTY_VERBS: Record<string, [string, string]> = {
  disabled: ['disables', 'enables'],
  checked: ['checks', 'unchecks'],
};
const STATE_WORDS: Record<string, [string, string]> = {
  'aria-expanded': ['expands', 'collapses'],
  'aria-checked': ['checks', 'unchecks'],
  'aria-selected': ['selects', 'does not select'],
  'aria-pressed': ['presses', 'releases'],
  'aria-invalid': ['flags', 'accepts'],
};

/** Assertions on the properties, attributes, stored values and calls at which mutants show. */
export function stateChecks(printer: DomPrinter): Check[] {
  const states = partOf(printer.result?.snapshot, 'states');
  // Only a mutant has a last item in that place, and so no test can look at it.
  const isAssertable = (key: string | number): boolean =>
    !String(key).endsWith('".textContent"]') || partOf(states, String(key)) !== undefined;
  const checks = [...new Set(printer.pathsIn('states').flatMap(([key]) => key ?? []))]
    .filter(isAssertable)
    .map((key) => {
      const [query, name] = JSON.parse(String(key)) as [Query, string];
      const snapshot = partOf(states, String(key));
      const isShown =
        states?.kind === 'object' && states.keys.some((each) => each.startsWith(`[${JSON.stringify(query)}`));
      return (
        pageCheck(query, name, snapshot) ?? elementCheck(printer, query, name, valueOf(snapshot) as Primitive, isShown)
      );
    });
  return [...new Map([...checks, ...callChecks(printer)].map((check) => [check.line, check])).values()];
}

function pageCheck({ by, text }: Query, name: string, snapshot: Snapshot | undefined): Check | undefined {
  const value = valueOf(snapshot) as string | undefined;
  switch (by) {
    case 'storage':
      return {
        line: `expect(${text}.getItem(${printString(name)})).${matcherFor(value)};`,
        outcome: `${value === undefined ? 'does not store' : 'stores'} ${quoted(name)}`,
      };
    case 'cookie':
      return {
        line: `expect(document.cookie).${value === undefined ? 'not.' : ''}toContain(${printString(`${name}=${value ?? ''}`)});`,
        outcome: `${value === undefined ? 'does not set' : 'sets'} the ${quoted(name)} cookie`,
      };
    case 'location':
      return {
        line: `expect(window.location${name}).toBe(${printString(value ?? '/')});`,
        outcome: value === undefined ? 'stays on the page' : `goes to ${quoted(value)}`,
      };
    case 'spy':
      return {
        line: `expect(${text}).${snapshot ? `toHaveBeenCalledWith(${listOf(snapshot)})` : 'not.toHaveBeenCalled()'};`,
        outcome: `${snapshot ? 'calls' : 'does not call'} ${text.replace('window.', '')}`,
      };
    default:
      return undefined;
  }
}

function elementCheck(printer: DomPrinter, query: Query, name: string, value: Primitive, isShown: boolean): Check {
  const [target, what] = [printTarget(printer, query), describeQuery(query)];
  // An element that is found by its class has one, so only a mutant shows this element.
  if (query.by === 'class' && !isShown)
    return {
      line: `expect(${target.replace(/!$/, '')}).${query.index === undefined ? 'toBeNull' : 'toBeUndefined'}();`,
      outcome: `does not show ${what}`,
    };
  if (name.startsWith('class ')) {
    const token = name.slice('class '.length);
    if (query.by === 'class' && query.text === token)
      return { line: `expect(${target.replace(/!$/, '')}).toBeInstanceOf(Element);`, outcome: `shows ${what}` };
    return {
      line: `expect(${target}.classList.contains(${printString(token)})).toBe(${value === true});`,
      outcome: `${value ? 'marks' : 'does not mark'} ${what} as ${token}`,
    };
  }
  if (name === '.textContent')
    return {
      line: `expect(${target}.textContent).${matcherFor(value)};`,
      outcome: `lists ${quoted(String(value))} last`,
    };
  if (!name.startsWith('.'))
    return {
      line: `expect(${target}.getAttribute(${printString(name)})).${matcherFor(value)};`,
      outcome: describeAttribute(what, name, value),
    };
  const property = name.slice(1);
  const shown = value ?? (property === 'disabled' ? false : '');
  const verb = PROPERTY_VERBS[property]?.[shown ? 0 : 1];
  const words = shown === '' ? `leaves ${what} empty` : `shows ${quoted(String(shown))} in ${what}`;
  return property === 'title'
    ? {
        line: `expect(document.title).toBe(${printPrimitive(shown)});`,
        outcome: `titles the page ${quoted(String(shown))}`,
      }
    : {
        line: `expect(${target}).toHaveProperty('${property}', ${printPrimitive(shown)});`,
        outcome: verb ? `${verb} ${what}` : words,
      };
}

function describeAttribute(what: string, name: string, value: Primitive): string {
  const verb = STATE_WORDS[name]?.[value === 'true' ? 0 : 1];
  if (verb) return `${verb} ${what}`;
  if (value === undefined) return `gives ${what} no ${name}`;
  return name === 'href'
    ? `points ${what} to ${quoted(String(value))}`
    : `gives ${what} ${name} ${quoted(String(value))}`;
}

/** What mocked hooks and children were last given. */
function callChecks(printer: DomPrinter): Check[] {
  const paths = printer.pathsIn('calls');
  return [...new Set(paths.flatMap(([name]) => name ?? []))].flatMap((mock): Check[] => {
    const args = at(printer.result?.snapshot, ['calls', mock]);
    const { script } = printer.mockTargets.find(({ name }) => name === mock)!;
    const [isHook, name] = [/^(hook|selector)$/.test(script!.kind), script!.name];
    const verb = isHook ? 'call' : 'render';
    if (args?.kind !== 'array')
      return [{ line: `expect(${mock}).not.toHaveBeenCalled();`, outcome: `does not ${verb} ${name}` }];
    const within: Path[] = paths.filter(([first]) => first === mock).map((each) => each.slice(1));
    const positions = [...new Set(within.flatMap(([position]) => (typeof position === 'number' ? [position] : [])))];
    if (positions.length === 0) return [{ line: `expect(${mock}).toHaveBeenCalled();`, outcome: `${verb}s ${name}` }];
    const given = within.findLast((each) => typeof each.at(-1) === 'string')?.at(-1);
    const outcome = `passes ${given ?? 'its input'} to ${name}`;
    if (isHook && isWhole(args) && listOf(args).length <= MAX_ARGUMENTS_LENGTH)
      return [{ line: `expect(${mock}).toHaveBeenLastCalledWith(${listOf(args)});`, outcome }];
    return positions.flatMap((position) =>
      matchersFor(
        args.items[position]!,
        within.filter(([first]) => first === position).map((each) => each.slice(1)),
      ).map((matcher) => ({ line: `expect(${mock}.mock.lastCall?.[${position}])${matcher};`, outcome })),
    );
  });
}

function matcherFor(value: Primitive): string {
  return value === undefined ? 'toBeNull()' : `toBe(${printPrimitive(value)})`;
}

function listOf(args: Snapshot): string {
  return args.kind === 'array' ? args.items.map((item) => printSnapshot(item)).join(', ') : '';
}
