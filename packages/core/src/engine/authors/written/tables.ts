// Reads `it.each` tables and loops over literals, so that each row can be judged as a test of its own.
import { ts } from 'ts-morph';
import { boundNames, isFunctionNode, parse, unwrap, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { isReference, localNamesIn, replacing } from './names.ts';

const PLACEHOLDER = /%[sdifjop#$%]|\$([A-Za-z_]\w*|\d+)/g;

export interface TableRow {
  /** The code that each variable stands for. */
  values: Map<string, ts.Expression>;
  /** For the variables that cannot just be replaced. */
  declarations: { names: string[]; code: string }[];
  /** What the placeholders of a title refer to. */
  cells?: readonly ts.Expression[];
  index?: number;
}

export const NO_ROW: TableRow = { values: new Map(), declarations: [] };

/** The rows of `it.each(table)`, if they are written out. */
export function tableRowsOf(each: ts.CallExpression, callback: FunctionNode, outer: TableRow): TableRow[] | undefined {
  const isSpread = each.expression.getText().endsWith('.each');
  return elementsOf(each.arguments[0], outer)?.map((element, index) => {
    const inner = unwrap(element);
    const cells = ts.isArrayLiteralExpression(inner) ? inner.elements : [element];
    const names = callback.parameters.map(({ name }) => name);
    return { ...rowWith(names, isSpread ? cells : [element], callback.body, outer), cells, index };
  });
}

/** The rows and the body of `for (const row of table)` or `table.forEach(...)`. */
export function loopRowsOf(statement: ts.Statement, outer: TableRow): { rows: TableRow[]; body: ts.Node } | undefined {
  const over = (
    table: ts.Expression,
    name: ts.BindingName | undefined,
    body: ts.Node,
  ): ReturnType<typeof loopRowsOf> => {
    const rows = name && elementsOf(table, outer)?.map((element) => rowWith([name], [element], body, outer));
    return rows && { rows, body };
  };
  if (ts.isForOfStatement(statement) && ts.isVariableDeclarationList(statement.initializer))
    return over(statement.expression, statement.initializer.declarations[0]?.name, statement.statement);
  const call = ts.isExpressionStatement(statement) ? statement.expression : statement;
  if (!ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  const [callback] = call.arguments;
  return call.expression.name.text === 'forEach' && callback && isFunctionNode(callback)
    ? over(call.expression.expression, callback.parameters[0]?.name, callback.body)
    : undefined;
}

export function withRow(path: string, code: string, { values }: TableRow): string {
  if (values.size === 0) return code;
  const locals = localNamesIn(parse(path, code));
  return replacing(path, code, (node) => {
    const value = isReference(node) && !locals.has(node.text) ? values.get(node.text) : undefined;
    if (!value) return undefined;
    const { parent } = node;
    const isArgument = (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression !== node;
    const standsAlone =
      isArgument ||
      ts.isObjectLiteralElement(parent) ||
      ts.isArrayLiteralExpression(parent) ||
      ts.isVariableDeclaration(parent);
    return standsAlone || ts.isStringLiteralLike(value) ? value.getText() : `(${value.getText()})`;
  });
}

export function titleFor(title: ts.Expression | undefined, { values, cells, index = 0 }: TableRow): string {
  const textOf = (node: ts.Expression): string => {
    const value = (ts.isIdentifier(node) && values.get(node.text)) || node;
    if (ts.isStringLiteralLike(value)) return value.text;
    return ts.isTemplateExpression(value)
      ? value.head.text +
          value.templateSpans.map(({ expression, literal }) => textOf(expression) + literal.text).join('')
      : value.getText();
  };
  let next = 0;
  const filled = (mark: string, key: string | undefined): string => {
    if (!cells) return mark;
    if (/^%[#$%]$/.test(mark)) return { '%#': `${index}`, '%$': `${index + 1}` }[mark] ?? '%';
    const cell = key === undefined ? cells[next++] : (cells[Number(key)] ?? propertyOf(cells[0], key));
    return !cell ? mark : /^%[jop]$/.test(mark) ? cell.getText() : textOf(cell);
  };
  return (title ? textOf(title) : '').replace(PLACEHOLDER, filled).replace(/\s+/g, ' ');
}

function rowWith(names: ts.BindingName[], cells: readonly ts.Expression[], body: ts.Node, outer: TableRow): TableRow {
  const row: TableRow = { values: new Map(outer.values), declarations: [...outer.declarations] };
  const bind = (name: ts.BindingName, cell: ts.Expression | undefined): void => {
    const parts = ts.isIdentifier(name) || !cell ? undefined : partsOf(name, unwrap(cell));
    if (parts) return parts.forEach((part) => bind(...part));
    // An object that is used twice may be changed or compared by identity.
    if (cell && ts.isIdentifier(name) && (isPrimitive(cell) || countUses(name.text, body) <= 1))
      row.values.set(name.text, cell);
    else row.declarations.push({ names: boundNames(name), code: `const ${name.getText()} = ${cell?.getText()};` });
  };
  names.forEach((name, index) => bind(name, cells[index]));
  return row;
}

/** What each name of a pattern gets from a literal, if that is plain to see. */
function partsOf(pattern: ts.BindingPattern, value: ts.Expression): [ts.BindingName, ts.Expression][] | undefined {
  const parts = pattern.elements.map((element, index) => {
    if (!ts.isBindingElement(element) || element.dotDotDotToken) return undefined;
    const part = ts.isObjectBindingPattern(pattern)
      ? propertyOf(value, (element.propertyName ?? element.name).getText())
      : ts.isArrayLiteralExpression(value) && value.elements[index];
    return part ? ([element.name, part] as [ts.BindingName, ts.Expression]) : undefined;
  });
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function propertyOf(object: ts.Expression | undefined, key: string): ts.Expression | undefined {
  const properties = object && ts.isObjectLiteralExpression(object) ? [...object.properties] : [];
  return properties.filter(ts.isPropertyAssignment).find(({ name }) => name.getText() === key)?.initializer;
}

function elementsOf(node: ts.Expression | undefined, outer: TableRow): readonly ts.Expression[] | undefined {
  const table = node && unwrap(node);
  if (table && ts.isIdentifier(table)) return elementsOf(outer.values.get(table.text) ?? literalNamed(table), NO_ROW);
  return table && ts.isArrayLiteralExpression(table) && !table.elements.some(ts.isSpreadElement)
    ? table.elements
    : undefined;
}

function literalNamed(name: ts.Identifier): ts.Expression | undefined {
  for (let scope: ts.Node = name; scope; scope = scope.parent) {
    const statements = ts.isBlock(scope) || ts.isSourceFile(scope) ? [...scope.statements] : [];
    const value = statements
      .filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => [...declarationList.declarations])
      .find((each) => each.name.getText() === name.text)?.initializer;
    if (value) return ts.isArrayLiteralExpression(unwrap(value)) ? value : undefined;
  }
  return undefined;
}

function isPrimitive(node: ts.Expression): boolean {
  return ts.isStringLiteralLike(node) || /^-?[\w.]+$/.test(node.getText());
}

function countUses(name: string, body: ts.Node): number {
  let count = 0;
  walk(body, (node) => void (ts.isIdentifier(node) && node.text === name && count++));
  return count;
}
