// The "when" of a title: what sets a test apart from its function's main path.
import type { FileFacts, MockTarget } from '../../../../shared/facts.ts';
import type { Contrast, Draft } from '../../../../shared/jobs/search.ts';
import type { PrintScope } from '../../../../shared/print/expressions.ts';
import { hasNode, placesOf, rootIndexOf, type Expr, type Place, type Program } from '../../../../shared/program.ts';
import { singularOf } from '../../../../shared/name-meanings.ts';
import { calleeName, historyOf, noveltyOf } from './history.ts';
import { plainTextOf, remarksOn, WEIGHT, wordsOf, type Remark } from './inputs-in-words.ts';
import { isId, relationOf } from './relations.ts';
import { listOf } from './values-in-words.ts';

const MAX_LENGTH = 72;
const MAX_PATH_LENGTH = 20;
const MAX_REPLY_LENGTH = 20;
const NOT_CALLED = 'has not been called';
const FINDS_ONE = 'gives a record';
/** A field with such a name needs its owner's too. */
const BARE_FIELD = /^(.{1,4}|value|status|count|length|index)$/;
/** These group inputs, and mean nothing to a reader. */
const CONTAINER = /^(scenario|props|args|options|opts|params|__\d+|arg\d+)$/;

/** One input that is not as on the main path, with what can be said of it. */
interface Change {
  name: string;
  remarks: Remark[];
}

type Inputs = Map<string, Expr>;

export interface Explanation {
  /** True phrases such as `when items is empty` or `after push`, best first. */
  circumstances: string[];
  /** The first is likely to be the reason for the outcome, and not just true. */
  isCause: boolean;
  /** The first names all the inputs, or the calls that came before. */
  isComplete: boolean;
}

export function circumstancesOf(draft: Draft, facts: FileFacts, scope: PrintScope): string[] {
  return explain(draft, facts, scope).circumstances;
}

export function explain(draft: Draft, facts: FileFacts, scope: PrintScope): Explanation {
  const { program, contrasts } = draft;
  const byWeight = (list: Change[]): Change[] => list.sort((a, b) => b.remarks[0]!.weight - a.remarks[0]!.weight);
  const all = byWeight(plainInputsOf(draft, facts, scope));
  const worded = (path: string[]): string[] => {
    const mock = facts.mockTargets.find(({ name }) => name === path[0]);
    return mock ? path.with(0, mockInWords(mock)) : path;
  };
  const found = (contrasts ?? []).flatMap((each) => changesOf({ ...each, path: worded(each.path) }, draft, scope));
  // A call that is left out explains a test only if nothing else does.
  const varied = byWeight(found.filter(({ remarks }) => remarks[0]!.text !== NOT_CALLED || found.length === 1));
  const changes = varied.length > 0 ? varied : all;
  const history = historyOf(program, scope) ?? (varied.length === 0 ? noveltyOf(draft, scope) : undefined);
  const isNewHistory = history !== undefined && (!contrasts || contrasts.some(({ kind }) => kind === 'call'));
  const said = (list: Change[], depth = 0): string[] =>
    clausesOf(list.map(({ name, remarks }) => [name, (remarks[depth] ?? remarks.at(-1))!.text]));
  const when = (parts: string[]): string => (parts.length > 0 ? `when ${listOf(parts)}` : '');

  const [top] = changes;
  const weight = top?.remarks[0]!.weight ?? 0;
  const telling = changes.filter(({ remarks }) => remarks[0]!.weight >= Math.min(weight, WEIGHT.odd));
  const pair = when(said(telling.slice(0, weight === WEIGHT.failure ? 1 : 2)));
  const cause = pair.length <= MAX_LENGTH ? pair : when(said(telling.slice(0, 1)));
  // A local variable that is named after an input is best explained by that input.
  const lacking = /^there is no (.*)|^(?:\w+\.)*(\w+) is not set$/
    .exec(draft.condition ?? '')
    ?.slice(1)
    .find(Boolean);
  const source = [...varied, ...all].find(
    ({ name, remarks }) =>
      wordsOf(name.split('.').at(-1)!) === wordsOf(lacking ?? '') && remarks[0]!.weight >= WEIGHT.absence,
  );
  const condition = source ? when(said([source])) : draft.condition ? `when ${draft.condition}` : '';
  // A branch on something else is only a consequence of what the test varies.
  const isConsequence =
    weight === WEIGHT.failure ||
    (!source && varied.length > 0 && weight >= WEIGHT.edge && !draft.condition?.includes(top!.name.split('.').at(-1)!));
  const leading = isConsequence ? [cause, condition] : [condition, cause];
  const withHistory = (phrase: string): string => `${phrase} ${history ?? ''}`.trim();
  // Plain values say less than the calls that came before.
  const isHistoryFirst =
    isNewHistory && !condition && (weight < WEIGHT.kind || (varied.length === 0 && contrasts !== undefined));
  const more = (count: number): string[] =>
    [changes, all].flatMap((list) => [0, 1, 2].map((depth) => when(said(list.slice(0, count), depth))));
  const phrases = [
    ...(isHistoryFirst ? [history] : []),
    ...leading.filter(Boolean).map((phrase) => (isNewHistory && !condition ? withHistory(phrase) : phrase)),
    ...(draft.condition && top && !draft.condition.includes(top.name) ? [when([draft.condition, ...said([top])])] : []),
    ...more(1),
    ...more(2),
    ...leading.map(withHistory),
    ...more(3).map(withHistory),
    ...[...changes, ...all].map((change) => when(said([change]))),
  ];
  const hasStubs = hasNode(program, ({ kind }) => kind === 'function');
  return {
    circumstances: [...new Set(phrases.filter(Boolean))],
    isCause:
      condition !== '' ||
      (!isHistoryFirst &&
        (weight === WEIGHT.failure ||
          (varied.length > 0 &&
            varied.length <= 2 &&
            weight >= WEIGHT.kind &&
            !/ ((is|are) given|has (?!not ).*)$/.test(cause)))),
    isComplete:
      isHistoryFirst ||
      (all.length === telling.length &&
        all.length <= 2 &&
        !hasStubs &&
        !/ (is given|returns|resolves to)\b/.test(cause)),
  };
}

