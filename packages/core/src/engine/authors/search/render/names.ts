import type { FileFacts } from '../../../../shared/facts.ts';
import type { Assertion, Draft } from '../../../../shared/jobs/search.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { printPrimitive } from '../../../../shared/print/literals.ts';
import type { Expr } from '../../../../shared/program.ts';
import { describe, fieldsOf, listOf, stateOf } from './values-in-words.ts';

const MAX_INPUT_LENGTH = 52;
const MAX_DETAIL_LENGTH = 28;
const MAX_MESSAGE_LENGTH = 64;
const RETURNED_FUNCTION = 'the returned function';

/** Names for a test, best first: its outcome, then the condition or the input that leads to it. */
export function namesFor(draft: Draft, facts: FileFacts, scope: PrintScope): string[] {
  const { steps } = draft.program;
  const own = steps.findLastIndex(({ subject }) => subject === draft.subject);
  const last = steps.length - 1;
  const calledAt = (index: number): string => calleeName(steps[index]!.expr, scope);
  const direct = outcomeOf(draft, facts, scope);
  const isAboutLast = draft.thrown !== undefined || headline(draft)?.target.on === 'result';
  const lead = isAboutLast ? leadOf(draft, scope) : '';
  const outcome = lead + direct;

  const [input, ...otherInputs] = [...new Set([last, own, 0])].flatMap(
    (index) => inputOf(draft, index, { ...scope, isTyped: false, isLoose: false, named: new Map() }) ?? [],
  );
  const earlier = steps.flatMap(({ expr, subject }, index) =>
    (index !== own || (index > 0 && own !== last)) &&
    index < last &&
    (expr.kind === 'wait' || (expr.kind === 'call' && (index > 0 || subject !== undefined)))
      ? [calledAt(index)]
      : [],
  );
  const made = last > 0 && steps[0]!.expr.items.length > 1 ? optionsOf(steps[0]!.expr) : undefined;
  const history = earlier.length > 0 ? `after ${listOf([...new Set(earlier)].slice(-3))}` : undefined;
  const when = draft.condition ? `when ${draft.condition}` : undefined;
  const sentence = draft.thrown && gistOf(draft.thrown.message);
  const saying =
    sentence && sentence.length <= MAX_MESSAGE_LENGTH && !when ? `"${sentence.replaceAll('"', '')}"` : undefined;
  const context = history ?? input;
  const qualifiers = [
    [when],
    ...(saying
      ? [
          [
            saying,
            last === 0 && input?.startsWith('for') && saying.length + input.length < MAX_MESSAGE_LENGTH ? input : '',
          ],
        ]
      : []),
    ...(history && input && history.length + input.length < MAX_INPUT_LENGTH ? [[input, history]] : []),
    ...(made && context && !history && made.length + context.length < MAX_INPUT_LENGTH ? [[context, made]] : []),
    [context],
    [input, when],
    [input, history],
    [saying, context],
    ...otherInputs.map((other) => [input, other.replace(/^(for|with)/, 'and')]),
  ].filter((parts) => !parts.includes(undefined));
  return [...qualifiers.map((parts) => [outcome, ...parts].join(' ').trim()), outcome].map((name) =>
    name.replace(/\\\\|\\?'/g, (match) => (match === '\\\\' ? '\\' : '"')),
  );
}

/** What a name says before the outcome, where that is the outcome of a later call than the subject's. */
export function leadOf({ program: { steps }, subject }: Draft, scope: PrintScope): string {
  const last = steps.at(-1)!;
  if (last.subject === subject) return '';
  const name = calleeName(last.expr, scope);
  return name === RETURNED_FUNCTION ? 'returns a function that ' : `${name} `;
}

/** Such as `with style "percent"`: the plain options that an object was made with. */
function optionsOf({ items }: Expr): string | undefined {
  const options = items.flatMap((item) =>
    item.kind === 'object'
      ? item.items.flatMap((value, at) =>
          value.kind === 'literal' && value.slot?.isOptional ? `${item.keys[at]} ${printPrimitive(value.value)}` : [],
        )
      : [],
  );
  return options.length > 0 && options.length <= 2 ? `with ${listOf(options)}` : undefined;
}

/** A message's first sentence, or if that is long, the part before its details. */
function gistOf(message: string): string {
  const sentence = message.split(/(?<=\w)\.(\s|$)|\n/)[0]!;
  return sentence.length <= MAX_MESSAGE_LENGTH ? sentence : /^.{16,63}?(?=[:,;] )|^.{1,63}(?= )|.*/.exec(sentence)![0];
}

function headline({ assertions, program }: Draft): Assertion | undefined {
  return (
    assertions.find(({ target }) => target.on === 'result' && target.step === program.steps.length - 1) ??
    assertions.at(-1)
  );
}

function outcomeOf(draft: Draft, facts: FileFacts, scope: PrintScope): string {
  if (draft.thrown) return draft.handlings.at(-1)!.as === 'promise' ? 'rejects' : 'throws';
  const assertion = headline(draft)!;
  const { target, snapshot } = assertion;
  const times = snapshot.kind === 'array' ? snapshot.length : 0;
  const calls = (name: string): string =>
    times === 0
      ? `does not call ${name}`
      : `calls ${name}${times === 1 ? '' : times === 2 ? ' twice' : ` ${times} times`}`;
  switch (target.on) {
    case 'calls':
      return calls(scope.named.get(target.node)!);
    case 'mockTarget':
      return calls(facts.mockTargets[target.mockTarget]!.name.replace(/Mock\d*$/, ''));
    case 'console':
      return times === 0
        ? 'logs nothing'
        : `logs ${{ warn: 'a warning', error: 'an error' }[target.method as string] ?? 'a message'}`;
    case 'identity':
      return 'returns the object that it was given';
    case 'argument':
      return `leaves ${scope.named.get(target.node)} as ${describe(snapshot)}`;
    case 'state':
      return `leaves ${scope.nameOfStep(draft.program.steps[target.step]!.id)} ${stateOf(assertion)}`;
    default: {
      const { expr } = draft.program.steps[target.step]!;
      const handling = draft.handlings[target.step]!.as;
      const value =
        draft.labels?.result ?? (snapshot.kind === 'object' && snapshot.type ? fieldsOf(assertion) : undefined);
      if (expr.kind === 'new')
        return draft.labels?.result || !value ? `creates ${value ?? describe(snapshot)}` : `starts with ${value}`;
      if (snapshot.kind === 'primitive' && snapshot.value === undefined && isVoid(expr, facts)) return 'completes';
      const verb =
        expr.kind === 'get' || expr.kind === 'import'
          ? 'holds'
          : handling === 'promise'
            ? 'resolves to'
            : handling === 'value'
              ? 'returns'
              : 'yields';
      return `${verb} ${value ?? describe(snapshot)}`;
    }
  }
}

/** A step's receiver and arguments if they are short, else the most telling of them by name. */
function inputOf({ program, labels }: Draft, index: number, scope: PrintScope): string | undefined {
  const { expr } = program.steps[index]!;
  const args = expr.kind === 'call' || expr.kind === 'new' || expr.kind === 'set' ? expr.items.slice(1) : [];
  const labelOf = (node: Expr | undefined): string | undefined => {
    const made = node?.kind === 'variable' ? program.steps.find(({ id }) => id === node.step)!.expr : node;
    return made && labels?.inputs.get(made);
  };
  const isData = (node: Expr): boolean =>
    node.kind !== 'function' && node.kind !== 'variable' && node.items.every(isData);
  const textOf = (node: Expr): string | undefined =>
    labelOf(node) ??
    (isData(node)
      ? printExpr(node, scope)
          .replace(/^\w+Array\.from\(\{ length: (\d+) .*$/, '$1 bytes')
          .replace(/^(?:new \w+Array|new Date|\w+Array\.from)\((.*)\)$/, '$1')
          .replace(/^new /, '')
      : undefined);
  const receiver = expr.kind === 'call' && expr.items[0]!.kind === 'get' ? labelOf(expr.items[0]!.items[0]) : undefined;
  const texts = [...(receiver ? [receiver] : []), ...args.map(textOf)];
  if (texts.length === 0) return undefined;
  if (!texts.includes(undefined) && listOf(texts as string[]).length <= MAX_INPUT_LENGTH)
    return `for ${listOf(texts as string[])}`;

  const detailsOf = (item: Expr, name: string | undefined): { text: string; weight: number }[] => {
    if (item.kind === 'function')
      return item.throws
        ? [{ text: `a failing ${name}`, weight: 3 }]
        : item.slot?.isOptional && name
          ? [{ text: name, weight: 2 }]
          : [];
    if (item.kind === 'object' && item.items.length > 0)
      return item.items.flatMap((inner, at) => detailsOf(inner, item.keys[at]));
    const value = item.kind === 'new' && item.items.length === 1 ? undefined : textOf(item);
    if (!name || value === undefined || value === 'undefined' || value.length > MAX_DETAIL_LENGTH)
      return item.kind === 'array' ? item.items.flatMap((inner) => detailsOf(inner, undefined)) : [];
    // A value that shrinking could not make plain, or an option that it could not drop, is one that matters.
    const matters = item.slot?.isOptional || item.kind === 'get' || (item.kind === 'literal' && item.isOdd);
    return [{ text: `${name} ${item.kind === 'get' ? item.key : value}`, weight: matters ? 2 : 1 }];
  };
  const details = args.flatMap((arg) => detailsOf(arg, arg.slot?.name));
  const telling = details.toSorted((a, b) => b.weight - a.weight).slice(0, 2);
  return telling.length > 0
    ? `with ${listOf([...new Set(details.filter((each) => telling.includes(each)).map(({ text }) => text))])}`
    : undefined;
}

function isVoid(expr: Expr, { shapes }: FileFacts): boolean {
  const returns = expr.kind === 'call' && expr.returns !== undefined ? shapes[expr.returns] : undefined;
  return returns?.kind === 'constant';
}

function calleeName(expr: Expr, scope: PrintScope): string {
  const callee = expr.kind === 'call' || expr.kind === 'new' ? expr.items[0]! : expr;
  if (callee.kind === 'get' || callee.kind === 'set') return callee.key;
  if (callee.kind === 'wait') return `${printExpr(callee.items[0]!, scope)} ms`;
  const name = printExpr(callee, scope);
  return callee.kind === 'variable' && name !== 'unsubscribe' ? RETURNED_FUNCTION : name;
}
