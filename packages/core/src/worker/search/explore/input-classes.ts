import { BOOLEAN, type ObjectShape } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import {
  call,
  construct,
  copyOf,
  free,
  get,
  literal,
  object,
  parameter,
  placesOf,
  replaced,
  withoutItem,
  type Expr,
  type ExprOf,
  type Place,
  type Program,
} from '../../../shared/program.ts';
import type { ValueContext } from '../inputs/context.ts';
import { isFree, isResizable } from '../inputs/vary.ts';
import type { SearchSession } from '../session.ts';
import { MAIN_PATH } from '../tuning.ts';

const listOf = (...items: Expr[]): Expr => ({ kind: 'array', items });

/** One value of each kind that code which takes anything tends to tell apart. Random values seldom have the rarer ones. */
const kindsOfValue = (): Expr[] => [
  literal(null),
  free(0, true),
  free('hello'),
  listOf(free(1), literal(null)),
  object([['id', free(1)]]),
  construct('Set', listOf(free(1), free(2))),
  construct('Map', listOf({ ...listOf(free('id'), free(1)), isTuple: true } as Expr)),
  call(get(listOf(free(1), free(2)), 'values')),
  object([
    ['0', free('a')],
    ['length', free(1)],
  ]),
  construct('Date', literal('2024-01-15T10:30:00Z')),
];

/**
 * The programs that differ from `main`, or from another program of interest, in one value: an empty, repeated, negative or differently cased one, another
 * option, or an optional one given or left out. The places take turns, and deeper ones join in later.
 */
export function* neighboursOf(session: SearchSession, main: Program): Iterable<Program> {
  const depthOf = ({ parent }: Place): number => (parent ? depthOf(parent) + 1 : 0);
  let open = placesOf(main).map((place) => ({ place, changes: changesAt(session, main, place)[Symbol.iterator]() }));
  for (let depth = MAIN_PATH.firstNeighbourDepth; open.length > 0; depth++) {
    const round = open;
    open = [];
    for (const each of round) {
      const { done, value } = depthOf(each.place) > depth ? { done: false, value: undefined } : each.changes.next();
      if (!done) open.push(each);
      if (value) yield replaced(main, each.place, value as Expr);
    }
  }
}