/** Each input with what is said of it. Those of which the same is said share a clause. */
function clausesOf(told: [name: string, text: string][]): string[] {
  const [[, first] = []] = told;
  if (told.length > 1 && /^is (given|missing|empty)$/.test(first!) && told.every(([, text]) => text === first))
    return [`${listOf(told.map(([name]) => name))} ${first!.replace('is', 'are')}`];
  const isMirror = ([name, text]: [string, string], at: number): boolean =>
    told.slice(0, at).some(([other, said]) => text === `equals ${other}` && said === `equals ${name}`);
  return told
    .filter((each, at) => !isMirror(each, at))
    .map(([name, text]) => {
      const owner = /^(\w+)\.find(One|First|Unique|Many|All|ById|ByPk)?(Async)?$/.exec(name)?.[1];
      const noun = owner && singularOf(wordsOf(owner).replace(/ ?\b(repository|repo|model|service|dao|db|store)$/, ''));
      const isNone = /^resolves to (null|undefined|an empty list)$/.test(text);
      const list = /^(.*)\[\d+\]\.id$/.exec(name)?.[1];
      if (list && text.startsWith('equals ')) return `${list} includes ${text.slice('equals '.length)}`;
      if (owner && text === FINDS_ONE) return `the ${noun || 'record'} exists already`;
      return noun && isNone ? `no ${noun} is found` : `${name} ${text}`;
    });
}

/** Each part of a test's input of which something can be said. */
function plainInputsOf(draft: Draft, facts: FileFacts, scope: PrintScope): Change[] {
  return [...inputsOf(draft.program, draft.subject, facts)].flatMap(([name, node]) =>
    leavesOf([name], node, draft, scope),
  );
}

/** Such as `user.create`, for `prisma.user.create`. */
export function mockInWords({ name, path }: MockTarget): string {
  const keys = path.filter((key) => /^(?!default$|new$|prototype$)[\w$]+$/.test(key));
  return keys.length > 1 ? keys.slice(-2).join('.') : name.replace(/Mock\d*$/, '');
}

/** The name of the dependency that `member` belongs to. */
export function ownerOf(member: Expr, program: Program): string | undefined {
  const holder = placesOf(program).find(({ node }) => node === member)?.parent;
  if (holder?.node.kind !== 'object') return undefined;
  const name = (holder.parent?.node.kind === 'partial' ? holder.parent : holder).node.slot?.name;
  return name && !CONTAINER.test(name) ? name : undefined;
}

/** By name: the arguments of the last call, of the subject's and of what makes its receiver, and the mocks' replies. */
function inputsOf({ steps, stubs = {} }: Program, subject: number, { mockTargets }: FileFacts): Inputs {
  const inputs: Inputs = new Map();
  const resolved = (node: Expr): Expr =>
    node.kind === 'variable' ? (steps.find(({ id }) => id === node.step)?.expr ?? node) : node;
  const last = steps.at(-1)!;
  const callee = last.expr.items[0];
  const owner = callee?.kind === 'get' ? callee.items[0] : callee;
  const maker = owner && resolved(owner);
  const own = steps.findLast((step) => step.subject === subject)?.expr;
  for (const call of [last.expr, own, maker])
    for (const [name, node] of call ? argumentsOf(call) : []) if (!inputs.has(name)) inputs.set(name, resolved(node));
  for (const [index, stub] of Object.entries(stubs)) inputs.set(mockInWords(mockTargets[Number(index)]!), stub);
  return inputs;
}

