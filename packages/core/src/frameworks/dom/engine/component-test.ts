import { fieldsOf, partOf, quoted, valueOf, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { isVagueName, wordsOf } from '../../../shared/name-meanings.ts';
import { placesOf } from '../../../shared/program.ts';
import type { Action, Query } from '../scenario.ts';
import { stateChecks } from './checks.ts';
import { circumstancesFor, describeQuery, printQuery, printWaitFor, stepsFor, type Check } from './print.ts';
import type { DomPrinter } from './syntax.ts';

/** Render with props, act as a user, and assert by role and text. `extra` are a framework's own checks. */
export function componentTest(printer: DomPrinter, extra: Check[] = []): ScenarioTest {
  const { props, nextProps } = printer.scenario;
  const needed = [
    ...presenceChecks(printer, 'texts'),
    ...presenceChecks(printer, 'roles'),
    ...stateChecks(printer),
    ...extra.map((check) => ({ ...check, isNew: true })),
  ];
  const events = printer.draft.trace.actions.filter((action) => action.kind === 'event');
  if (events.length > 0 && !printer.checksCalls && !needed.some(({ isNew }) => isNew))
    needed.unshift(...firstChangeOf(printer));
  const checks = needed.length > 0 || printer.checksCalls || printer.draft.thrown ? needed : [fallbackCheck(printer)];
  const usesRoot =
    checks.some(({ line }) => line.startsWith('expect(container')) || events.some(({ query }) => query.by === 'root');
  const codeOf = (action: Action): string =>
    action.kind === 'render' ? printer.syntax.render(printer, props) : printer.syntax.rerender(printer, nextProps);
  const outcomesOf = (isNew: boolean): string[] =>
    checks
      .filter((check) => (check.isNew ?? false) === isNew)
      .map(({ outcome }) =>
        outcome.startsWith(`shows ${quoted(events.at(-1)?.value ?? '')} in`) ? 'keeps the value' : outcome,
      );
  const isMinor = (outcome: string): number => Number(/^(does not|gives|still)/.test(outcome));
  const others = [...printer.callOutcomes(), ...outcomesOf(false)].sort((a, b) => isMinor(a) - isMinor(b));
  const handled =
    events.length > 0 && printer.draft.usage.mockTargets.size === 0
      ? printer.callOutcomes().filter((each) => !isMinor(each))
      : [];
  const outcomes = [...handled, ...outcomesOf(true), ...others];
  return {
    ...stepsFor(printer, usesRoot ? ['container'] : [], codeOf, checks),
    outcomes: printer.draft.thrown
      ? [printer.interruption() ?? 'throws']
      : outcomes.length > 0
        ? outcomes
        : ['renders'],
    circumstances: [...circumstancesFor(printer), printer.details(props)],
  };
}

function presenceChecks(
  printer: DomPrinter,
  part: string,
  keys = printer.pathsIn(part).flatMap(([key]) => key ?? []),
): Check[] {
  const counts = partOf(printer.result?.snapshot, part);
  return [...new Set(keys.map(String))].map((key) => {
    const query = JSON.parse(key) as Query;
    const count = (valueOf(partOf(counts, key)) as number | undefined) ?? 0;
    const what = shownInWords(printer, query);
    const wasThere = printer.draft.trace.shownBefore.has(key);
    const absence = (): string => `expect(${printQuery(printer, 'query', query)}).toBeNull();`;
    const presence = (verb: 'get' | 'find'): string => {
      const found = `${verb === 'find' ? 'await ' : ''}${printQuery(printer, count === 1 ? verb : `${verb}All`, query)}`;
      return `expect(${found}).${count === 1 ? 'not.toBeNull()' : `toHaveLength(${count})`};`;
    };
    return count === 0
      ? {
          line: absence(),
          awaiting: { key, line: printWaitFor(printer, absence()) },
          outcome: `does not show ${what}`,
          isNew: wasThere,
        }
      : {
          line: presence('get'),
          awaiting: { key, line: presence('find') },
          outcome: `${wasThere && count === 1 ? 'still ' : ''}shows ${what}${count > 1 ? ` ${count === 2 ? 'twice' : `${count} times`}` : ''}`,
          isNew: !wasThere,
        };
  });
}

/** A sample value means nothing to a reader, so a text that is one of the test's inputs goes by that input's name. */
function shownInWords({ draft, scenario }: DomPrinter, query: Query): string {
  const text = query.by === 'Role' ? query.name : query.text;
  const { children } = fieldsOf(scenario.props);
  if (children?.kind === 'literal' && query.text === children.value) return 'its children';
  const input = placesOf(draft.program).find(
    ({ node }) => node.kind === 'literal' && node.isFree && node.slot && node.value === text,
  )?.node.slot;
  if (!input || (isVagueName(input.name) && input.name !== 'text')) return describeQuery(query);
  return query.by === 'Role' ? `the ${query.text} with the ${wordsOf(input.name)}` : `the ${wordsOf(input.name)}`;
}

/** A test that acts should show what came of it, even if mutants show elsewhere. */
function firstChangeOf(printer: DomPrinter): Check[] {
  const counts = partOf(printer.result?.snapshot, 'texts');
  const added =
    counts?.kind === 'object'
      ? counts.keys.filter((key) => !printer.draft.trace.shownBefore.has(key) && valueOf(partOf(counts, key)))
      : [];
  return presenceChecks(printer, 'texts', added.slice(0, 1));
}

/** For a test whose mutants make it crash, and which so needs no assertion in particular. */
function fallbackCheck(printer: DomPrinter): Check {
  const [first] = ['texts', 'roles'].flatMap((part) => {
    const counts = partOf(printer.result?.snapshot, part);
    return presenceChecks(printer, part, counts?.kind === 'object' ? counts.keys.slice(0, 1) : []);
  });
  return first ?? { line: "expect(container.textContent?.trim()).toBe('');", outcome: 'shows no text' };
}
