import { ts } from 'ts-morph';
import { freeNamesIn } from '../../../shared/syntax/names.ts';
import { isFunctionNode, parse } from '../../../shared/syntax/nodes.ts';
import type { TestCase } from '../../../shared/test-case.ts';
import { printTest } from '../../emit/print-test.ts';
import { topLevelNamesOf } from '../../emit/test-file.ts';
import { callIn, declaredNames } from './extract.ts';

interface Helper {
  name: string;
  code: string;
  uses: Set<string>;
}

/**
 * Each written test is judged with its own copy of the helpers that it uses. This moves those that several have, or
 * that the file has already, to the top of the file.
 */
export function withSharedHelpers<Test extends TestCase>(tests: Test[], path: string, existing = ''): Test[] {
  const bodies = tests.map(({ raw }) => (raw ? statementsOf(path, raw.code) : []));
  const copies = bodies.map((statements) => statements.filter(isHelper).map((each) => helperOf(each, path)));
  const squeezed = (code: string): string => code.replace(/[\s;,()]/g, '').replaceAll('"', "'");
  const taken = topLevelNamesOf(parse(path, existing));
  const outer = tests.map((test) => freeNamesIn(path, printTest(test, 'it')));
  const declared = bodies.map((statements) => statements.flatMap(declaredNames));
  const holders = ({ code }: Helper): number[] =>
    [...copies.keys()].filter((at) => copies[at]!.some((each) => each.code === code));

  let shared = [...new Map(copies.flat().map((helper) => [helper.name, helper])).values()].filter((helper) => {
    const isTaken =
      taken.has(helper.name) ||
      new RegExp(`\\b(type|interface) ${helper.name.replaceAll('$', '\\$')}\\b`).test(existing);
    if (isTaken) return squeezed(existing).includes(squeezed(helper.code));
    const meansOther = outer.some((names, at) => names.has(helper.name) && !declared[at]!.includes(helper.name));
    return !meansOther && holders(helper).length > 1;
  });
  // One that uses a variable of its test stays there, and so do those that use it.
  for (let count = Infinity; shared.length < count;) {
    count = shared.length;
    const isLocal = (name: string, at: number): boolean =>
      declared[at]!.includes(name) && !shared.some((each) => each.name === name && holders(each).includes(at));
    shared = shared.filter((helper) =>
      holders(helper).every((at) => ![...helper.uses].some((name) => isLocal(name, at))),
    );
  }

  return tests.map((test, at) => {
    const moved = bodies[at]!.filter((statement) => shared.some(({ code }) => code === statement.getText()));
    if (moved.length === 0) return test;
    const code = moved.reduceRight(
      (text, statement) => text.slice(0, statement.getStart()) + text.slice(statement.end).trimStart(),
      test.raw!.code,
    );
    return { ...test, raw: { ...test.raw!, code, shared: moved.map((statement) => statement.getText()) } };
  });
}

function statementsOf(path: string, code: string): ts.Statement[] {
  const [statement] = parse(path, code).statements;
  const body = (statement && (callIn(statement)?.arguments.find(isFunctionNode) as ts.ArrowFunction | undefined))?.body;
  return body && ts.isBlock(body) ? [...body.statements] : [];
}

/** It holds no state, so tests that share it stay independent. */
function isHelper(statement: ts.Statement): boolean {
  if (declaredNames(statement).length !== 1) return false;
  if (ts.isClassDeclaration(statement)) return !/\bstatic\b/.test(statement.getText());
  if (!ts.isVariableStatement(statement)) return true;
  const { declarations, flags } = statement.declarationList;
  const value = declarations[0]!.initializer;
  return (flags & ts.NodeFlags.Const) !== 0 && value !== undefined && isFunctionNode(value);
}

function helperOf(statement: ts.Statement, path: string): Helper {
  const code = statement.getText();
  return { name: declaredNames(statement)[0]!, code, uses: freeNamesIn(path, code) };
}
