import { ts } from 'ts-morph';
import { accessedKey, isAssignment, isFunctionNode, unwrap, walk, wrapped } from '../../../shared/syntax/nodes.ts';

const SEARCHING_METHODS =
  /^(has|get|includes|indexOf|lastIndexOf|startsWith|endsWith|replace|replaceAll|split|test|exec|match|search)$/;
const COUNTER = /^([i-n]|idx|\w*([iI]ndex|[pP]os))$/;
const MAX_WORDS = 12;

/** A search of a table or a text. Like a comparison, it tells what input would change its result. */
export interface LookupSite {
  within: ts.Expression;
  sought: ts.Expression;
}

/** Reads `table[key]`, `table.has(key)`, `text.startsWith(prefix)` and the like. */
export function lookupOf(node: ts.Node): LookupSite | undefined {
  const found = ts.isElementAccessExpression(node) ? indexing(node) : ts.isCallExpression(node) && searching(node);
  if (!found || ts.isOptionalChain(found.within) || found.within.kind === ts.SyntaxKind.SuperKeyword) return undefined;
  // A call within what `new` constructs would take over its argument list.
  const owner = ts.findAncestor(node, ({ parent }) => parent && ts.isNewExpression(parent));
  return owner && (owner.parent as ts.NewExpression).expression === owner ? undefined : found;
}

function indexing(node: ts.ElementAccessExpression): LookupSite | undefined {
  const key = unwrap(node.argumentExpression);
  const { parent } = wrapped(node);
  const mayBeWord = ts.isIdentifier(key)
    ? !COUNTER.test(key.text)
    : ts.isPropertyAccessExpression(key) || ts.isCallExpression(key) || ts.isElementAccessExpression(key);
  const isWritten = isAssignment(parent) && parent.left === wrapped(node);
  return mayBeWord && !isWritten ? { within: node.expression, sought: node.argumentExpression } : undefined;
}

function searching({ expression, arguments: [first] }: ts.CallExpression): LookupSite | undefined {
  if (!first || ts.isSpreadElement(first) || !ts.isPropertyAccessExpression(expression)) return undefined;
  return SEARCHING_METHODS.test(accessedKey(expression) ?? '')
    ? { within: expression.expression, sought: first }
    : undefined;
}

/** For a part of a table: the keys that lead to it, then the words in it. An input must hold one to show a change there. */
export function tableWordsAt(node: ts.Node): string[] | undefined {
  const isTable = (each: ts.Node): boolean => ts.isArrayLiteralExpression(each) || ts.isObjectLiteralExpression(each);
  const words: string[] = [];
  const note = (each: ts.Node | undefined): void => {
    const key = each && ts.isPropertyAssignment(each) ? each.name : each;
    if (key && (ts.isStringLiteralLike(key) || ts.isNumericLiteral(key) || (key !== each && ts.isIdentifier(key))))
      words.push(key.text);
  };
  let isInTable = false;
  for (let outer = node; !ts.isStatement(outer) && !isFunctionNode(outer) && outer.parent; outer = outer.parent) {
    isInTable ||= isTable(outer);
    const isPair = ts.isArrayLiteralExpression(outer) && outer.elements.length === 2;
    if (outer !== node) note(isPair ? (outer as ts.ArrayLiteralExpression).elements[0] : outer);
  }
  if (!isInTable) return undefined;
  walk(node, (inner) => void (words.length < MAX_WORDS && note(inner)));
  return words.length > 0 ? [...new Set(words)] : undefined;
}
