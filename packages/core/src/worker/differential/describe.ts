import type { FileFacts } from '../../shared/facts.ts';
import type { Description } from '../../shared/jobs/differential.ts';
import { printBehaviour, printExpr, type PrintScope } from '../../shared/print/expressions.ts';
import { printAccess, printPrimitive, printSnapshot, printString } from '../../shared/print/literals.ts';
import { hasNode, type Import, type Program } from '../../shared/program.ts';
import type { Observable } from '../../shared/recording.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import { textOf, type Difference, type DifferingPart, type Ending } from './differences.ts';
import { holderOf } from './rules.ts';

/** Longer values are cut down to the part that differs. */
const MAX_WHOLE_LENGTH = 100;
const MAX_PART_LENGTH = 400;
/** Of a long text, this much is shown on either side of the first difference. */
const TEXT_CONTEXT = 30;

const SCOPE: PrintScope = {
  isTyped: false,
  named: new Map(),
  nameOfImport: (of: Import) => of.local,
  nameOfStep: (id) => `value${id + 1}`,
};

/** Puts a difference into words: this call gave X, and now gives Y. */
export function describe(program: Program, difference: Difference, facts: FileFacts): Description {
  const call = callOf(program, difference, facts);
  if (difference.kind === 'ending')
    return { call, before: endingIn(difference.before, false), after: endingIn(difference.after, true) };
  const { target } = difference;
  const part = (target.on !== 'error' && replacedKeysIn(difference)) || difference.part;
  if (target.on === 'identity') {
    const what = (snapshot: Snapshot): string =>
      'value' in snapshot && snapshot.value !== undefined ? 'an argument itself' : 'another object';
    const [was, is] = [what(part.before), what(part.after)];
    return { call, before: `gave ${was}`, after: `now gives ${was === is ? 'another argument' : is}` };
  }
  const isShort =
    target.on !== 'error' &&
    [difference.before, difference.after].every((whole) => show(whole).length <= MAX_WHOLE_LENGTH);
  const [before, after] = showBoth(isShort ? difference : part);
  const path = isShort ? '' : part.path.map((key) => printAccess(key)).join('');
  if (target.on === 'result' && target.step === program.steps.length - 1 && path === '')
    return { call, before: `gave ${before}`, after: `now gives ${after}` };
  const observed = path === '' ? placeOf(target, program, facts) : `${placeOf(target, program, facts)}, at ${path}`;
  return { call, observed, before: `was ${before}`, after: `now is ${after}` };
}

/** Where some keys gave way to others, as the texts on a screen do, both say more than one that is missing. */
function replacedKeysIn({ before, after, part }: Difference & { kind: 'value' }): DifferingPart | undefined {
  const [was, is] = [holderOf(before, part), holderOf(after, part)];
  if (was?.kind !== 'object' || is?.kind !== 'object') return undefined;
  const [gone, added] = [[was, is] as const, [is, was] as const].map(([own, other]) => ({
    ...own,
    keys: own.keys.filter((key) => !other.keys.includes(key)),
    items: own.items.filter((_, at) => !other.keys.includes(own.keys[at]!)),
  }));
  const isReplaced = gone!.keys.includes(part.path.at(-1) as string) && added!.keys.length > 0;
  return isReplaced ? { path: part.path.slice(0, -1), before: gone!, after: added! } : undefined;
}

function callOf(program: Program, difference: Difference, { mockTargets }: FileFacts): string {
  const { steps, env = {}, stubs = {} } = program;
  const observed = difference.kind === 'value' && difference.target.on === 'state' ? difference.target.step : -1;
  const statements = steps.map(({ id, expr }, index) => {
    const isNamed = index === observed || hasNode(program, (node) => node.kind === 'variable' && node.step === id);
    return `${isNamed ? `const ${SCOPE.nameOfStep(id)} = ` : ''}${printExpr(expr, SCOPE)}`;
  });
  return [
    ...Object.entries(env).map(([name, value]) => `process.env${printAccess(name)} = ${printPrimitive(value)}`),
    ...Object.entries(stubs).flatMap(([mockTarget, stub]) => {
      const behaviour = stub.kind === 'function' ? printBehaviour(stub, SCOPE) : '';
      return behaviour ? [mockTargets[Number(mockTarget)]!.name + behaviour] : [];
    }),
    ...statements,
  ].join('; ');
}

function placeOf(target: Observable | { on: 'error' }, { steps }: Program, { mockTargets }: FileFacts): string {
  switch (target.on) {
    case 'argument':
      return `the argument ${target.node.slot?.name ?? printExpr(target.node, SCOPE)} afterwards`;
    case 'calls':
      return `the list of calls of ${target.node.slot?.name ?? 'the callback'}`;
    case 'console':
      return `the list of calls of console.${target.method}`;
    case 'mockTarget':
      return `the list of calls of ${mockTargets[target.mockTarget]!.name}`;
    case 'error':
      return 'the error';
    case 'state':
      return `${SCOPE.nameOfStep(steps[target.step]!.id)} afterwards`;
    default:
      return target.step === steps.length - 1 ? 'the result' : `the result of statement ${target.step + 1}`;
  }
}

function endingIn(ending: Ending, isNow: boolean): string {
  switch (ending.how) {
    case 'returned':
      return ending.value.kind === 'opaque'
        ? isNow
          ? 'now returns'
          : 'returned'
        : `${isNow ? 'now gives' : 'gave'} ${show(ending.value)}`;
    case 'threw':
    case 'crashed':
      return `${isNow ? 'now throws' : 'threw'} ${ending.type}${ending.message === undefined ? '' : ` ${printString(ending.message)}`}`;
    case 'effect':
      return `now attempts ${ending.detail}`;
    case 'stray':
      return 'now leaves a rejection unhandled';
    default:
      return ending.how === 'hang' ? 'now never settles' : 'now runs on without end';
  }
}

function showBoth({ before, after }: Record<'before' | 'after', Snapshot>): string[] {
  const [was, is] = [textOf(before), textOf(after)];
  if (was === undefined || is === undefined || Math.max(was.length, is.length) <= MAX_WHOLE_LENGTH)
    return [show(before), show(after)];
  let same = 0;
  while (same < was.length && was[same] === is[same]) same++;
  const [start, end] = [Math.max(0, same - TEXT_CONTEXT), same + TEXT_CONTEXT];
  return [was, is].map(
    (text) =>
      `${start > 0 ? '…' : ''}${printString(text.slice(start, end))}${end < text.length ? '…' : ''} (${text.length} characters)`,
  );
}

function show(snapshot: Snapshot): string {
  if (snapshot.kind === 'opaque') return 'an object or a function';
  const text =
    snapshot.kind === 'primitive'
      ? printSnapshot(snapshot)
      : printSnapshot(snapshot, true)
          .replace(/expect\.closeTo\(([^,]+), -?\d+\)/g, '$1')
          .replaceAll('expect.any(Function)', '[Function]')
          .replaceAll('expect.anything()', '…');
  const size = snapshot.kind === 'array' ? ` (${snapshot.length} items)` : '';
  return text.length > MAX_PART_LENGTH ? `${text.slice(0, MAX_PART_LENGTH)}…${size}` : text;
}
