// A query builder takes a chain of calls, such as `select().from(users).where(...)`, and runs when it is awaited.
import { ts } from 'ts-morph';
import { accessedKey, isAccess, isAssignment, isFunctionNode, walk, wrapped } from '../../shared/syntax/nodes.ts';
import type { FunctionNode } from '../../shared/syntax/nodes.ts';

const QUERY_WORD =
  /^(select\w*|from|(and|or)?[wW]here\w*|values|set|returning|insert|update|delete|del|first|limit|offset|orderBy|sort|skip|take|populate|lean|exec(ute\w*)?|get(One|Many|Count|Raw)\w*|\w+Join\w*|count|toArray|eq|single|all|run)$/;
const PROMISE_METHOD = /^(then|catch|finally)$/;

/** If this call starts a query, the expressions that stand for the query's result. */
export function endsOfQuery(checker: ts.TypeChecker, start: ts.CallExpression): ts.Node[] | undefined {
  const words: string[] = [];
  const ends: ts.Node[] = [];
  const seen = new Set<string>();
  const follow = (value: ts.Node): void => {
    const node = wrapped(value);
    const { parent } = node;
    const key = isAccess(parent) && parent.expression === node ? accessedKey(parent) : undefined;
    const holder = holderOf(node);
    if (key !== undefined && !PROMISE_METHOD.test(key) && isCallee(parent)) {
      words.push(key);
      follow(parent.parent);
    } else if (holder) {
      // What is kept before any call is chained to it is a client, which starts many queries.
      const mayBeQuery = words.length > 0 || /query/i.test(nameOf(start)) || isThenable(checker, start);
      if (mayBeQuery && !seen.has(holder.text) && seen.add(holder.text)) referencesTo(holder).forEach(follow);
    } else if (!ts.isExpressionStatement(parent)) ends.push(node);
  };
  follow(start);
  const isRun = (end: ts.Node): boolean =>
    ts.isAwaitExpression(end.parent) ||
    PROMISE_METHOD.test(accessedKey(end.parent) ?? '') ||
    isThenable(checker, end) ||
    (Boolean(checker.getTypeAtLocation(end).flags & ts.TypeFlags.Any) &&
      (ts.isReturnStatement(end.parent) || ts.isArrowFunction(end.parent) || ts.isArrayLiteralExpression(end.parent)));
  return words.some((word) => QUERY_WORD.test(word)) && ends.some(isRun) ? ends.filter(isRun) : undefined;
}

/** If `member` is called to run a transaction, its work: a function that gets the client, or else nothing for a list. */
export function transactionAt(member: ts.Node): { work?: FunctionNode } | undefined {
  if (!/^\$?transaction$/.test(accessedKey(member) ?? '') || !isCallee(member)) return undefined;
  const [work] = (member.parent as ts.CallExpression).arguments;
  return !work || ts.isObjectLiteralExpression(work) ? undefined : { work: isFunctionNode(work) ? work : undefined };
}

/** The mentions of a local variable or a parameter, by its name. */
export function referencesTo(name: ts.Identifier): ts.Node[] {
  const found: ts.Node[] = [];
  walk(ts.findAncestor(name, isFunctionNode) ?? name, (node) => {
    if (!ts.isIdentifier(node) || node.text !== name.text) return;
    const isName = (node.parent as ts.NamedDeclaration).name === node;
    if (!isName && !(isAssignment(node.parent) && node.parent.left === node)) found.push(node);
  });
  return found;
}

function holderOf(value: ts.Node): ts.Identifier | undefined {
  const { parent } = value;
  const name = ts.isVariableDeclaration(parent) ? parent.name : isAssignment(parent) ? parent.left : undefined;
  return name && ts.isIdentifier(name) ? name : undefined;
}

function isCallee(node: ts.Node): boolean {
  return ts.isCallExpression(node.parent) && node.parent.expression === node;
}

function nameOf({ expression }: ts.CallExpression): string {
  return accessedKey(expression) ?? expression.getText();
}

function isThenable(checker: ts.TypeChecker, node: ts.Node): boolean {
  return checker.getTypeAtLocation(node).getProperty('then') !== undefined;
}
