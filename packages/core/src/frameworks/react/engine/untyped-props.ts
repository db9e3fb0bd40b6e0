import { ts } from 'ts-morph';
import { constant, listOf, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import { membersUsed, type ShapeSink } from '../../../engine/analysis/usage.ts';
import { ANY, BOOLEAN, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { accessedKey, isAccess, isAssignment, isFunctionNode, walk } from '../../../shared/syntax/nodes.ts';

const SIMPLE_PROP_TYPES: Record<string, ShapeId> = { string: STRING, node: STRING, number: NUMBER, bool: BOOLEAN };

/** The props of a component with no types: what its `propTypes` declare, and else how its code uses them. */
export function untypedProps(table: ShapeSink, code: ts.Node, name: string): ShapeId {
  const references: ts.Node[] = [];
  walk(code, (node) => void (isAccess(node) && node.getText() === 'this.props' && references.push(node)));
  const parameter = isFunctionNode(code) ? code.parameters[0]?.name : undefined;
  const fields = new Map(membersUsed(table, parameter, references).map((field) => [field.name, field]));
  for (const field of declaredIn(table, propTypesOf(code, name), fields)) fields.set(field.name, field);
  return record(table, [...fields.values()]);
}

function propTypesOf(code: ts.Node, name: string): ts.Expression | undefined {
  let found: ts.Expression | undefined;
  walk(code.getSourceFile(), (node) => {
    if (isAssignment(node) && node.left.getText() === `${name}.propTypes`) found = node.right;
    if (ts.isPropertyDeclaration(node) && node.parent === code && node.name.getText() === 'propTypes')
      found = node.initializer;
  });
  return found;
}

function declaredIn(table: ShapeSink, types: ts.Node | undefined, used = new Map<string, Field>()): Field[] {
  if (!types || !ts.isObjectLiteralExpression(types)) return [];
  return types.properties.filter(ts.isPropertyAssignment).map(({ name: key, initializer }) => {
    const name = ts.isStringLiteral(key) ? key.text : key.getText();
    const isRequired = isAccess(initializer) && accessedKey(initializer) === 'isRequired';
    const shape = shapeOf(table, isRequired ? initializer.expression : initializer, name);
    return { name, shape: shape ?? used.get(name)?.shape ?? ANY, isOptional: !isRequired };
  });
}

function shapeOf(table: ShapeSink, type: ts.Expression, name: string): ShapeId | undefined {
  const kind = accessedKey(ts.isCallExpression(type) ? type.expression : type) ?? '';
  const [argument] = ts.isCallExpression(type) ? type.arguments : [];
  const elements = argument && ts.isArrayLiteralExpression(argument) ? [...argument.elements] : [];
  const anyOf = (options: ShapeId[]): ShapeId | undefined => (options.length > 0 ? oneOf(table, options) : undefined);
  switch (kind) {
    case 'func': {
      const returns = /^(on|handle)[A-Z]|Handler$/.test(name) ? constant(table, undefined) : ANY;
      return table.add({ kind: 'object', fields: [], calls: [{ parameters: [], returns }], producers: [] });
    }
    case 'oneOf':
      return anyOf(elements.filter(ts.isStringLiteral).map(({ text }) => constant(table, text)));
    case 'oneOfType':
      return anyOf(elements.flatMap((option) => shapeOf(table, option, name) ?? []));
    case 'arrayOf':
      return argument && listOf(table, shapeOf(table, argument, name) ?? ANY);
    case 'shape':
    case 'exact':
      return record(table, declaredIn(table, argument));
    default:
      return Object.hasOwn(SIMPLE_PROP_TYPES, kind) ? SIMPLE_PROP_TYPES[kind] : undefined;
  }
}
