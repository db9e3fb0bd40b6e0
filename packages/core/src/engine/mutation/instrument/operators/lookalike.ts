import { ts } from 'ts-morph';
import { accessedKey, isAccess } from '../../../../shared/syntax/nodes.ts';
import { replace, type MutationOperator } from './operator.ts';

/** Each method, with one that does the same on typical input. */
const METHODS = new Map([
  ['replaceAll', 'replace'],
  ['lastIndexOf', 'indexOf'],
  ['findLast', 'find'],
  ['findLastIndex', 'findIndex'],
  ['startsWith', 'includes'],
  ['endsWith', 'includes'],
  ['codePointAt', 'charCodeAt'],
  ['toSorted', 'sort'],
  ['toReversed', 'reverse'],
]);

/** The same for functions, by their whole name. */
const FUNCTIONS = new Map([
  ['encodeURIComponent', 'encodeURI'],
  ['decodeURIComponent', 'decodeURI'],
  ['parseFloat', 'parseInt'],
  ['Number.parseFloat', 'Number.parseInt'],
  ['Math.trunc', 'Math.floor'],
  ['Math.round', 'Math.floor'],
]);

/** A built-in is taken for one that differs only on unusual input, such as a repeat, a fraction or an inherited key. */
export const lookalike: MutationOperator = {
  name: 'lookalike',
  *propose(node) {
    const text = ts.isCallExpression(node) ? lookalikeOf(node) : undefined;
    if (text) yield replace(node, text);
  },
};

function lookalikeOf(node: ts.CallExpression): string | undefined {
  const { expression: callee } = node;
  const name = callee.getText();
  const { text } = node.getSourceFile();
  const [first, second, third] = node.arguments.map((each) => (ts.isSpreadElement(each) ? undefined : each.getText()));
  if (first && second && !third) {
    if (name === 'Object.is') return `((${first}) === (${second}))`;
    if (/^Object\.(hasOwn|prototype\.hasOwnProperty\.call)$/.test(name)) return `((${second}) in Object(${first}))`;
  }
  if (FUNCTIONS.has(name)) return FUNCTIONS.get(name) + text.slice(callee.end, node.end);
  const other = isAccess(callee) ? METHODS.get(accessedKey(callee) ?? '') : undefined;
  // With a pattern, the flag decides how much is replaced.
  if (!other || !ts.isPropertyAccessExpression(callee) || first?.startsWith('/')) return undefined;
  return text.slice(node.getStart(), callee.name.getStart()) + other + text.slice(callee.end, node.end);
}
