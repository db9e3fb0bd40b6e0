// What a varied value has to do with the test's other inputs, or with the main path's. The value itself seldom says why it was chosen.
import { printString } from '../../../../shared/print/literals.ts';
import { placesOf, rootIndexOf, type Expr, type Place, type Program } from '../../../../shared/program.ts';
import { RESULT_VERBS, splitName } from '../../../../shared/verbs.ts';

const MAX_PIECE_LENGTH = 6;
/** A number with such a name is a position in a list or text, or a number of its elements. */
const EXTENT = /^(n|k|i|index|position|pos|offset|start|end|size|count|length|limit|width)$/;
const MARKS: Record<string, string> = {
  '/': 'a slash',
  '\\': 'a backslash',
  '.': 'a dot',
  ',': 'a comma',
  ':': 'a colon',
  ';': 'a semicolon',
  '-': 'a hyphen',
  _: 'an underscore',
  '"': 'a double quote',
  "'": 'a single quote',
  '?': 'a question mark',
  '*': 'an asterisk',
  ' ': 'a space',
  '\t': 'a tab',
  '\n': 'a line break',
  '\r': 'a carriage return',
  '\f': 'a form feed',
};

/** Such as `matches author.id`, `exceeds the length of items` or `ends with a slash`. `main` is the main path's value. */
export function relationOf(place: Place, main: Expr | undefined, program: Program): string | undefined {
  const [value, usual] = [valueOf(place.node), main && valueOf(main)];
  if (value === undefined) return undefined;
  const others = placesOf(program).filter(({ node }) => node !== place.node && valueOf(node) !== undefined);
  const twinOf = (sought: unknown): Place | undefined =>
    others.find((other) => valueOf(other.node) === sought && areComparable(place, other));
  const twin = twinOf(value);
  if (twin && isIdInList(twin)) return `is in ${twin.parent!.node.slot?.name ?? 'the list'}`;
  if (twin && !isItem(place)) return `${isItem(twin) ? 'occurs in' : 'equals'} ${roleOf(twin)}`;
  if (typeof value === 'string' && typeof usual === 'string') {
    const edit = editOf(value, usual);
    if (edit) return edit;
  }
  const order = typeof value === 'number' && !isId(place.node.slot?.name) ? orderOf(value, usual, place) : undefined;
  const former =
    order || usual === undefined || isItem(place) || (typeof usual === 'number' && !isId(place.node.slot?.name))
      ? undefined
      : twinOf(usual);
  return order ?? (former && `${isItem(former) ? 'is not in' : 'differs from'} ${roleOf(former)}`);
}

function valueOf(node: Expr): string | number | undefined {
  const value = node.kind === 'literal' && node.isFree ? node.value : undefined;
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

/** Other numbers, such as two counts or times in a record, are mostly equal by chance. */
function areComparable(one: Place, other: Place): boolean {
  const [role, otherRole] = [roleOf(one), roleOf(other)];
  if (!otherRole || role === otherRole) return false;
  const isOfOneCall = one.parent !== undefined && !one.parent.parent && rootIndexOf(one) === rootIndexOf(other);
  return typeof valueOf(one.node) === 'string' || (isId(role) && isId(otherRole)) || isOfOneCall;
}

export function isId(name = ''): boolean {
  return /^ids?$/.test(splitName(name).at(-1) ?? '');
}

function isIdInList({ node, parent }: Place): boolean {
  return (
    node.slot?.name === 'id' &&
    parent !== undefined &&
    isItem(parent) &&
    parent.parent!.parent?.node.kind !== 'function'
  );
}

function isItem({ parent }: Place): boolean {
  return parent?.node.kind === 'array';
}

/** An argument's name, or a field's with that of its object. */
function roleOf({ node, parent }: Place): string | undefined {
  if (parent?.node.kind === 'function') return undefined;
  const owner =
    parent?.node.kind === 'object' && parent.parent?.node.kind !== 'function' ? parent.node.slot : undefined;
  // What a stub gives is named after that stub.
  const isReply = RESULT_VERBS.has(splitName(owner?.name ?? '')[0] ?? '') && isInReply(parent);
  const name =
    node.slot && [isReply ? 'the record' : owner?.name, node.slot.name].filter(Boolean).join(isReply ? "'s " : '.');
  return name && !/^(__|arg)\d/.test(name) ? name : undefined;
}

function isInReply(place: Place | undefined): boolean {
  return place !== undefined && (place.node.kind === 'function' || isInReply(place.parent));
}

/** The number has reached the length of a list beside it, or has changed sides with another number. */
function orderOf(value: number, usual: unknown, place: Place): string | undefined {
  const { node, parent } = place;
  if (!parent || isItem(place)) return undefined;
  const siblings = parent.node.items.filter((each) => each !== node && each.slot);
  const isExtent = EXTENT.test(splitName(node.slot?.name ?? '').at(-1) ?? '');
  const list = isExtent ? siblings.slice(0, 1).find((each) => lengthOf(each) !== undefined) : undefined;
  // A count beside a text seldom counts its characters.
  const isCount = /^(n|k|count)$/.test(node.slot?.name ?? '') && list?.kind === 'literal';
  const excess = list && !isCount ? value - lengthOf(list)! : -1;
  if (excess >= 0) return `${excess > 0 ? 'exceeds' : 'equals'} the length of ${list!.slot!.name}`;
  if (typeof usual !== 'number' || parent.node.kind === 'object') return undefined;
  for (const sibling of siblings) {
    const other = valueOf(sibling);
    if (typeof other === 'number' && (value - other) * (usual - other) < 0)
      return `is ${value > other ? 'above' : 'below'} ${sibling.slot!.name}`;
  }
  return undefined;
}

function lengthOf(node: Expr): number | undefined {
  const value = valueOf(node);
  return node.kind === 'array' ? node.items.length : typeof value === 'string' ? value.length : undefined;
}

/** The main path's text in another case, or with a few characters put in. */
function editOf(text: string, usual: string): string | undefined {
  if (text === usual + usual) return 'is repeated';
  if (text.toLowerCase() === usual.toLowerCase())
    return `is in ${text === text.toUpperCase() ? 'upper' : text === text.toLowerCase() ? 'lower' : 'mixed'} case`;
  const added = text.length - usual.length;
  if (usual === '' || added <= 0 || added > MAX_PIECE_LENGTH) return undefined;
  let at = 0;
  while (at < usual.length && text[at] === usual[at]) at++;
  if (text.slice(at + added) !== usual.slice(at)) return undefined;
  const piece = text.slice(at, at + added);
  const words = Object.hasOwn(MARKS, piece) ? MARKS[piece] : /^[!-~]+$/.test(piece) ? printString(piece) : undefined;
  const verb = at === usual.length ? 'ends with' : at === 0 ? 'starts with' : 'contains';
  // What the main path's text has as well sets nothing apart.
  return words && !(verb === 'contains' && usual.includes(piece)) ? `${verb} ${words}` : undefined;
}
