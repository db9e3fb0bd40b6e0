import type { Wording } from '../../../engine/authors/search/manner.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { describe } from '../../../engine/authors/search/render/values-in-words.ts';
import { printAccess } from '../../../shared/print/literals.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import type { Move } from '../../script.ts';
import {
  describeLastMove,
  fromLibrary,
  printElement,
  printMoves,
  printSettling,
  printStorageReset,
  stateChecks,
  type Check,
} from './react.ts';
import { fieldsOf, partOf, type Scene } from './scene.ts';

/** Render the hook, call what it returns, and assert on its latest result. */
export function wordHook(scene: Scene): Wording {
  const { args, moves } = scene.scenario;
  const { script, thrown } = scene.draft;
  const checks = [...resultChecks(scene), ...stateChecks(scene)];
  const usesResult =
    checks.some(({ line }) => line.startsWith('expect(result')) || script.some(({ kind }) => kind === 'call');
  const act = printMoves(scene, usesResult ? ['result'] : [], (move) => {
    const given = fieldsOf('at' in move ? moves!.items[move.at!] : undefined);
    if (move.kind === 'rerender') return `rerender([${scene.argumentsIn(given.nextArgs)}])`;
    if (move.kind !== 'call') return printRender(scene);
    const list = (given.args?.items ?? []).map((arg) => scene.print(arg)).join(', ');
    return `result.current${move.member === null ? '' : printAccess(move.member)}(${list})`;
  });
  const describeCall = (move: Move): string =>
    move.kind === 'call' && typeof move.member === 'string' ? move.member : 'calling the function that it returns';
  return scene.word({
    setUp: printStorageReset(scene),
    act,
    checks: [...checks.map(({ line }) => line), ...printSettling(scene)],
    outcomes: thrown ? ['throws'] : [...checks.map(({ outcome }) => outcome), ...scene.callOutcomes(), 'runs'],
    circumstances: [scene.failure(), describeLastMove(scene, describeCall), scene.condition(), scene.details(args)],
  });
}

function printRender(scene: Scene): string {
  const { subject, scenario, drive } = scene;
  const list = scene.argumentsIn(scenario.args);
  const rerenders = scene.draft.script.some(({ kind }) => kind === 'rerender');
  const provider =
    scenario.provider && printElement(scene, scene.print(drive.provider!), scenario.provider, 'children');
  const options = [
    ...(rerenders ? [`initialProps: [${list}]`] : []),
    ...(provider ? [`wrapper: ({ children }) => ${provider}`] : []),
  ];
  const callback = rerenders
    ? `(args${scene.isTyped ? `: Parameters<typeof ${subject}>` : ''}) => ${subject}(...args)`
    : `() => ${subject}(${list})`;
  return `${fromLibrary(scene, 'renderHook')}(${callback}${options.length > 0 ? `, { ${options.join(', ')} }` : ''})`;
}

/** A result that mixes state and functions is asserted one member at a time. */
function resultChecks(scene: Scene): Check[] {
  const current = partOf(scene.result?.snapshot, 'current');
  const paths = scene.pathsIn('current');
  if (!current || (paths.length === 0 && (scene.checksCalls || scene.pathsIn('states').length > 0))) return [];
  const check = (key: string | number | undefined, snapshot: Snapshot, within: Path[]): Check[] =>
    matchersFor(snapshot, within).map((matcher) => ({
      line: `expect(result.current${key === undefined ? '' : printAccess(key)})${matcher};`,
      outcome: typeof key === 'string' ? `has ${key} ${describe(snapshot)}` : `returns ${describe(snapshot)}`,
    }));
  const isMixed =
    (current.kind === 'object' || current.kind === 'array') && current.items.some(({ kind }) => kind === 'function');
  const members = isMixed
    ? current.items
        .map((item, at) => ({ item, key: current.kind === 'object' ? current.keys[at]! : at }))
        .filter(({ item }) => item.kind !== 'function' && item.kind !== 'opaque')
    : [];
  const telling = members.filter(({ key }) => paths.some(([first]) => first === key));
  if (members.length === 0) return check(undefined, current, paths);
  return (telling.length > 0 ? telling : members.slice(0, 1)).flatMap(({ item, key }) =>
    check(
      key,
      item,
      paths.filter(([first]) => first === key).map((path) => path.slice(1)),
    ),
  );
}