function argumentsOf(call: Expr): Inputs {
  if (call.kind === 'set') return new Map([[call.key, call.items[1]!]]);
  if (call.kind !== 'call' && call.kind !== 'new') return new Map();
  const args = call.items.slice(1);
  const nameAt = (at: number): string => call.parameters?.[at]?.name ?? args[at]!.slot?.name ?? 'the argument';
  const rest = call.parameters?.findIndex(({ isRest }) => isRest) ?? -1;
  const inputs: Inputs = new Map(args.slice(0, rest === -1 ? undefined : rest).map((node, at) => [nameAt(at), node]));
  return rest === -1 || (rest > 0 && args.length <= rest)
    ? inputs
    : inputs.set(nameAt(rest), { kind: 'array', items: args.slice(rest) });
}

/** The last name of a path, with the one before it where it would not be understood alone. */
function nameOf(path: string[], node: Expr | undefined): string {
  const names = path.filter((name, at) => at === path.length - 1 || !(CONTAINER.test(name) || /^\d+$/.test(name)));
  const [owner, key = 'the input'] = [names.at(-2), names.at(-1)];
  if (/^\d+$/.test(key)) return `${owner ?? 'the input'}[${key}]`;
  const name =
    owner &&
    (node?.kind === 'function' ||
      BARE_FIELD.test(key) ||
      owner.endsWith(']') ||
      owner.length + key.length <= MAX_PATH_LENGTH)
      ? `${owner}.${key}`
      : key;
  return name.replace(/Mock\d*$/, '').replace(/^(__|arg)\d+$/, 'the argument');
}

/** What can be said of each part of an input. */
function leavesOf(path: string[], input: Expr, draft: Draft, scope: PrintScope): Change[] {
  const label = draft.labels?.inputs.get(input);
  const name = nameOf(path, input);
  if (label) return [{ name, remarks: [{ text: `is ${label}`, weight: WEIGHT.value }] }];
  const parts = [...(partsOf(input.kind === 'partial' ? input.items[0]! : input) ?? [])];
  const inner = parts.flatMap(([key, node]) => leavesOf([...path, key], node, draft, scope));
  if (inner.length > 0) return inner;
  const remarks = remarksOn(input, scope);
  if (remarks.length > 0) return [{ name, remarks }];
  return input.slot?.isOptional ? [{ name, remarks: [{ text: 'is given', weight: WEIGHT.vague }] }] : [];
}