function* changesAt(session: SearchSession, main: Program, place: Place): Iterable<Expr | undefined> {
  const { values, variations, programs, facts } = session;
  const { node } = place;
  const typical = (slot: NonNullable<Expr['slot']>): Expr | undefined =>
    values.attempt(() => values.for(slot, variations.contextOf(main, place, true)));

  if (isFree(node, 'string')) {
    const text = node.value as string;
    yield* [
      free(''),
      free(text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase(), true),
      free(` ${text} `, true),
      // Two UTF-16 units in one character, and everything in the text twice.
      free(`${text}😀`, true),
      free(text + text, true),
    ];
  } else if (isFree(node, 'number')) {
    const value = node.value as number;
    yield* [0, -value || -1, value + 0.5].map((each) => free(each, true));
  } else if (node.kind === 'array' && isResizable(node, values) && node.items.length > 0) {
    const { items } = node;
    const list = node.slot && values.optionsOf(node.slot.shape).find(({ kind }) => kind === 'array');
    if (list?.kind === 'array' && list.widensTo) yield* otherFormsOf(node, list.widensTo);
    for (const changed of [[], [...items, copyOf(items[0]!)], items.slice(0, 1), items.toReversed()])
      yield { ...node, items: changed };
  } else if (node.kind === 'object') {
    for (const [index, { slot }] of node.items.entries()) if (slot?.isOptional) yield withoutItem(node, index);
    const shape = node.shape === undefined ? undefined : values.shapeOf(node.shape);
    for (const field of shape?.kind === 'object' ? shape.fields : []) {
      const value = node.keys.includes(field.name) ? undefined : typical(field);
      for (const each of withFalsy(value))
        yield { ...node, keys: [...node.keys, field.name], items: [...node.items, each] };
    }
  } else if (node.kind === 'function' && node.slot && !node.throws) {
    yield* callingBack(session, node, variations.contextOf(main, place, true));
  } else if ((node.kind === 'call' || node.kind === 'new') && node.parameters) {
    if (node.items.at(-1)!.slot?.isOptional) yield withoutItem(node, node.items.length - 1);
    const next = node.parameters[node.items.length - 1];
    for (
      let draws = next ? Math.min(values.optionsOf(next.shape).length, MAIN_PATH.minVariants) : 0;
      draws > 0;
      draws--
    )
      for (const each of withFalsy(typical(next!))) yield { ...node, items: [...node.items, each] };
  }
  if (!node.slot || !place.parent) return;
  const options = values.optionsOf(node.slot.shape);
  for (const option of options) if (option.kind === 'constant') yield option.value;
  if (facts.vocabulary.hasTypeGuards && isGuardable(place) && !values.isUntyped(node.slot))
    yield { kind: 'escape', items: [isFree(node, 'string') ? free(42) : free('hello')] };
  // Where the code's use of a value suggests a type, any other is atypical.
  const isAtypical = values.isUntyped(node.slot) && options.length > 1;
  if (!place.parent.parent && options.some(({ kind }) => kind === 'any' || kind === 'generic'))
    for (const value of kindsOfValue()) yield { ...value, isAtypical };
  else if (!place.parent.parent && options.some((option) => option.kind === 'object' && option.isAnyObject))
    yield* kindsOfValue().filter(({ kind }) => kind !== 'literal');
  if (node.kind === 'literal' && typeof node.value === 'boolean' && options.some(({ kind }) => kind === 'boolean'))
    yield { ...node, value: !node.value };
  else if (options.length > 1 || node.kind === 'literal')
    for (let variant = 1; variant < MAIN_PATH.minVariants; variant++) yield programs.typicalAt(main, place, variant);
}

/** An argument, or a text or number in a field of one. */
function isGuardable({ node, parent }: Place): boolean {
  return !parent!.parent || (parent!.node.kind === 'object' && !parent!.parent.parent && node.kind === 'literal');
}

/** The callback, changed to call each function that it is handed, alone or as a member of an argument. */
function* callingBack({ values }: SearchSession, node: ExprOf<'function'>, context: ValueContext): Iterable<Expr> {
  const objectsOf = ({ shape }: Field): ObjectShape[] =>
    values.optionsOf(shape).filter((each) => each.kind === 'object');
  const callees = node.parameters.flatMap((field): [Expr, Field][] => [
    [parameter(field.name), field],
    ...objectsOf(field).flatMap(({ fields }) =>
      fields.flatMap((member): [Expr, Field][] =>
        member.isOptional ? [] : [[get(parameter(field.name), member.name), member]],
      ),
    ),
  ]);
  for (const [callee, field] of callees) {
    const signature = objectsOf(field)[0]?.calls[0];
    const body = signature && values.attempt(() => values.invoke(callee, signature, false, context));
    if (body) yield { ...node, isUnused: false, items: [body] };
  }
}

/** The elements of an array in the other containers that its type takes. An iterator can be read only once. */
function otherFormsOf(array: Expr, type: 'Iterable' | 'ArrayLike'): Expr[] {
  const list = { ...array, slot: undefined };
  if (type === 'Iterable') return [construct('Set', list), call(get(list, 'values'))];
  const entries = array.items.map((item, at): [string, Expr] => [String(at), item]);
  return [object([...entries, ['length', literal(entries.length)]])];
}

/** An optional value, and the falsy one of its type, which code often takes for a missing one. */
function withFalsy(value: Expr | undefined): Expr[] {
  if (value?.kind !== 'literal') return value ? [value] : [];
  if (value.slot?.shape === BOOLEAN) return [value, { ...value, value: !value.value }];
  const falsy = isFree(value, 'number') ? free(0, true) : isFree(value, 'string') ? free('') : undefined;
  return falsy ? [value, { ...falsy, slot: value.slot }] : [value];
}
