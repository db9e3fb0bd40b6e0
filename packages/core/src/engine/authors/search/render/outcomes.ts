// The "what happens" of a title.
import type { FileFacts } from '../../../../shared/facts.ts';
import type { Assertion, Draft } from '../../../../shared/jobs/search.ts';
import { isFailureText } from '../../../../shared/name-meanings.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { printSnapshot } from '../../../../shared/print/literals.ts';
import { hasNode, someNode, type Expr } from '../../../../shared/program.ts';
import type { Snapshot } from '../../../../shared/snapshot.ts';
import { mockInWords, ownerOf } from './circumstances.ts';
import { differingArguments, differingFields } from './differences.ts';
import { errorInWords, quotationOf } from './errors.ts';
import { calleeName, RETURNED_FUNCTION } from './history.ts';
import { argumentsInWords } from './inputs-in-words.ts';
import { at } from './matchers.ts';
import { predicateOf, purposeOf, summaryOf } from './purpose.ts';
import { describe, fieldsOf, isLiteral, isStatus, listOf, stateOf, withArticle } from './values-in-words.ts';

const MAX_ARGUMENTS_LENGTH = 40;
/** It names a result, and does not say of what. */
const NOUN_PHRASE = /^(returns|yields) the (?!.*\b(by|of|for|from|in|at|to|with|after)\b)/;

/**
 * Best first. `doc` is the subject's doc comment. `isCause`: the title will go on to say why.
 * `saysWhen`: it will go on to say why, or to name all the inputs.
 */
export function outcomesOf(
  draft: Draft,
  facts: FileFacts,
  scope: PrintScope,
  doc: string | undefined,
  { isCause, saysWhen }: { isCause: boolean; saysWhen: boolean },
): string[] {
  const lead = leadOf(draft, scope);
  if (draft.thrown) return failuresOf(draft, isCause).map((outcome) => lead + outcome);
  const warning = draft.isMainPath ? undefined : warningOf(draft);
  if (warning) return [warning];
  const assertion = headlineOf(draft)!;
  const { target, snapshot } = assertion;
  const subject = facts.subjects[draft.subject]!;
  const isResult = target.on === 'result' || target.on === 'identity';
  const stated = isResult ? resultOf(draft, assertion) : effectOf(draft, assertion, facts, scope);
  if (lead) return [isResult ? lead + stated : stated];

  const isIdle = !isResult && snapshot.kind === 'array' && snapshot.length === 0;
  const sent = draft.assertions.find((each) => /^(calls|mockTarget)$/.test(each.target.on) && at(each.snapshot, [0]));
  if (draft.isMainPath && stated === 'returns true' && sent)
    return [`${stated} and calls ${mockNameOf(sent.target, draft, facts)}`, stated];
  const isCheck = /^(validate|assert|check|ensure|verify)/.test(subject.titles.at(-1)!);
  if (isCheck && stated === 'returns undefined') return ['does not throw', stated];
  const predicate = draft.isMainPath && !saysWhen && stated === 'returns true' && predicateOf(subject);
  if (predicate) return [`${stated} for ${predicate}`, stated];
  if (isIdle || target.on === 'console' || (isResult ? !isSuccess(snapshot) : reportsFailure(draft))) return [stated];
  const handedBack = isResult && !draft.isMainPath ? argumentReturnedBy(draft, snapshot, scope) : undefined;
  if (handedBack) return [`returns ${handedBack}`, stated];
  const gives = isResult ? verbOf(draft, draft.program.steps.length - 1) : undefined;
  const purpose = purposeOf(subject, facts, gives);
  // `returns the fee when …` only repeats the function's name, where `returns 5 when …` states a rule.
  const isRepeat = saysWhen && isShort(snapshot) && purpose?.startsWith(`${gives} the `);
  const isNoun = draft.isMainPath && !saysWhen && gives !== undefined && NOUN_PHRASE.test(purpose ?? '');
  const named = isNoun ? purpose + argumentsInWords(draft.program.steps.at(-1)!.expr, purpose!) : purpose;
  const purposes = [draft.isMainPath ? summaryOf(doc) : undefined, isRepeat ? undefined : named].filter(
    (each) => each !== undefined,
  );
  // Off the main path, what differs in the outcome is the point, and a function may well not do what its name says.
  const isUsual =
    isResult && draft.mainResult !== undefined && printSnapshot(draft.mainResult) === printSnapshot(snapshot);
  const isTelling =
    !draft.isMainPath &&
    !isUsual &&
    (!isResult || target.on === 'identity' || isShort(snapshot) || differingFields(draft, assertion) !== undefined);
  const isNameless =
    draft.isMainPath &&
    snapshot.kind === 'object' &&
    !summaryOf(doc) &&
    (!purpose || purpose === `${gives} the ${subject.titles.at(-1)}`);
  const effects = draft.assertions.flatMap((each) => {
    const difference = differingArguments(draft, each);
    // A name such as `client` or `get` says less than what the function asks of its dependency.
    if (isNameless && each.target.on === 'mockTarget' && at(each.snapshot, [0]))
      return [effectOf(draft, each, facts, scope)];
    return difference ? [`calls ${mockNameOf(each.target, draft, facts)} ${difference}`] : [];
  });
  if (isTelling && isResult) return [stated, ...effects];
  return [...effects, ...(isTelling ? [] : purposes), stated];
}

