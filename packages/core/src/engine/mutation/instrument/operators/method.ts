import { ts } from 'ts-morph';
import { replace, type MutationOperator } from './operator.ts';

const OPPOSITE_PAIRS = [
  ['startsWith', 'endsWith'],
  ['every', 'some'],
  ['min', 'max'],
  ['toLowerCase', 'toUpperCase'],
  ['toLocaleLowerCase', 'toLocaleUpperCase'],
  ['trimStart', 'trimEnd'],
  ['setDate', 'setTime'],
  ['setFullYear', 'setMonth'],
  ['setHours', 'setMinutes'],
  ['setSeconds', 'setMilliseconds'],
  ['setUTCFullYear', 'setUTCMonth'],
  ['setUTCHours', 'setUTCMinutes'],
  ['setUTCSeconds', 'setUTCMilliseconds'],
] as const;
const OPPOSITES = new Map<string, string>([
  ...OPPOSITE_PAIRS,
  ...OPPOSITE_PAIRS.map(([a, b]) => [b, a] as const),
  ['setUTCDate', 'setTime'],
]);
const REMOVABLE = new Set([
  'charAt',
  'filter',
  'normalize',
  'padEnd',
  'padStart',
  'replace',
  'replaceAll',
  'reverse',
  'slice',
  'sort',
  'substr',
  'substring',
  'toLowerCase',
  'toReversed',
  'toSorted',
  'toUpperCase',
  'trim',
  'trimEnd',
  'trimStart',
]);

/** A well-known method is swapped for its opposite, or its call is left out. */
export const method: MutationOperator = {
  name: 'method',
  *propose(node) {
    if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return;
    const { name, expression: receiver } = node.expression;
    if (receiver.kind === ts.SyntaxKind.SuperKeyword) return;
    if (REMOVABLE.has(name.text)) yield replace(node, receiver.getText());
    const opposite = OPPOSITES.get(name.text);
    if (!opposite) return;
    const { text } = node.getSourceFile();
    yield replace(node, text.slice(node.getStart(), name.getStart()) + opposite + text.slice(name.end, node.end));
  },
};
