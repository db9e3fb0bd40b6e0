import type { FileFacts } from '../../analyse/facts.ts';
import type { Expr } from '../program.ts';
import type { Assertion } from '../refine/assertions.ts';
import type { Draft } from '../refine/refine.ts';
import type { Snapshot } from '../run/snapshot.ts';
import { printExpr, type Scope } from './expressions.ts';
import { printSnapshot } from './literals.ts';

const MAX_VALUE_LENGTH = 32;
const MAX_INPUT_LENGTH = 48;
const MAX_MESSAGE_LENGTH = 50;

/** Names for a test, best first: its outcome, then the condition or the input that leads to it. */
export function namesFor(draft: Draft, facts: FileFacts, scope: Scope): string[] {
  const { steps } = draft.program;
  const own = steps.findLastIndex(({ subject }) => subject === draft.subject);
  const last = steps.length - 1;
  const calledAt = (index: number): string => calleeName(steps[index]!.expr, scope);
  const isAboutLast = draft.thrown !== undefined || headline(draft)?.target.on === 'result';
  const outcome =
    isAboutLast && own !== last
      ? `makes ${calledAt(last)} ${outcomeOf(draft, facts, scope).replace(/^(\w+?)s\b/, '$1')}`
      : outcomeOf(draft, facts, scope);

  const plain = { ...scope, isTyped: false, named: new Map<Expr, string>() };
  const inputs = [...new Set([last, own, 0])].flatMap((index) => inputOf(steps[index]!.expr, plain) ?? []);
  const earlier = steps
    .slice(0, own)
    .flatMap((step, index) =>
      step.expr.kind === 'call' && (index > 0 || step.subject !== undefined) ? [calledAt(index)] : [],
    );
  const history = earlier.length > 0 ? [`after ${listOf([...new Set(earlier)])}`] : [];
  const when = draft.condition ? [`when ${draft.condition}`] : [];
  const message = draft.thrown && draft.thrown.message.split(/(?<=\w)[.:]\s|\n/)[0]!.replace(/\.$/, '');
  const saying = message && message.length <= MAX_MESSAGE_LENGTH ? [`"${message}"`] : [];
  const qualifiers = [
    when,
    ...inputs.slice(0, 1).map((input) => [input]),
    history,
    saying,
    ...inputs.map((input) => [...history, input]),
    ...inputs.map((input) => [input, ...when]),
    ...inputs.slice(1).map((input) => [inputs[0]!, input.replace(/^(for|with)/, 'and')]),
  ];
  return [...qualifiers.filter((parts) => parts.length > 0).map((parts) => [outcome, ...parts].join(' ')), outcome].map(
    (name) => name.replaceAll("'", '"'),
  );
}

function headline({ assertions, program }: Draft): Assertion | undefined {
  return (
    assertions.find(({ target }) => target.on === 'result' && target.step === program.steps.length - 1) ??
    assertions.at(-1)
  );
}

function outcomeOf(draft: Draft, facts: FileFacts, scope: Scope): string {
  const isAsync = draft.handlings.at(-1)!.as === 'promise';
  if (draft.thrown) return isAsync ? 'rejects' : 'throws';
  const { target, snapshot } = headline(draft)!;
  const times = snapshot.kind === 'array' ? snapshot.length : 0;
  const calls = (name: string): string =>
    times === 0
      ? `does not call ${name}`
      : `calls ${name}${times === 1 ? '' : times === 2 ? ' twice' : ` ${times} times`}`;
  switch (target.on) {
    case 'calls':
      return calls(scope.named.get(target.node)!);
    case 'edge':
      return calls(facts.edges[target.edge]!.name.replace(/Mock\d*$/, ''));
    case 'console':
      return times === 0
        ? 'logs nothing'
        : `logs ${{ warn: 'a warning', error: 'an error' }[target.method as string] ?? 'a message'}`;
    case 'identity':
      return 'returns the object that it was given';
    case 'argument':
      return `leaves ${scope.named.get(target.node)} as ${describe(snapshot)}`;
    case 'state':
      return `leaves ${scope.nameOfStep(draft.program.steps[target.step]!.id)} with ${fieldsOf(headline(draft)!) ?? describe(snapshot)}`;
    default: {
      const { expr } = draft.program.steps[target.step]!;
      if (expr.kind === 'new')
        return fieldsOf(headline(draft)!)
          ? `starts with ${fieldsOf(headline(draft)!)}`
          : `creates ${describe(snapshot)}`;
      const handling = draft.handlings[target.step]!.as;
      const value = snapshot.kind === 'object' && snapshot.type && fieldsOf(headline(draft)!);
      return `${expr.kind === 'get' || expr.kind === 'import' ? 'holds' : handling === 'promise' ? 'resolves to' : handling === 'value' ? 'returns' : 'yields'} ${value || describe(snapshot)}`;
    }
  }
}