/** A title can hold all of it. */
function isShort(snapshot: Snapshot): boolean {
  if (snapshot.kind === 'array') return describe(snapshot).startsWith('[');
  return isLiteral(snapshot) || snapshot.kind === 'close';
}

function mockNameOf(target: Assertion['target'], { program }: Draft, { mockTargets }: FileFacts): string {
  if (target.on === 'mockTarget') return mockInWords(mockTargets[target.mockTarget]!);
  const { node } = target as { node: Expr };
  return [ownerOf(node, program), node.slot?.name ?? 'the callback'].filter(Boolean).join('.');
}

/** Such as `path unchanged` or `max`: the one argument that the result equals. */
function argumentReturnedBy({ program }: Draft, result: Snapshot, scope: PrintScope): string | undefined {
  const { expr } = program.steps.at(-1)!;
  const isData = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'array' || kind === 'object';
  // Arithmetic gives these by chance.
  if (expr.kind !== 'call' || /^-?[012]$/.test(printSnapshot(result))) return undefined;
  const [first, ...others] = expr.items
    .slice(1)
    .filter((each) => !someNode(each, (node) => !isData(node)) && printExpr(each, scope) === printSnapshot(result));
  if (!first?.slot || first.slot.isRest || others.length > 0) return undefined;
  return first === expr.items[1]
    ? `${first.slot.name} unchanged`
    : result.kind === 'array'
      ? undefined
      : first.slot.name;
}

/** What a name says before the outcome, where that is the outcome of a later call than the subject's. */
export function leadOf({ program: { steps }, subject }: Draft, scope: PrintScope): string {
  const last = steps.at(-1)!;
  if (last.subject === subject || isListing(last.expr)) return '';
  const name = calleeName(last.expr, scope);
  return name === RETURNED_FUNCTION ? 'returns a function that ' : `${name} `;
}

function headlineOf({ assertions, program }: Draft): Assertion | undefined {
  return (
    assertions.find(({ target }) => target.on === 'result' && target.step === program.steps.length - 1) ??
    assertions.findLast(isChainLinkWithArguments) ??
    assertions.findLast(({ snapshot }) => snapshot.kind !== 'array' || snapshot.length > 0) ??
    assertions.at(-1)
  );
}

/** Of a chain such as `res.status(401).end()`, the call that is given something says what happens. */
function isChainLinkWithArguments({ target, snapshot }: Assertion): boolean {
  const isLink = target.on === 'calls' && target.node.kind === 'function' && target.node.returnsThis === true;
  return isLink && at(snapshot, [0, 0]) !== undefined;
}

/** Off the main path, a message on the console says best what the test is about. */
function warningOf({ assertions }: Draft): string | undefined {
  const logged = assertions.find(({ target }) => target.on === 'console');
  const message = at(logged?.snapshot, [0, 0]);
  const quoted = message?.kind === 'primitive' && typeof message.value === 'string' && quotationOf(message.value);
  return quoted ? `logs ${quoted}` : undefined;
}

function failuresOf({ thrown, handlings, program }: Draft, isCause: boolean): string[] {
  const isOwnError = (node: Expr): boolean =>
    node.kind === 'function' &&
    node.throws === true &&
    someNode(node, (inner) => inner.kind === 'literal' && inner.value === thrown!.message);
  if (hasNode(program, isOwnError)) return ['passes on the error'];
  const [brief, saying] = errorInWords(thrown!, handlings.at(-1)!.as === 'promise');
  // With no known cause, the message is the best account of it.
  return isCause || !saying ? [brief, saying ?? brief] : [saying];
}

