import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import { firstOf, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { literal, type Expr } from '../../../shared/program.ts';
import { contains, isFunctionNode } from '../../../shared/syntax/nodes.ts';
import { MemberReader, unused, type MemberUse } from './member-use.ts';
import { Replies } from './replies.ts';
import { untypedProps } from './untyped-props.ts';
import { exportOf } from './wrapper.ts';

const ROUTE_PROP = /^(to|href|path|route|(redirect|return|back)To)$/;
const CHILDLESS = /<(input|img|hr|br|textarea|svg|[\w.]*(Separator|Image|Input))\b/;

/** How an element among the props is printed, where the test can have no JSX. */
export const ELEMENT = '$0($1, null, $2)';

export function propsOf(table: ShapeTable, { signature, subject }: FoundSubject, code: ts.Node): ShapeId {
  const { checker } = table;
  const [parameter] = isFunctionNode(code) ? code.parameters : [];
  const declared = signature?.parameters[0];
  const type = parameter ? checker.getTypeAtLocation(parameter) : declared && checker.getTypeOfSymbol(declared);
  if (!type || type.flags & ts.TypeFlags.Any || isJavaScript(code.getSourceFile().fileName))
    return untypedProps(table, code, subject.titles[0]!);

  const use = parameter ? new MemberReader(checker).follow(parameter.name, unused()) : unused();
  const fieldsOf = (variant: ts.Type): Field[] =>
    checker
      .getApparentType(variant)
      .getProperties()
      .flatMap((prop) => {
        const isOptional = Boolean(prop.flags & ts.SymbolFlags.Optional);
        const isMentioned = (): boolean =>
          prop.name === 'children' || contains(code, (node) => ts.isIdentifier(node) && node.text === prop.name);
        // An element's own attributes number in the hundreds, and only those that the code names can matter.
        if (
          isOptional &&
          (/^(ref|key|className|style|asChild)$/.test(prop.name) || (isFromLibrary(prop) && !isMentioned()))
        )
          return [];
        const shape = shapeOf(table, prop, use.members.get(prop.name) ?? unused());
        const isUsed = prop.name === 'children' ? !CHILDLESS.test(code.getText()) : /^on[A-Z]/.test(prop.name);
        return [{ name: prop.name, shape, isOptional, isUsed }];
      });
  return oneOf(
    table,
    (type.isUnion() ? type.types : [type]).map((variant) => record(table, fieldsOf(variant))),
  );
}

/** What a wrapper must be given besides its children. */
export function requiredPropsOf(table: ShapeTable, component: ts.Symbol): Field[] {
  const { checker } = table;
  const props = checker.getTypeOfSymbol(component).getCallSignatures()[0]?.parameters[0];
  return (props ? checker.getApparentType(checker.getTypeOfSymbol(props)).getProperties() : [])
    .filter(({ name, flags }) => name !== 'children' && !(flags & ts.SymbolFlags.Optional))
    .map((prop) => ({ name: prop.name, shape: shapeOf(table, prop, unused()) }));
}

function shapeOf(table: ShapeTable, prop: ts.Symbol, use: MemberUse): ShapeId {
  const { checker } = table;
  const declared = checker.getTypeOfSymbol(prop);
  const type = checker.getNonNullableType(declared);
  const fixed = (value: Expr): ShapeId => table.add({ kind: 'constant', value });
  const returning = (value: Expr): ShapeId => fixed({ kind: 'function', parameters: [], items: [value] });
  const isContent = (each: ts.Type): boolean =>
    /\b(React(Node|Portal|Element)|Element)\b/.test(checker.typeToString(each));
  const [call] = type.getCallSignatures();
  if (call && isContent(call.getReturnType())) return returning(elementFor(prop.name));
  if (/\b(ElementType|ComponentType|FunctionComponent)\b/.test(checker.typeToString(declared)))
    return returning(literal(null));
  if (!call && isContent(declared) && type.isUnion() && checker.isTypeAssignableTo(checker.getStringType(), type))
    return /trigger|button/i.test(prop.name) ? fixed(elementFor(prop.name)) : STRING;
  if (type.getProperty('props') && type.getProperty('key')) return fixed(elementFor(prop.name));
  if (ROUTE_PROP.test(prop.name) && type.flags & ts.TypeFlags.String)
    return firstOf(table, [fixed(literal('/orders')), STRING]);
  const replies = new Replies(table);
  if (declared.flags & ts.TypeFlags.Any) return replies.of(prop.name, undefined, use);
  // A page's `searchParams` may have any key, and only those that it reads matter.
  const awaited = checker.getAwaitedType(type) ?? type;
  if (awaited.getStringIndexType() && use.members.size > 0 && !use.members.has('[]')) {
    const read = record(
      table,
      [...use.members.keys()].map((name) => ({ name, shape: STRING, isOptional: true, isUsed: true })),
    );
    if (checker.isTypeAssignableTo(checker.getStringType(), awaited.getStringIndexType()!))
      return awaited === type ? read : table.add({ kind: 'builtin', name: 'Promise', arguments: [read] });
  }
  if (call || !replies.hasBehaviour(type)) return table.of(declared);
  return table.add({ kind: 'partial', of: replies.of(prop.name, type, use) });
}

function elementFor(name: string): Expr {
  const words = name.replace(/^render|Button$/, '').replace(/(?<=.)[A-Z]/g, (initial) => ` ${initial.toLowerCase()}`);
  const text = /^(children|)$/.test(words) ? 'Content' : words[0]!.toUpperCase() + words.slice(1);
  const items = [
    exportOf('react', 'createElement'),
    literal(/trigger|button|action/i.test(name) ? 'button' : 'span'),
    literal(text),
  ];
  return { kind: 'snippet', run: `($0, $1, $2) => ${ELEMENT}`, print: ELEMENT, items };
}