/** Such as `year 2024 and month 2`: the fields that the test is about, if they are short. */
function fieldsOf({ snapshot, paths }: Assertion): string | undefined {
  if (snapshot.kind !== 'object') return undefined;
  const simple = snapshot.keys.flatMap((key, index) => {
    const item = snapshot.items[index]!;
    const isShort =
      (item.kind === 'primitive' && item.value !== undefined && printSnapshot(item).length <= 16) ||
      item.kind === 'close';
    return isShort ? [{ key, text: `${key} ${describe(item)}` }] : [];
  });
  const needed = simple.filter(({ key }) => paths.some(([first]) => first === key));
  const shown = simple.length <= 2 ? simple : needed.slice(0, 3);
  return shown.length > 0 ? listOf(shown.map(({ text }) => text)) : undefined;
}

export function describe(snapshot: Snapshot): string {
  if (snapshot.kind === 'close') return snapshot.value === 0 ? '0' : `about ${Number(snapshot.value.toPrecision(3))}`;
  if (snapshot.kind === 'primitive' && snapshot.value === '') return 'an empty string';
  if (snapshot.kind === 'array' && snapshot.length === 0)
    return snapshot.type === 'Array' ? 'an empty array' : 'no bytes';
  if (snapshot.kind === 'date')
    return Number.isNaN(snapshot.time)
      ? 'an invalid date'
      : new Date(snapshot.time).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  const text = printSnapshot(snapshot);
  if (text.length <= MAX_VALUE_LENGTH && !/expect\.|new /.test(text)) return text === '{}' ? 'an empty object' : text;
  if (snapshot.kind === 'array') {
    const [only] = snapshot.items;
    return snapshot.length === 1 && only && only.kind !== 'primitive'
      ? describe(only)
      : `${snapshot.length} ${snapshot.type === 'Array' ? 'item' : 'byte'}${snapshot.length === 1 ? '' : 's'}`;
  }
  if (snapshot.kind === 'collection')
    return `a ${snapshot.type} of ${snapshot.items.length / (snapshot.type === 'Map' ? 2 : 1)}`;
  if (snapshot.kind !== 'object') return snapshot.kind === 'function' ? 'a function' : 'text';
  const tag = snapshot.items[snapshot.keys.findIndex((key) => /^(type|kind|status)$/.test(key))];
  if (!snapshot.type && tag?.kind === 'primitive' && typeof tag.value === 'string')
    return `${withArticle(tag.value)} object`;
  return snapshot.type ? withArticle(snapshot.type) : listOf(snapshot.keys.slice(0, 3)) || 'an object';
}

/** The arguments if they are short, else which of them are given. */
function inputOf(expr: Expr, scope: Scope): string | undefined {
  const args = expr.kind === 'call' || expr.kind === 'new' || expr.kind === 'set' ? expr.items.slice(1) : [];
  if (args.length === 0) return undefined;
  const isData = (node: Expr): boolean =>
    node.kind !== 'function' && node.kind !== 'variable' && node.items.every(isData);
  const text = listOf(
    args.map((arg) =>
      printExpr(arg, scope)
        .replace(/^new \w+Array\((.*)\)$/, '$1')
        .replace(/^new /, ''),
    ),
  );
  if (args.every(isData) && text.length <= MAX_INPUT_LENGTH) return `for ${text}`;
  const details = args.flatMap((arg): { item: Expr; name?: string }[] =>
    arg.kind === 'object'
      ? arg.items.map((item, index) => ({ item, name: arg.keys[index]! }))
      : [{ item: arg, name: arg.slot?.name }],
  );
  const told = details.flatMap(({ item, name }) => {
    if (item.kind === 'function') return item.throws ? [`a failing ${name}`] : item.slot?.isOptional ? [name!] : [];
    const value = printExpr(item, scope);
    return name && isData(item) && value.length <= 24 ? [`${name} ${value}`] : [];
  });
  return told.length > 0 ? `with ${listOf(told.slice(-3))}` : undefined;
}

function calleeName(expr: Expr, scope: Scope): string {
  const callee = expr.kind === 'call' || expr.kind === 'new' ? expr.items[0]! : expr;
  if (callee.kind === 'get' || callee.kind === 'set') return callee.key;
  return callee.kind === 'wait'
    ? 'time pass'
    : callee.kind === 'variable'
      ? `the returned function`
      : printExpr(callee, scope);
}

function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

function listOf(items: string[]): string {
  return items.length <= 1 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}
