import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import { argumentsOf, constant, listOf, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { contains, isFunctionNode } from '../../../shared/syntax/nodes.ts';
import { untypedProps } from './untyped-props.ts';

function startsTimers(file: ts.SourceFile): boolean {
  return /\bset(Timeout|Interval)\b|\buse\w*(Debounce|Throttle|Timer|Timeout|Interval)/.test(file.text);
}

export function propsOf(table: ShapeTable, { signature, subject }: FoundSubject, code: ts.Node): ShapeId {
  const { checker } = table;
  const file = code.getSourceFile();
  const [parameter] = isFunctionNode(code) ? code.parameters : [];
  const declared = signature?.parameters[0];
  const type = parameter ? checker.getTypeAtLocation(parameter) : declared && checker.getTypeOfSymbol(declared);

  if (!type || type.flags & ts.TypeFlags.Any || isJavaScript(file.fileName))
    return untypedProps(table, code, subject.titles[0]!);

  const fieldsOf = (variant: ts.Type): Field[] =>
    checker
      .getApparentType(variant)
      .getProperties()
      .flatMap((prop) => {
        const isOptional = Boolean(prop.flags & ts.SymbolFlags.Optional);
        const isMentioned = (): boolean =>
          prop.name === 'children' || contains(code, (node) => ts.isIdentifier(node) && node.text === prop.name);
        // An element's own attributes number in the hundreds, and only those that the code names can matter.
        if (isOptional && (/^(ref|key)$/.test(prop.name) || (isFromLibrary(prop) && !isMentioned()))) return [];
        const propType = checker.getTypeOfSymbol(prop);
        const takesText = /\bReact(Node|Portal)\b/.test(checker.typeToString(propType)) && propType.isUnion();
        const isContent = takesText && checker.isTypeAssignableTo(checker.getStringType(), propType);
        return [{ name: prop.name, shape: isContent ? STRING : table.of(propType), isOptional }];
      });
  return oneOf(
    table,
    (type.isUnion() ? type.types : [type]).map((variant) => record(table, fieldsOf(variant))),
  );
}

function timing(table: ShapeTable, code: ts.Node): Field[] {
  const yes = constant(table, true);
  return [optional('isEarly', yes), ...(/Effect\b|Unmount\b/.test(code.getText()) ? [optional('unmounts', yes)] : [])];
}

function waits(table: ShapeTable, code: ts.Node): ShapeId[] {
  return startsTimers(code.getSourceFile()) ? [record(table, [{ name: 'ms', shape: NUMBER }])] : [];
}

/** The shape of a `ComponentScenario`. */
export function componentScenario(table: ShapeTable, found: FoundSubject, code: ts.Node): ShapeId {
  const props = propsOf(table, found, code);
  const interaction = record(table, [{ name: 'pick', shape: NUMBER }, optional('text', STRING)]);
  const remembers = /(Effect|Memo|Callback|DidUpdate)\b/.test(code.getText());
  return record(table, [
    { name: 'props', shape: props },
    { name: 'interactions', shape: listOf(table, oneOf(table, [interaction, interaction, ...waits(table, code)])) },
    ...(remembers ? [optional('nextProps', props)] : []),
    ...timing(table, code),
  ]);
}

/** The shape of a `HookScenario`. `provider` is the shape of the provider's props. */
export function hookScenario(
  table: ShapeTable,
  { subject, signature, declaration }: FoundSubject,
  provider?: ShapeId,
): ShapeId {
  const { checker } = table;
  const returned = checker.getNonNullableType(signature!.getReturnType());
  const isTuple = checker.isTupleType(returned);
  const members: [string | number | null, ts.Type][] = [
    [null, returned],
    ...(returned.flags & ts.TypeFlags.Object ? returned.getProperties() : [])
      .filter(({ name }) => (checker.isArrayLikeType(returned) ? /^\d+$/.test(name) : !name.startsWith('_')))
      .map((member): [string | number, ts.Type] => [
        isTuple ? Number(member.name) : member.name,
        checker.getTypeOfSymbol(member),
      ]),
  ];
  const calls = members.flatMap(([member, type]) =>
    table.signatures(type.getCallSignatures().slice(0, 1)).map(({ parameters }) =>
      record(table, [
        { name: 'member', shape: constant(table, member) },
        // With none optional, the arguments stay in their order.
        {
          name: 'args',
          shape: record(
            table,
            parameters.map(({ name, shape }) => ({ name, shape })),
          ),
        },
      ]),
    ),
  );
  const own = subject.signatures[0]!;
  const args = argumentsOf(table, own);
  const rerenders = own.parameters.length > 0 ? [record(table, [{ name: 'nextArgs', shape: args }])] : [];
  const updates = [...calls, ...rerenders, ...waits(table, declaration)];
  return record(table, [
    { name: 'args', shape: args },
    { name: 'updates', shape: listOf(table, oneOf(table, updates)) },
    ...(provider === undefined ? [] : [optional('provider', provider)]),
    ...timing(table, declaration),
  ]);
}