/** It is something that the function was asked for, and not a refusal or a lack. */
export function isSuccess(snapshot: Snapshot): boolean {
  if (snapshot.kind === 'primitive' && isFailureText(String(snapshot.value))) return false;
  if (snapshot.kind === 'primitive')
    return snapshot.value === 0 || (Boolean(snapshot.value) && snapshot.value !== true);
  if (snapshot.kind === 'array') return snapshot.length > 0;
  if (snapshot.kind !== 'object') return true;
  const isRefusal = (key: string, index: number): boolean => {
    const item = snapshot.items[index]!;
    const isSet = item.kind === 'primitive' ? Boolean(item.value) : item.kind !== 'array' || item.length > 0;
    if (isStatus(key, item)) return true;
    return /^errors?$/.test(key) ? isSet : /^(ok|success|(is)?valid)$/i.test(key) && !isSet;
  };
  return snapshot.keys.length > 0 && !snapshot.keys.some(isRefusal);
}

/** A mock is handed an error or a failing status, so the function did not do what its name says. */
function reportsFailure({ assertions }: Draft): boolean {
  return assertions.some(({ target, snapshot }) => {
    const given = target.on === 'calls' ? at(snapshot, [0, 0]) : undefined;
    const isError = given?.kind === 'object' && /(Error|Exception)$/.test(given.type ?? '');
    return isError || (target.on === 'calls' && isStatus(target.node.slot?.name ?? '', given));
  });
}

/** `Array.from(result)`, which only shows what the subject gave. */
function isListing({ kind, items: [callee] }: Expr): boolean {
  return kind === 'call' && callee?.kind === 'get' && callee.key === 'from' && callee.items[0]!.kind === 'global';
}

function verbOf({ handlings, program }: Draft, step: number): string {
  const handling = handlings[step]!.as;
  return handling === 'list' || handling === 'asyncList' || isListing(program.steps[step]!.expr) ? 'yields' : 'returns';
}

function resultOf(draft: Draft, assertion: Assertion): string {
  const { target, snapshot } = assertion;
  if (target.on !== 'result') return 'returns the object that it was given';
  const { expr } = draft.program.steps[target.step]!;
  const label = draft.labels?.result;
  const fields = differingFields(draft, assertion) ?? fieldsOf(assertion);
  const type = snapshot.kind === 'object' ? snapshot.type : undefined;
  if (expr.kind === 'new')
    return `creates ${(label && quotationOf(label)) ?? `${withArticle(type ?? 'instance')}${fields ? ` that has ${fields}` : ''}`}`;
  const verb = expr.kind === 'import' ? 'holds' : verbOf(draft, target.step);
  const whole = describe(snapshot);
  return `${verb} ${label ?? (fields && (type || draft.mainResult) && !whole.startsWith('{') ? fields : whole)}`;
}

function effectOf(draft: Draft, assertion: Assertion, facts: FileFacts, scope: PrintScope): string {
  const { target, snapshot } = assertion;
  switch (target.on) {
    case 'calls':
    case 'mockTarget':
      return callsInWords(mockNameOf(target, draft, facts), snapshot);
    case 'console':
      return logInWords(target.method, snapshot);
    case 'argument': {
      const name = scope.named.get(target.node)!;
      return snapshot.kind === 'object'
        ? `leaves ${stateOf(name, assertion)}`
        : `leaves ${name} as ${describe(snapshot)}`;
    }
    default:
      return `leaves ${stateOf(scope.nameOfStep(draft.program.steps[target.step]!.id), assertion)}`;
  }
}

export function logInWords(method: string, calls: Snapshot): string {
  const what = { warn: 'a warning', error: 'an error' }[method] ?? 'a message';
  return `logs ${calls.kind === 'array' && calls.length > 0 ? what : 'nothing'}`;
}

export function callsInWords(name: string, calls: Snapshot): string {
  if (calls.kind !== 'array' || calls.length === 0) return `does not call ${name}`;
  if (calls.length > 1) return `calls ${name} ${calls.length === 2 ? 'twice' : `${calls.length} times`}`;
  const [call] = calls.items;
  const args = call?.kind === 'array' ? call.items.filter(({ kind }) => kind !== 'opaque' && kind !== 'function') : [];
  const told = [args, args.slice(0, 1)].map((some) => listOf(some.map(describe)));
  const short = told.find((text) => text.length <= MAX_ARGUMENTS_LENGTH && !text.includes('an object with'));
  return short ? `calls ${name} with ${short}` : `calls ${name}`;
}
