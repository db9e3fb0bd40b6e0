import { ts } from 'ts-morph';
import type { TestBaseline } from '../../shared/jobs/baseline.ts';
import type { AssertionFault } from '../../shared/reports/score.ts';
import { expectCallOf, isTautology, isWeak, type ExpectCall } from '../../shared/syntax/assertions.ts';
import {
  accessedKey,
  contains,
  functionName,
  isFunctionNode,
  parse,
  rootOf,
  unwrap,
  walk,
} from '../../shared/syntax/nodes.ts';
import { declarationsOf, declaredTestsOf, type DeclaredTest } from './declared-tests.ts';

/** Ways to check a result that `expect` does not count. */
const OTHER_CHECKS = /^(assert|should|expect(?!$)|verify|check|ensure|(get|find)(All)?By[A-Z])/;
/** The same as a method: supertest's `.expect(200)`, `sinon.assert.called(spy)`, `view.getByText('Hi')`. */
const CHECKING_METHOD = /\.((assert|expect)([A-Z]\w*)?(\.\w+)?|(get|find)(All)?By[A-Z]\w*)$/;
const ASSERTION_MODULES = /^(node:)?assert|^(chai|uvu\/assert|should|fast-check)$/;

/** What a test's text and its unmutated run say about its assertions. */
export interface TestForm {
  line: number;
  faults: AssertionFault[];
}

interface DeclarationContext {
  /** The file's named functions, and the names that it imports from an assertion library. */
  helpers: Map<string, ts.Node>;
  checkers: Set<string>;
  /** The names that it imports from a module that it also mocks. */
  mocked: Set<string>;
}

/** By test index. A fault is named only if every declaration that the test may come from has it. */
export function formsOf(
  { path, text }: { path: string; text: string },
  tests: Pick<TestBaseline, 'index' | 'titles' | 'assertions' | 'reach'>[],
): Record<number, TestForm> {
  const file = parse(path, text);
  const declared = declaredTestsOf(file);
  const context = contextOf(file);
  const readings = new Map(declared.map((test) => [test, read(test, context)]));
  const forms: Record<number, TestForm> = {};
  for (const { index, titles, assertions, reach } of tests) {
    const candidates = declarationsOf(declared, titles);
    const runsSource = Object.values(reach).some(({ functions }) => functions.length > 0);
    const [first, ...others] = candidates.map((test) => faultsOf(readings.get(test)!, assertions, runsSource));
    if (first)
      forms[index] = {
        line: candidates[0]!.line,
        faults: first.filter((fault) => others.every((faults) => faults.includes(fault))),
      };
  }
  return forms;
}

interface Reading {
  assertions: ExpectCall[];
  checksOtherwise: boolean;
  callsMock: boolean;
}

function faultsOf(
  { assertions, checksOtherwise, callsMock }: Reading,
  executed: number,
  runsSource: boolean,
): AssertionFault[] {
  const faults: AssertionFault[] = callsMock && !runsSource ? ['mocks its subject'] : [];
  if (checksOtherwise) return faults;
  if (executed === 0) return [...faults, 'no assertion'];
  // More assertions ran than the text shows, so some may be in a helper from another file.
  if (executed > assertions.length) return faults;
  if (assertions.every(provesNothing)) return [...faults, 'tautological'];
  return assertions.every((each) => provesNothing(each) || provesLittle(each)) ? [...faults, 'weak'] : faults;
}

/** Comparing a call with itself by identity, or for a difference, is no tautology: it may be testing a cache. */
function provesNothing(assertion: ExpectCall): boolean {
  const { actual, matcher, modifiers } = assertion;
  const comparesCalls = contains(actual, ts.isCallExpression) && (matcher === 'toBe' || modifiers.includes('not'));
  return (
    isTautology(assertion) && !comparesCalls && !contains(actual, (node) => node.kind === ts.SyntaxKind.ThisKeyword)
  );
}

/** A snapshot is hard to read, but it pins the whole value. */
function provesLittle(assertion: ExpectCall): boolean {
  return isWeak(assertion) && !/Snapshot$|^toSatisfy$/.test(assertion.matcher);
}

function read({ body }: DeclaredTest, { helpers, checkers, mocked }: DeclarationContext): Reading {
  const reading: Reading = { assertions: [], checksOtherwise: false, callsMock: false };
  const replaced = new Set<string>();
  const bodies = new Set<ts.Node>([body]);
  for (const each of bodies) {
    walk(each, (node) => {
      const assertion = expectCallOf(node);
      if (assertion) reading.assertions.push(assertion);
      if (ts.isThrowStatement(node) && ts.findAncestor(node, isFunctionNode) === each) reading.checksOtherwise = true;
      if (accessedKey(node) === 'should') reading.checksOtherwise = true;
      if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
      const callee = unwrap(node.expression);
      const root = rootOf(callee);
      const name = ts.isIdentifier(root) ? root.text : '';
      const key = accessedKey(callee) ?? '';
      if (helpers.has(name)) bodies.add(helpers.get(name)!);
      else if (checkers.has(name) || OTHER_CHECKS.test(name) || CHECKING_METHOD.test(callee.getText()))
        reading.checksOtherwise ||= !isSubjectOfAssertion(node);
      const [owner, method] = node.arguments ?? [];
      if (key === 'spyOn' && owner && method && ts.isStringLiteralLike(method))
        replaced.add(`${owner.getText()}.${method.text}`);
      reading.callsMock ||= (mocked.has(name) && !key.startsWith('mock')) || replaced.has(callee.getText());
    });
  }
  return reading;
}

function isSubjectOfAssertion(node: ts.Node): boolean {
  return (
    ts.findAncestor(node.parent, (outer) => ts.isCallExpression(outer) && outer.expression.getText() === 'expect') !==
    undefined
  );
}

function contextOf(file: ts.SourceFile): DeclarationContext {
  const helpers = new Map<string, ts.Node>();
  const mockedModules = new Set<string>();
  walk(file, (node) => {
    const name = isFunctionNode(node) && functionName(node);
    if (name) helpers.set(name, node);
    if (!ts.isCallExpression(node) || !/^(vi|jest)\.mock$/.test(node.expression.getText())) return;
    const specifier = /['"`](.+?)['"`]/.exec(node.arguments[0]?.getText() ?? '')?.[1];
    if (specifier) mockedModules.add(specifier);
  });
  const importedFrom = (isWanted: (specifier: string) => boolean): Set<string> => {
    const names = new Set<string>();
    for (const { importClause, moduleSpecifier } of file.statements.filter(ts.isImportDeclaration)) {
      if (!importClause || !isWanted((moduleSpecifier as ts.StringLiteral).text)) continue;
      walk(importClause, (node) => void (ts.isIdentifier(node) && node.text !== 'expect' && names.add(node.text)));
    }
    return names;
  };
  return {
    helpers,
    checkers: importedFrom((specifier) => ASSERTION_MODULES.test(specifier)),
    mocked: importedFrom((specifier) => mockedModules.has(specifier)),
  };
}
