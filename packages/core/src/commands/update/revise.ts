import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { errorMatchersFor, isBuiltInError } from '../../engine/authors/search/render/errors.ts';
import { callMatchersFor, matchersFor } from '../../engine/authors/search/render/matchers.ts';
import { freeVariableName } from '../../engine/authors/search/render/variables.ts';
import type { Mismatch, Seen, Thrown } from '../../shared/jobs/record.ts';
import { printSnapshot, printString } from '../../shared/print/literals.ts';
import type { LeftTest, UpdatedTest } from '../../shared/reports/update.ts';
import type { ExpectCall } from '../../shared/syntax/assertions.ts';
import { boundNames, contains } from '../../shared/syntax/nodes.ts';
import { readTest } from './cases.ts';
import { assertionOf, expressionOf } from './record.ts';
import { renamed } from './rename.ts';

const VALUE_MATCHERS =
  /^(toBe(Null|Undefined|NaN|CloseTo)?|to(Strict)?Equal|toMatchObject|toContain|toHave(Length|Property)|toThrow(Error)?)$/;

export type Refusal = Pick<LeftTest, 'reason' | 'next'>;

export interface RevisedTest {
  name: string;
  code: string;
  changes: UpdatedTest['changes'];
}

/** New code for some statements of a test. An empty list removes one. */
type Edits = Map<ts.Statement, string[]>;

const FIX_THE_CRASH = 'Fix the code. A crash is never recorded.';
export const DELETE_IT = 'Edit the test by hand, or delete it and run `testwright generate`.';

/** The test with its assertions changed to state what was seen. Its inputs and its calls stay. */
export function revise(
  path: string,
  subject: string,
  test: RevisedTest,
  mismatches: Mismatch[],
): RevisedTest | Refusal {
  const { title, body } = readTest(path, test.code);
  const statements = [...body.statements];
  const edits: Edits = new Map();
  let { name } = test;
  for (const mismatch of mismatches) {
    const statement = statements[mismatch.statement]!;
    const assertion = assertionOf(statement);
    const made =
      'thrown' in mismatch
        ? toThrowing(statement, statements, subject, mismatch.thrown)
        : toValue(statement, assertion!, mismatch, test.code);
    if (!(made instanceof Map)) return made;
    for (const [each, lines] of made) edits.set(each, lines);
    const isAsync = /\bawait\b|\.re(jects|solves)\b/.test(statement.getText());
    // A name states the outcome of the test's last call.
    if (!statements.slice(mismatch.statement + 1).some(checksCall)) name = renamed(name, assertion, mismatch, isAsync);
  }

  const edited = new MagicString(test.code);
  const changes = [...test.changes];
  let checked = new Set<string>();
  statements.forEach((statement, index) => {
    // Several assertions on one variable may now all say the same.
    if (!assertionOf(statement) || checksCall(statement)) checked = new Set();
    const next = statements[index + 1];
    if (next && !edits.has(next) && assertionOf(next) && !checksCall(next)) checked.add(squeezed(next.getText()));
    const lines = edits.get(statement)?.filter((line) => !checked.has(squeezed(line)));
    for (const line of lines ?? [statement.getText()]) checked.add(squeezed(line));
    if (!lines) return;
    if (lines.length > 0) edited.overwrite(statement.getStart(), statement.end, lines.join('\n'));
    else edited.remove(statement.pos, statement.end);
    const earlier = changes.findIndex(({ after }) => after === statement.getText());
    const change = { before: changes[earlier]?.before ?? statement.getText(), after: lines.join('\n') };
    changes[earlier === -1 ? changes.length : earlier] = change;
  });
  if (name !== test.name) edited.overwrite(title.getStart(), title.end, printString(name));
  return { name, code: edited.toString(), changes };
}

/** Code without what a formatter decides. */
export function squeezed(code: string): string {
  return code.replace(/[\s;]|,(?=\s*[)\]}])/g, '').replaceAll('"', "'");
}

function checksCall(statement: ts.Statement): boolean {
  const actual = assertionOf(statement)?.actual;
  return actual !== undefined && contains(actual, (node) => ts.isCallExpression(node) || ts.isNewExpression(node));
}

function toValue(statement: ts.Statement, assertion: ExpectCall, seen: Seen, code: string): Edits | Refusal {
  const { actual, modifiers, matcher } = assertion;
  const matchers = matchersOf(assertion, seen);
  if (!matchers) return { reason: `Its ${matcher} assertion states no value to record.`, next: DELETE_IT };
  // A server reports a crash as status 500, which must not be recorded either.
  if (/\.status(Code)?$/.test(actual.getText()) && seen.value.kind === 'primitive' && seen.value.value === 500)
    return { reason: 'It now responds 500, which may be a crash.', next: FIX_THE_CRASH };
  const isAwaited = modifiers.some((modifier) => modifier !== 'not');
  const isCall = matcher.startsWith('toThrow') && ts.isArrowFunction(actual);
  const value = isCall ? actual.body : actual;
  if (matcher.startsWith('toThrow') && (ts.isBlock(value) || / as never\b/.test(value.getText())))
    return { reason: 'It no longer throws, and the test was only about that.', next: DELETE_IT };

  if (ts.isVariableStatement(statement)) {
    const variable = statement.declarationList.declarations[0]!.name.getText();
    return new Map([[statement, [`const ${variable} = expect(${value.getText()}).resolves${matchers[0]};`]]]);
  }
  const text = `${isAwaited && !isCall ? 'await ' : ''}${value.getText()}`;
  if (matchers.length === 1 || ts.isIdentifier(value))
    return new Map([[statement, matchers.map((each) => `expect(${text})${each};`)]]);
  const variable = freeVariableName(['result'], (name) => new RegExp(`\\b${name}\\b`).test(code));
  const checks = matchers.map((each) => `expect(${variable})${each};`);
  return new Map([[statement, [`const ${variable} = ${text};`, ...checks]]]);
}