/** What can be said of a varied input, and not of the main path's. */
function changesOf({ kind, path, main, own }: Contrast, draft: Draft, scope: PrintScope): Change[] {
  const only = (name: string, text: string, weight: number): Change[] => [{ name, remarks: [{ text, weight }] }];
  const name = nameOf(path, own ?? main);
  const isSkipped = kind === 'call' && !own && main?.kind === 'call' && path.length > 0 && name !== 'call';
  if (
    isSkipped &&
    !draft.program.steps.some(({ expr }) => expr.kind === 'call' && calleeName(expr, scope) === name) &&
    isOnResult(main)
  )
    return only(name, NOT_CALLED, WEIGHT.edge);
  if (kind === 'call' || path.length === 0) return [];
  // A key that was merely replaced by another is not missed.
  const isSibling = (other: Contrast): boolean => other.path.slice(0, -1).join() === path.slice(0, -1).join();
  if (!own && kind === 'field' && draft.contrasts!.some((other) => !other.main && isSibling(other))) return [];
  // A stub holds only what is used.
  if (!own && main?.kind === 'function' && !main.slot?.isOptional) return [];
  if (!own && main?.slot?.isRest) return only(name, 'has fewer items', WEIGHT.vague);
  if (!own) return only(name, kind === 'setting' ? 'is not set' : 'is missing', WEIGHT.absence);

  const place = placesOf(draft.program).find(({ node }) => node === own);
  // An empty or negative value is its own reason.
  const isTelling = (remarksOn(own, scope)[0]?.weight ?? 0) >= WEIGHT.kind;
  const relation = place && !isTelling ? relationOf(place, main, draft.program) : undefined;
  let stub: Place | undefined = place?.parent;
  while (stub && stub.node.kind !== 'function') stub = stub.parent;
  if (stub?.node.kind === 'function') {
    const { node } = stub;
    const at = stub.parent ? path.indexOf(node.slot?.name ?? '') : 0;
    const stubName = nameOf(path.slice(0, Math.max(at, 0) + 1), node);
    if (node.items[0] === own && isNothing(main) && /^(object|partial)$/.test(own.kind))
      return only(stubName, FINDS_ONE, WEIGHT.edge);
    if (node.items[0] === own || node.throws || at === path.length - 1) return leavesOf([stubName], node, draft, scope);
    const text = plainTextOf(own, scope, MAX_REPLY_LENGTH);
    const weight = Math.max(WEIGHT.kind, remarksOn(own, scope)[0]?.weight ?? 0);
    const field = nameOf(withIndices(path, place!).slice(Math.max(at, 0) + 1), own);
    const said = relation ?? remarksOn(own, scope)[0]?.text ?? (text && `is ${text}`);
    const owner = /^(\w+)\.\w+$/.exec(stubName)?.[1];
    const isRecord =
      owner !== undefined && /\.(find|create|update|save|upsert)/.test(stubName) && wordsOf(owner) === owner;
    const flag =
      isRecord && /^is (true|false)$/.test(said ?? '')
        ? /^(?:is )?(active|\w+ed)$/.exec(wordsOf(field))?.[1]
        : undefined;
    if (flag) return only(`the ${singularOf(owner!)}`, `is ${said === 'is true' ? '' : 'not '}${flag}`, weight);
    const holder = isRecord ? `the ${singularOf(owner)}'s ${field}` : `${field} from ${stubName}`;
    return said ? only(holder, said, weight) : [];
  }

  const holder = place?.parent?.node.kind;
  if (holder && !/^(object|array|call|new|set|partial|escape)$/.test(holder)) {
    const text = plainTextOf(own, scope);
    return text ? only(name, `holds ${text}`, WEIGHT.kind) : [];
  }

  // The main path's variables and imports have no names in this test.
  const foreign: PrintScope = { ...scope, nameOfStep: String, nameOfImport: (of) => of.local };
  const known = new Set(main ? remarksOn(main, foreign).map(({ text }) => text) : []);
  const step = place && rootIndexOf(place);
  const { steps } = draft.program;
  const isOfEarlierCall =
    step !== undefined && step > 0 && step < steps.length - 1 && steps[step]!.expr.kind === 'call';
  // The history tells of that call, and its values are better read in the test.
  if (isOfEarlierCall) return [];
  const indexed = place ? withIndices(path, place) : path;
  const changes = leavesOf(indexed, own, draft, scope).flatMap((change) => {
    const remarks = change.remarks.filter(({ text }) => change.name !== nameOf(indexed, own) || !known.has(text));
    if (relation) remarks.unshift({ text: relation, weight: WEIGHT.kind });
    return remarks.length > 0 ? [{ name: change.name, remarks }] : [];
  });
  if (main) return changes;
  // It only holds the place of an argument that is left out.
  if (kind === 'argument' && own.kind === 'literal' && own.value === undefined) return [];
  // That it is there at all is the news.
  const [first] = changes;
  const isRemarkable = changes.length === 1 && first!.remarks[0]!.weight >= WEIGHT.kind;
  const list = own.kind === 'array' && own.items.length > 0 ? plainTextOf(own, scope) : undefined;
  if (list) return [{ name, remarks: [{ text: `is ${list}`, weight: WEIGHT.odd }, ...(first?.remarks ?? [])] }];
  if (
    isRemarkable ||
    (changes.length === 1 && own.kind === 'literal' && (own.isOdd || (typeof own.value === 'number' && !isId(name))))
  )
    return changes;
  const remarks = [{ text: 'is given', weight: WEIGHT.kind }];
  return first?.name === name && changes.length === 1
    ? [{ name, remarks: [...remarks, ...first.remarks] }]
    : [{ name, remarks }, ...changes];
}

function isNothing(value: Expr | undefined): boolean {
  return value?.kind === 'literal' && (value.value ?? null) === null;
}

/** A method of an object that an earlier step made. Any other call that only the main path has was just its way to make one. */
function isOnResult({ items: [callee] }: Expr): boolean {
  return callee!.kind === 'get' && callee!.items[0]!.kind === 'variable';
}

/** A contrast's path names no item of a list. This says which it is, where it is the input or holds it. */
function withIndices(path: string[], place: Place): string[] {
  const isItem = (each: Place | undefined): boolean => each?.parent?.node.kind === 'array';
  if (isItem(place)) return path.with(-1, `${path.at(-1)}[${place.index}]`);
  const { parent } = place;
  return isItem(parent) && path.length > 1 ? path.with(-2, `${path.at(-2)}[${parent!.index}]`) : path;
}

/** An object's fields, promised or not, or the arguments that the project's constructor or factory is given. */
function partsOf(node: Expr): Inputs | undefined {
  if (node.kind === 'object') return new Map(node.keys.map((key, at) => [key, node.items[at]!]));
  const [callee, value] = node.items;
  if (node.kind === 'call' && callee!.kind === 'get' && callee!.key === 'resolve' && value) return partsOf(value);
  return (node.kind === 'new' || node.kind === 'call') && node.items[0]!.kind === 'import' && node.items.length > 1
    ? argumentsOf(node)
    : undefined;
}
