import { isVagueName } from '../../../../shared/name-meanings.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { printPrimitive } from '../../../../shared/print/literals.ts';
import { someNode, type Expr } from '../../../../shared/program.ts';
import { splitName } from '../../../../shared/verbs.ts';
import { listOf, withArticle } from './values-in-words.ts';

const MAX_TEXT_LENGTH = 40;
const MAX_NAMED_ARGUMENTS = 2;
/** In a longer list, a repeat or a zero is mostly chance. */
const MAX_TELLING_ITEMS = 5;

/** How much a remark tells a reader about why a test has its outcome. */
export const WEIGHT = { failure: 5, edge: 4, kind: 3, odd: 2.8, absence: 2.5, value: 2, vague: 1 };

/** Something true of an input, such as `is empty`. */
export interface Remark {
  text: string;
  weight: number;
}

export function wordsOf(name: string): string {
  return splitName(name).join(' ');
}

/** Such as `items is empty` or `users.find resolves to null`. */
export function inputInWords(name: string, input: Expr, scope: PrintScope): string {
  return `${name} ${remarksOn(input, scope)[0]?.text ?? 'is given'}`;
}

/** Such as ` for a given total and weight` or ` of a list of numbers`: a call's few arguments, without their values. */
export function argumentsInWords({ kind, items: [, ...args] }: Expr, purpose: string): string {
  if (kind !== 'call' || args.length === 0 || args.length > MAX_NAMED_ARGUMENTS) return '';
  const names = args.map(({ slot }) => (slot && !slot.isRest ? slot.name : ''));
  // They would only repeat the purpose, or say what every handler takes.
  if (names.some((name) => ` ${purpose} `.includes(` ${wordsOf(name)} `) || /^_?(req|res|ctx|state)$/.test(name)))
    return '';
  if (names.every((name) => name.length > 1 && !isVagueName(name) && !/^(__|arg)\d|[^e]ed$/.test(name)))
    return ` for ${names.some((name) => name.endsWith('s')) ? 'the' : 'a'} given ${listOf(names.map((name) => wordsOf(name).replace(/ (payload|dto|input|param)$/, '')))}`;
  const kinds = new Set(args.map(nounOf));
  const [noun] = kinds;
  if (!noun || kinds.size > 1) return '';
  return args.length === 1 ? ` of a ${noun}` : ` of ${args.length} ${noun.replace(/^\w+/, '$&s')}`;
}

/** Such as ` with "delete"`: the arguments that choose what a call does. */
export function choicesIn(args: Expr | undefined): string {
  const choices = (args?.items ?? []).flatMap((each) =>
    each.kind === 'literal' && !each.isFree ? [printPrimitive(each.value)] : [],
  );
  return choices.length > 0 ? ` with ${listOf(choices)}` : '';
}

function nounOf(input: Expr): string | undefined {
  if (input.kind === 'literal') return /^(number|string)$/.exec(typeof input.value)?.[0];
  const [item] = itemsOf(input) ?? [];
  return input.kind === 'array' && item
    ? `list${item.kind === 'literal' ? ` of ${typeof item.value}s` : ''}`
    : undefined;
}

/** What can be said of an input, the most telling first. */
export function remarksOn(input: Expr, scope: PrintScope): Remark[] {
  if (input.kind === 'escape') return [{ text: `is ${kindOf(input.items[0]!)}`, weight: WEIGHT.edge }];
  if (input.kind === 'partial') return remarksOn(input.items[0]!, scope).filter(({ text }) => text !== 'is empty');
  if (input.kind === 'function') return remarksOnReply(input, scope);
  const text = plainTextOf(input, scope);
  const edge = edgeOf(input);
  if (edge) return [{ text: edge, weight: WEIGHT.edge }];
  const kinds = kindsOf(input).map((kind) => ({ text: kind, weight: WEIGHT.kind }));
  const isChoice = input.kind === 'get' || (input.kind === 'literal' && !input.isFree);
  // The search made it up for a reason.
  const isOdd = someNode(input, (node) => node.kind === 'literal' && node.isOdd === true);
  const value = text
    ? [{ text: `is ${text}`, weight: isChoice ? WEIGHT.edge : isOdd ? WEIGHT.odd : WEIGHT.value }]
    : [];
  const isText = input.kind === 'literal' && typeof input.value === 'string';
  const size = sizeOf(input);
  return [
    ...(isChoice || (isText && text && !/^'\s|\s'$|\s\s/.test(text)) ? [...value, ...kinds] : [...kinds, ...value]),
    ...(size ? [{ text: size, weight: WEIGHT.vague }] : []),
  ];
}

/** A value as a title can hold it, if it is short and readable. */
export function plainTextOf(input: Expr, scope: PrintScope, maxLength = MAX_TEXT_LENGTH): string | undefined {
  const isFlat = ({ kind, items }: Expr): boolean =>
    /^(literal|regexp|global|import|get|array|new|call)$/.test(kind) && items.every(isFlat);
  if (!isFlat(input) || (input.kind === 'new' && !/^(\w+Array|Date|URL|Set)$/.test(classOf(input)))) return undefined;
  if (input.kind === 'get') return input.key;
  if (input.kind === 'call' && someNode(input, ({ kind }) => kind === 'import')) return undefined;
  const text = printExpr(input, { ...scope, isTyped: false, named: new Map(), holes: undefined })
    .replace(/^new Date\('(.+)'\)$/, 'the date $1')
    .replace(/^(?:new TextEncoder\(\)\.encode|new \w+|\w+Array\.from|Buffer\.from)\((.+)\)$/, '$1')
    .replace(/T00:00:00(\.000)?Z/, '');
  return text.length <= maxLength && !/\\u/.test(text) ? text : undefined;
}

