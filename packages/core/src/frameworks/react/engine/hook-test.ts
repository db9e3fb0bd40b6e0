import { fieldsOf, partOf, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { at as partAt, matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { choicesIn } from '../../../engine/authors/search/render/inputs-in-words.ts';
import { describe, isLiteral } from '../../../engine/authors/search/render/values-in-words.ts';
import { printAccess } from '../../../shared/print/literals.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import { stateChecks } from '../../dom/engine/checks.ts';
import { circumstancesFor, stepsFor, type Check } from '../../dom/engine/print.ts';
import { fromLibrary, type DomPrinter } from '../../dom/engine/syntax.ts';
import type { Action } from '../../dom/scenario.ts';
import { detailsOf, mounting, printWrapped } from './syntax.ts';

const START_TRANSITION = { from: 'react', name: 'startTransition', local: 'startTransition' };

/** Render the hook, call what it returns, and assert on its latest result. */
export function hookTest(printer: DomPrinter): ScenarioTest {
  const { args, updates } = printer.scenario;
  const {
    thrown,
    trace: { actions },
  } = printer.draft;
  const checks = [...resultChecks(printer), ...stateChecks(printer)];
  const usesResult =
    checks.some(({ line }) => line.startsWith('expect(result')) || actions.some(({ kind }) => kind === 'call');
  const codeOf = (action: Action): string => {
    const given = fieldsOf('at' in action ? updates!.items[action.at!] : undefined);
    if (action.kind === 'rerender') return `rerender([${printer.argumentsIn(given.nextArgs)}])`;
    if (action.kind !== 'call') return printRender(printer);
    const list = (given.args?.items ?? []).map((arg) => printer.print(arg)).join(', ');
    const call = `result.current${action.member === null ? '' : printAccess(action.member)}(${list})`;
    return detailsOf(printer).isOptimistic ? `${printer.nameOf(START_TRANSITION)}(async () => { ${call}; })` : call;
  };
  const describeCall = (action: Action): string =>
    action.kind === 'call' && typeof action.member === 'string'
      ? `calling ${action.member}${choicesIn(fieldsOf(updates!.items[action.at!]).args)}`
      : 'calling the function that it returns';
  const outcomes = [...checks.map(({ outcome }) => outcome), ...printer.callOutcomes()];
  return {
    ...stepsFor(printer, usesResult ? ['result'] : [], codeOf, checks),
    outcomes: thrown ? ['throws'] : outcomes.length > 0 ? outcomes : ['runs'],
    circumstances: [...circumstancesFor(printer, describeCall), printer.details(args)],
  };
}

function printRender(printer: DomPrinter): string {
  const { subject, scenario } = printer;
  const list = printer.argumentsIn(scenario.args);
  const rerenders = printer.draft.trace.actions.some(({ kind }) => kind === 'rerender');
  const wrapped = printWrapped(printer, 'children');
  const options = [
    ...(rerenders ? [`initialProps: [${list}]`] : []),
    ...(wrapped === 'children' ? [] : [`wrapper: ({ children }) => ${wrapped}`]),
  ];
  const callback = rerenders
    ? `(args${printer.isTyped ? `: Parameters<typeof ${subject}>` : ''}) => ${subject}(...args)`
    : `() => ${subject}(${list})`;
  const code = `${fromLibrary(printer, 'renderHook')}(${callback}${options.length > 0 ? `, { ${options.join(', ')} }` : ''})`;
  return mounting(printer, code);
}

/** Such as `has count 2`. Of an object, it names a short part in which a mutant shows. */
function memberInWords(key: string, snapshot: Snapshot, paths: Path[]): string {
  if (snapshot.kind !== 'object') return `has ${key} ${describe(snapshot)}`;
  const parts = paths
    .map((path) => ({ path, part: partAt(snapshot, path) }))
    .sort((a, b) => a.path.length - b.path.length);
  const { path, part } = parts.find((each) => each.part && isLiteral(each.part)) ?? {};
  return part
    ? `has ${[key, ...path!.filter((each) => typeof each === 'string')].join('.')} ${describe(part)}`
    : `holds the ${key}`;
}

/** A result that mixes state and functions is asserted one member at a time. */
function resultChecks(printer: DomPrinter): Check[] {
  const current = partOf(printer.result?.snapshot, 'current');
  const paths = printer.pathsIn('current');
  if (
    !current ||
    (paths.length === 0 &&
      (printer.checksCalls || printer.pathsIn('states').length + printer.pathsIn('calls').length > 0))
  )
    return [];
  const check = (key: string | number | undefined, snapshot: Snapshot, within: Path[]): Check[] =>
    matchersFor(snapshot, within).map((matcher) => ({
      line: `expect(result.current${key === undefined ? '' : printAccess(key)})${matcher};`,
      outcome: typeof key === 'string' ? memberInWords(key, snapshot, within) : `returns ${describe(snapshot)}`,
    }));
  const isMixed =
    (current.kind === 'object' || current.kind === 'array') && current.items.some(({ kind }) => kind === 'function');
  const members = isMixed
    ? current.items
        .map((item, at) => ({ item, key: current.kind === 'object' ? current.keys[at]! : at }))
        .filter(({ item }) => item.kind !== 'function' && item.kind !== 'opaque')
    : [];
  const differing = members.filter(({ key }) => paths.some(([first]) => first === key));
  if (members.length === 0) return check(undefined, current, paths);
  const telling =
    members.find(({ key }) => key === 'status') ??
    members.find(({ item }) => item.kind !== 'primitive' || item.value !== undefined);
  return (differing.length > 0 ? differing : [telling ?? members[0]!]).flatMap(({ item, key }) =>
    check(
      key,
      item,
      paths.filter(([first]) => first === key).map((path) => path.slice(1)),
    ),
  );
}