function matchersOf({ matcher, modifiers, node }: ExpectCall, { value, paths, part }: Seen): string[] | undefined {
  if (/^toHaveBeen\w*Called/.test(matcher)) return value.kind === 'array' ? callMatchersFor(value, paths) : undefined;
  if (modifiers.includes('rejects')) return matchersFor(value);
  if (!VALUE_MATCHERS.test(matcher) || (modifiers.includes('not') && !part)) return undefined;
  if (matcher === 'toHaveLength' && (value.kind === 'array' || value.kind === 'longText'))
    return [`.toHaveLength(${value.length})`];
  if (!part || (value.kind !== 'object' && value.kind !== 'array')) return matchersFor(value, paths);
  const path = node.arguments[0]!.getText();
  const isAbsent = part.kind === 'primitive' && part.value === undefined;
  return [isAbsent ? `.not.toHaveProperty(${path})` : `.toHaveProperty(${path}, ${printSnapshot(part)})`];
}

function expectsError({ matcher, modifiers }: ExpectCall): boolean {
  return modifiers.includes('rejects') || (matcher.startsWith('toThrow') && !modifiers.includes('not'));
}

function mentions(statement: ts.Statement, names: string[]): boolean {
  return contains(statement, (node) => ts.isIdentifier(node) && names.includes(node.text));
}

function toThrowing(statement: ts.Statement, all: ts.Statement[], subject: string, thrown: Thrown): Edits | Refusal {
  if (thrown.isCrash) return { reason: `The code now crashes: ${thrown.message}`, next: FIX_THE_CRASH };
  const assertion = assertionOf(statement);
  const whole = assertion?.actual ?? expressionOf(statement);
  if (!whole || thrown.isFromTest)
    return { reason: `It fails in a way that cannot be recorded: ${thrown.message}`, next: DELETE_IT };

  // Only a class that the test names already is sure to be imported.
  const isNamed = !isBuiltInError(thrown.type) && all.some((each) => mentions(each, [thrown.type]));
  const [throwing] = errorMatchersFor(thrown, false, isNamed ? thrown.type : undefined);
  const rejecting = errorMatchersFor(thrown, true).at(-1)!;
  const isRejection = assertion?.modifiers.includes('rejects') ?? false;
  if (assertion && expectsError(assertion)) {
    const stated = (isRejection ? rejecting : throwing)!;
    const isUnchanged = squeezed(assertion.node.getText()).endsWith(squeezed(stated));
    // An unchanged error means that the call throws before it makes its promise.
    if (isUnchanged) return new Map([[statement, [`expect(() => ${whole.getText()})${throwing};`]]]);
    const revised = statement.getText().replace(assertion.node.getText(), () => `expect(${whole.getText()})${stated}`);
    return new Map([[statement, [revised]]]);
  }

  const later = all.slice(all.indexOf(statement) + 1);
  const names = ts.isVariableStatement(statement) ? boundNames(statement.declarationList.declarations[0]!.name) : [];
  const isSetUp = names.length > 0 && !names.includes('result') && !whole.getText().includes(subject);
  if (!assertion && (isSetUp || later.some((each) => !assertionOf(each) || checksCall(each))))
    return { reason: `Its set-up now throws: ${thrown.message}`, next: DELETE_IT };
  const dependent = later.filter((each) => mentions(each, names));
  const edits: Edits = new Map(dependent.map((each) => [each, []]));

  const inner = ts.isAwaitExpression(whole) || ts.isVoidExpression(whole) ? whole.expression : whole;
  const text = inner.getText();
  const pending = all.find((each) => ts.isVariableStatement(each) && each.getText().startsWith(`const ${text} =`));
  if (ts.isAwaitExpression(whole) && pending) {
    // The handler must be in place before the timers run.
    edits.set(pending, [`const rejection = expect(${expressionOf(pending)!.getText()})${rejecting};`]);
    return edits.set(statement, ['await rejection;']);
  }
  if (ts.isAwaitExpression(whole) || assertion?.modifiers.includes('resolves'))
    return edits.set(statement, [`await expect(${text})${rejecting};`]);
  if (contains(inner, ts.isAwaitExpression))
    return edits.set(statement, [`await expect(async () => ${text})${rejecting};`]);
  const call = assertion?.matcher.startsWith('toThrow')
    ? text
    : `() => ${ts.isBinaryExpression(inner) ? `{ ${text}; }` : text}`;
  return edits.set(statement, [`expect(${call})${throwing};`]);
}
