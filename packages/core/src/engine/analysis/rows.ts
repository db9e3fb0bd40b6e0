// What a reply from a database holds, and what the code expects of it.
import { ts } from 'ts-morph';
import { operatorOf, wrapped } from '../../shared/syntax/nodes.ts';
import { isFromLibrary } from './exports.ts';

const MAX_COLUMNS = 20;
const MAX_NESTING = 4;
const { TypeFlags } = ts;

/** Data with no methods, of a size that a test can write out, such as the row type that a client derives from a model. */
export function isRow(checker: ts.TypeChecker, type: ts.Type, depth = 0, lists = 0): boolean {
  const isPart = (part: ts.Type): boolean => isRow(checker, part, depth + 1, lists);
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Instantiable)) return depth > 0;
  if (type.isUnion()) return type.types.every((option) => isRow(checker, option, depth, lists));
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection)) || type.symbol?.name === 'Date') return true;
  // A list may hold its own type, as JSON does, and can always be left empty.
  if (checker.isArrayType(type))
    return lists >= MAX_NESTING || isRow(checker, type.getNumberIndexType()!, depth, lists + 1);
  const members = type.getProperties();
  const required = members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
  return (
    depth < MAX_NESTING &&
    type.getCallSignatures().length === 0 &&
    members.length <= MAX_COLUMNS &&
    (depth > 0 || required.length * 2 > members.length) &&
    required.every((member) => isPart(checker.getTypeOfSymbol(member)))
  );
}

/** The members of a type that hold data. */
export function columnsOf(checker: ts.TypeChecker, type: ts.Type): ts.Symbol[] {
  return type
    .getProperties()
    .filter(
      (member) =>
        member.flags & ts.SymbolFlags.Property &&
        !member.name.startsWith('__') &&
        checker.getTypeOfSymbol(member).getCallSignatures().length === 0,
    );
}

/** A record that has an id, and no behaviour of the project's own that a plain object would lack. */
export function isModel(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return false;
  const columns = columnsOf(checker, type);
  const isOfBase = ({ valueDeclaration }: ts.Symbol): boolean =>
    valueDeclaration?.parent !== type.symbol?.valueDeclaration;
  return (
    columns.length <= MAX_COLUMNS &&
    columns.some(({ name }) => /^_?id$/.test(name)) &&
    type.getProperties().every((member) => columns.includes(member) || (type.isClass() && isOfBase(member)))
  );
}

/** The project's own fields in a package's type, as those of a schema are in a document. */
export function ownFieldsOf(checker: ts.TypeChecker, type: ts.Type): [string, ts.Type][] {
  return checker
    .getNonNullableType(type)
    .getProperties()
    .filter((member) => member.declarations && !isFromLibrary(member) && !(member.flags & ts.SymbolFlags.Optional))
    .map((member): [string, ts.Type] => [member.name, checker.getTypeOfSymbol(member)])
    .filter(([, field]) => isRow(checker, field, 1))
    .slice(0, MAX_COLUMNS);
}

/** The columns that a query lists, as in `select: { id: true }`. */
export function selectedIn(call: ts.CallExpression): string[] {
  const [options] = call.arguments;
  const select = options && ts.isObjectLiteralExpression(options) ? entriesOf(options).get('select') : undefined;
  return select && ts.isObjectLiteralExpression(select)
    ? [...entriesOf(select)].flatMap(([name, value]) => (value.kind === ts.SyntaxKind.TrueKeyword ? [name] : []))
    : [];
}

/** The values of an object literal by their keys. */
export function entriesOf({ properties }: ts.ObjectLiteralExpression): Map<string, ts.Expression> {
  return new Map(
    properties.flatMap((each): [string, ts.Expression][] => {
      if (ts.isShorthandPropertyAssignment(each)) return [[each.name.text, each.name]];
      return ts.isPropertyAssignment(each) && 'text' in each.name ? [[each.name.text, each.initializer]] : [];
    }),
  );
}

/** What a condition on a value asks for: that it is there, that it is not, as a duplicate must not be, or either. `optional`: it only has a fallback. */
export type Demand = 'present' | 'absent' | 'either' | 'optional';

/** Nothing, unless the code tests whether this value is there. */
export function demandOn(value: ts.Node, isNegated = false, isTested = false): Demand | undefined {
  const node = wrapped(value);
  const { parent } = node;
  const operator = operatorOf(parent);
  if (operator === '!') return demandOn(parent, !isNegated, true);
  if (operator === '&&' || operator === '||' || operator === '??')
    return demandOn(parent, isNegated, isTested || (parent as ts.BinaryExpression).left === node);
  if (ts.isIfStatement(parent)) return !fails(parent.thenStatement) ? 'either' : isNegated ? 'present' : 'absent';
  const isCondition = ts.isConditionalExpression(parent) && parent.condition === node;
  const isOptional = ts.isPropertyAccessExpression(parent) && parent.questionDotToken !== undefined;
  return isCondition ? 'either' : isTested || isOptional ? 'optional' : undefined;
}

/** It throws, or answers with a client's error. */
function fails(branch: ts.Statement): boolean {
  const last = ts.isBlock(branch) ? branch.statements.at(-1) : branch;
  if (!last) return false;
  return ts.isThrowStatement(last) || (ts.isReturnStatement(last) && /\b4\d\d\b|Error\b/.test(branch.getText()));
}