function remarksOnReply(stub: Expr & { kind: 'function' }, scope: PrintScope): Remark[] {
  const [body] = stub.items;
  if (body?.kind === 'snippet' && body.isInTurn) return [];
  // Such a snippet only gives its value a role, and the test shows the value alone.
  const reply = body?.kind === 'snippet' && body.print === '$0' ? body.items[0] : body;
  if (stub.throws) {
    const type = reply?.kind === 'new' ? classOf(reply) : '';
    return [{ text: /^(Error)?$/.test(type) ? 'fails' : `fails with ${type}`, weight: WEIGHT.failure }];
  }
  if (!reply) return [];
  const verb = stub.isAsync ? 'resolves to' : 'returns';
  // The options of a built-in, as in `new Response(body, { status: 404 })`.
  const options = reply.kind === 'new' && reply.items[0]!.kind === 'global' ? reply.items.at(-1) : undefined;
  const setting = options?.kind === 'object' && options.items[0] && plainTextOf(options.items[0], scope);
  if (setting) return [{ text: `${verb.split(' ')[0]} with ${options.keys[0]} ${setting}`, weight: WEIGHT.kind }];
  const nouns: Record<string, string> = { 'is empty': emptyOf(reply), 'has one item': 'one item' };
  return remarksOn(reply, scope).flatMap(({ text, weight }) => {
    const noun =
      nouns[text] ?? /^is (?!blank|negative|in |not )(.*)/.exec(text)?.[1] ?? /^has (\d+ items)/.exec(text)?.[1];
    return noun && reply.kind !== 'function' ? [{ text: `${verb} ${noun}`, weight }] : [];
  });
}

function emptyOf({ kind }: Expr): string {
  return `an empty ${kind === 'literal' ? 'string' : kind === 'object' ? 'object' : 'list'}`;
}

function classOf({ items: [callee] }: Expr): string {
  return callee?.kind === 'import' ? callee.of.local : callee?.kind === 'global' ? callee.name : '';
}

/** The items of a list, or of a collection that is made from one. */
function itemsOf(input: Expr): Expr[] | undefined {
  if (input.kind === 'array') return input.isTuple ? undefined : input.items;
  const isCollection = input.kind === 'new' && /^(\w+Array|Set|Map)$/.test(classOf(input));
  return isCollection ? (input.items[1] ? itemsOf(input.items[1]) : []) : undefined;
}

function edgeOf(input: Expr): string | undefined {
  if (/^(Map|Set)$/.test(classOf(input)) && itemsOf(input)?.length === 0) return `is an empty ${classOf(input)}`;
  if (input.kind !== 'literal')
    return itemsOf(input)?.length === 0 || (input.kind === 'object' && input.keys.length === 0)
      ? 'is empty'
      : undefined;
  const { value } = input;
  if (typeof value === 'string') return value === '' ? 'is empty' : value.trim() === '' ? 'is blank' : undefined;
  return !value || value === true || Math.abs(Number(value)) === Infinity
    ? `is ${Object.is(value, -0) ? '-0' : value}`
    : undefined;
}

function kindsOf(input: Expr): string[] {
  const holding = (kinds: Record<string, boolean>): string[] => Object.keys(kinds).filter((kind) => kinds[kind]);
  if (input.kind === 'literal') {
    const { value } = input;
    if (typeof value !== 'string')
      return holding({ 'is negative': Number(value) < 0, 'is a fraction': !Number.isInteger(Number(value)) });
    return holding({
      'has space around it': value !== value.trim(),
      'has a run of spaces': /\S {2,}\S/.test(value),
      'has several lines': value.includes('\n'),
      'has characters beyond ASCII': /\P{ASCII}/u.test(value),
      'has a control character': /(?![\n\r\t])\p{Cc}/u.test(value),
    });
  }
  const items = itemsOf(input) ?? [];
  const isBytes = classOf(input).endsWith('Array');
  if (items.length > (isBytes ? 1 : MAX_TELLING_ITEMS)) return [];
  const values = items.flatMap((item) => (item.kind === 'literal' ? [item.value] : []));
  const numbers = values.filter((value) => typeof value === 'number');
  const distinct = new Set(values).size;
  return holding({
    'has one item': items.length === 1,
    'has only equal items': distinct === 1 && values.length === items.length && items.length > 1,
    'has a repeated item': distinct < values.length,
    'has an empty string': values.includes(''),
    'has a negative number': numbers.some((value) => value < 0),
    'has a zero': numbers.includes(0),
    'is in descending order': numbers.length > 2 && numbers.every((value, at) => at === 0 || value < numbers[at - 1]!),
  });
}

function sizeOf(input: Expr): string | undefined {
  const count = itemsOf(input)?.length ?? 0;
  if (count > 1) return `has ${count} items`;
  if (input.kind === 'literal' && typeof input.value === 'string' && input.value.length > 1)
    return `has ${input.value.length} characters`;
  return input.kind === 'new' && classOf(input) ? `is ${withArticle(classOf(input))}` : undefined;
}

function kindOf(input: Expr): string {
  if (input.kind === 'literal')
    return input.value === null || input.value === undefined ? String(input.value) : withArticle(typeof input.value);
  if (input.kind === 'new' && classOf(input)) return withArticle(classOf(input));
  return /^(array|object|function|regexp)$/.test(input.kind) ? withArticle(input.kind) : 'of another type';
}
