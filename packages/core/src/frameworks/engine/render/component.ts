import type { Wording } from '../../../engine/authors/search/manner.ts';
import { printString } from '../../../shared/print/literals.ts';
import type { Move, Query, UserEvent } from '../../script.ts';
import {
  describeLastMove,
  describeQuery,
  fromLibrary,
  printElement,
  printMoves,
  printQuery,
  printSettling,
  printStorageReset,
  printTarget,
  quoted,
  stateChecks,
  type Check,
} from './react.ts';
import { partOf, valueOf, type Scene } from './scene.ts';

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

/** Render with props, act as a user, and assert by role and text. */
export function wordComponent(scene: Scene): Wording {
  const { props, nextProps } = scene.scenario;
  const needed = [...presenceChecks(scene, 'texts'), ...presenceChecks(scene, 'roles'), ...stateChecks(scene)];
  const checks = needed.length > 0 || scene.checksCalls || scene.draft.thrown ? needed : [firstImpression(scene)];
  const events = scene.draft.script.filter((move) => move.kind === 'event');
  const usesRoot =
    checks.some(({ line }) => line.startsWith('expect(container')) || events.some(({ query }) => query.by === 'root');
  const act = printMoves(scene, usesRoot ? ['container'] : [], (move) => {
    if (move.kind === 'event') return printEvent(scene, move);
    const element = printElement(scene, scene.subject, move.kind === 'render' ? props : nextProps);
    return `${move.kind === 'render' ? fromLibrary(scene, 'render') : 'rerender'}(${element})`;
  });
  const outcomesOf = (isNews: boolean): string[] =>
    checks.filter((check) => (check.isNews ?? false) === isNews).map(({ outcome }) => outcome);
  const isMinor = (outcome: string): number => Number(/^(does not|gives)/.test(outcome));
  const others = [...scene.callOutcomes(), ...outcomesOf(false)].sort((a, b) => isMinor(a) - isMinor(b));
  const handled =
    events.length > 0 && scene.draft.usage.mockTargets.size === 0
      ? scene.callOutcomes().filter((each) => !isMinor(each))
      : [];
  return scene.word({
    setUp: printStorageReset(scene),
    act,
    checks: [...checks.map(({ line }) => line), ...printSettling(scene)],
    outcomes: scene.draft.thrown ? ['throws'] : [...handled, ...outcomesOf(true), ...others, 'renders'],
    circumstances: [scene.failure(), describeLastMove(scene, describeEvent), scene.condition(), scene.details(props)],
  });
}

function printEvent(scene: Scene, { type, query, value }: UserEvent): string {
  const init =
    value === undefined
      ? ''
      : type === 'keyDown'
        ? `, { key: ${printString(value)} }`
        : `, { target: { value: ${printString(value)} } }`;
  return `${fromLibrary(scene, 'fireEvent')}.${type}(${printTarget(scene, query)}${init})`;
}

function describeEvent(move: Move): string {
  const { type, query, value = '' } = move as UserEvent;
  if (type === 'keyDown') return `pressing ${quoted(value)}`;
  const what = query.name === undefined ? describeQuery(query) : quoted(query.name);
  return type === 'change' ? `entering ${quoted(value)} in ${what}` : `${GERUNDS[type]} ${what}`;
}

function presenceChecks(scene: Scene, part: string, keys = scene.pathsIn(part).flatMap(([key]) => key ?? [])): Check[] {
  const counts = partOf(scene.result?.snapshot, part);
  return [...new Set(keys.map(String))].map((key) => {
    const query = JSON.parse(key) as Query;
    const count = (valueOf(partOf(counts, key)) as number | undefined) ?? 0;
    const what = describeQuery(query);
    const wasThere = scene.draft.before.has(key);
    return count === 0
      ? {
          line: `expect(${printQuery(scene, 'query', query)}).toBeNull();`,
          outcome: `does not show ${what}`,
          isNews: wasThere,
        }
      : {
          line: `expect(${printQuery(scene, 'getAll', query)}).toHaveLength(${count});`,
          outcome: `shows ${what}${count > 1 ? ` ${count} times` : ''}`,
          isNews: !wasThere,
        };
  });
}

/** For a test whose mutants make it crash, and which so needs no assertion in particular. */
function firstImpression(scene: Scene): Check {
  const [first] = ['texts', 'roles'].flatMap((part) => {
    const counts = partOf(scene.result?.snapshot, part);
    return presenceChecks(scene, part, counts?.kind === 'object' ? counts.keys.slice(0, 1) : []);
  });
  return first ?? { line: "expect(container.textContent).toBe('');", outcome: 'shows no text' };
}
