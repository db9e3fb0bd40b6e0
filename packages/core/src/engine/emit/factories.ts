// A factory is a function of a test file that makes what several tests would each spell out. It is always read back from
// its own text, so that tests which are added later can call it too.
import { ts } from 'ts-morph';
import { printEntries } from '../../shared/print/literals.ts';
import { unwrap } from '../../shared/syntax/nodes.ts';
import { digestOf } from './digest.ts';

type Print = (node: ts.Node) => string;

export interface Factory {
  name: string;
  /** Any code that it can stand for holds this. */
  word: string;
  /** A call of it that makes the same as `node`, if there is one. Keys keep their order, which shows in JSON, unless `mayReorder`. */
  callFor(node: ts.Node, print: Print, mayReorder: boolean): string | undefined;
}

export function isSameCode(a: ts.Node, b: ts.Node): boolean {
  return digestOf(a, []) === digestOf(b, []);
}

export function isCast(node: ts.Node): node is ts.AsExpression {
  return ts.isAsExpression(node) && node.type.kind === ts.SyntaxKind.NeverKeyword;
}

/** The fields of an object literal that has only plain ones. */
export function fieldsIn(node: ts.Node): Map<string, ts.Expression> | undefined {
  if (!ts.isObjectLiteralExpression(node)) return undefined;
  const fields = new Map<string, ts.Expression>();
  for (const field of node.properties) {
    if (ts.isShorthandPropertyAssignment(field)) fields.set(field.name.text, field.name);
    else if (ts.isPropertyAssignment(field) && 'text' in field.name) fields.set(field.name.text, field.initializer);
    else return undefined;
  }
  return fields;
}

/** `function createUser(overrides = {}) { return { id: 1, ...overrides }; }` */
export function printRecordFactory(name: string, defaults: [string, string][], type: string | undefined): string {
  const head = type ? `(overrides: Partial<${type}> = {}): ${type}` : '(overrides = {})';
  return `function ${name}${head} {\nreturn ${printEntries(defaults).slice(0, -2)}, ...overrides };\n}`;
}

/** An argument of a constructor. With no `name`, every test gives the same. */
export interface Dependency {
  code: string;
  name?: string;
  type?: string;
  isCast?: boolean;
}

/** `function createCart({ prices = {} } = {}) { return new Cart(prices as never); }` */
export function printInstanceFactory(name: string, className: string, dependencies: Dependency[]): string {
  const named = dependencies.filter((each) => each.name);
  const types = named.some(({ type }) => type)
    ? `: { ${named.map((each) => `${each.name}?: ${each.type ?? 'object'}`).join('; ')} }`
    : '';
  const parameter =
    named.length > 0 ? `{ ${named.map((each) => `${each.name} = ${each.code}`).join(', ')} }${types} = {}` : '';
  const args = dependencies.map((each) => `${each.name ?? each.code}${each.isCast ? ' as never' : ''}`);
  return `function ${name}(${parameter}) {\nreturn new ${className}(${args.join(', ')});\n}`;
}

export function readFactory(statement: ts.Statement): Factory | undefined {
  if (!ts.isFunctionDeclaration(statement) || !statement.name || statement.body?.statements.length !== 1)
    return undefined;
  const [only] = statement.body.statements;
  const made = only && ts.isReturnStatement(only) ? only.expression : undefined;
  const name = statement.name.text;
  const call = (entries: [string, string][]): string => `${name}(${entries.length > 0 ? printEntries(entries) : ''})`;
  const pattern = statement.parameters[0]?.name;
  if (made && ts.isNewExpression(made)) {
    const elements = pattern && ts.isObjectBindingPattern(pattern) ? pattern.elements : [];
    const defaults = new Map(elements.map((element) => [element.name.getText(), element.initializer]));
    return {
      name,
      word: made.expression.getText(),
      callFor: (node, print) => instanceCall(made, defaults, node, print, call),
    };
  }
  if (!made || !ts.isObjectLiteralExpression(made) || pattern?.getText() !== 'overrides') return undefined;
  const defaults = made.properties.filter(ts.isPropertyAssignment);
  const keyOf = (field: ts.PropertyAssignment): string => (field.name as ts.Identifier).text;
  return {
    name,
    word: defaults[0] ? keyOf(defaults[0]) : '',
    callFor(node, print, mayReorder) {
      const fields = fieldsIn(node);
      const keys = [...(fields?.keys() ?? [])];
      const has = (key: string, at: number): boolean => (mayReorder ? keys.includes(key) : keys[at] === key);
      if (!fields || !defaults.map(keyOf).every(has)) return undefined;
      const overrides = [...fields].filter(
        ([key, value]) => !defaults.some((field) => keyOf(field) === key && isSameCode(value, field.initializer)),
      );
      return overrides.length * 2 <= fields.size
        ? call(overrides.map(([key, value]) => [key, print(value)]))
        : undefined;
    },
  };
}

/** What a partial object is, within its cast or its call of `stub`. */
function uncast(node: ts.Expression): ts.Expression {
  return ts.isCallExpression(node) && node.expression.getText() === 'stub' ? node.arguments[0]! : unwrap(node);
}

function instanceCall(
  made: ts.NewExpression,
  defaults: Map<string, ts.Expression | undefined>,
  node: ts.Node,
  print: Print,
  call: (entries: [string, string][]) => string,
): string | undefined {
  if (!ts.isNewExpression(node) || node.expression.getText() !== made.expression.getText()) return undefined;
  const [args, usual] = [node.arguments ?? [], made.arguments ?? []];
  if (args.length !== usual.length || node.typeArguments) return undefined;
  const overrides: [string, string][] = [];
  for (const [at, argument] of args.entries()) {
    const inner = uncast(usual[at]!);
    const given = inner === usual[at] ? argument : uncast(argument);
    const fallback = defaults.get(inner.getText());
    if (isSameCode(given, fallback ?? inner) && (fallback || !ts.isIdentifier(inner) || !defaults.has(inner.text)))
      continue;
    // An `undefined` would give way to the default.
    if (!fallback || given.getText() === 'undefined') return undefined;
    overrides.push([inner.getText(), print(given)]);
  }
  return call(overrides);
}
