import { ts } from 'ts-morph';
import { constant, listOf, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import type { VueDetails } from '../scenario.ts';

type Refs = NonNullable<VueDetails['refs']>;

function refKindOf({ symbol, aliasSymbol }: ts.Type): Refs[string] | undefined {
  const name = (symbol as ts.Symbol | undefined)?.name ?? aliasSymbol?.name ?? '';
  return name === 'ComputedRef' ? 'computed' : /^(Shallow|WritableComputed)?Ref$/.test(name) ? 'ref' : undefined;
}

function heldBy(checker: ts.TypeChecker, ref: ts.Type): ts.Type {
  return checker.getTypeOfSymbol(ref.getProperty('value')!);
}

/** A composable's arguments with plain values in place of refs, and which of them are to become refs. */
export function argumentsFor(table: ShapeTable, { subject, signature }: FoundSubject): { shape: ShapeId; refs: Refs } {
  const { checker } = table;
  const refs: Refs = {};
  const isRefLike = (type: ts.Type): boolean => (type.isUnion() ? type.types : [type]).some((each) => refKindOf(each));
  function shapeOf(declared: ts.Type, path: string): ShapeId | undefined {
    const type = checker.getNonNullableType(declared);
    const kind = refKindOf(type);
    if (kind) refs[path] = kind;
    if (kind) return table.of(heldBy(checker, type));
    // One that may or may not be a ref is given as it is.
    if (type.isUnion() && isRefLike(type))
      return table.of(
        heldBy(
          checker,
          type.types.find((each) => refKindOf(each))!,
        ),
      );
    const members = path.includes('.') || type.isUnion() ? [] : type.getProperties();
    if (!members.some((each) => isRefLike(checker.getTypeOfSymbol(each)))) return undefined;
    const fields = members.map((member): Field => {
      const inner = checker.getTypeOfSymbol(member);
      const shape = shapeOf(inner, `${path}.${member.name}`) ?? table.of(inner);
      return { name: member.name, shape, isOptional: Boolean(member.flags & ts.SymbolFlags.Optional) };
    });
    return record(table, fields);
  }
  const parameters = subject.signatures[0]!.parameters.map((parameter, at) => {
    const symbol = signature!.parameters[at];
    return {
      ...parameter,
      shape: (symbol && shapeOf(checker.getTypeOfSymbol(symbol), parameter.name)) ?? parameter.shape,
    };
  });
  return { shape: record(table, parameters), refs };
}

/** The `updates` of a `ComposableScenario`: what can be done with the result, and `others`. */
export function updatesFor(table: ShapeTable, signature: ts.Signature, others: ShapeId[]): Field[] {
  const { checker } = table;
  const declared = checker.getNonNullableType(signature.getReturnType());
  const result = checker.getAwaitedType(declared) ?? declared;
  const isObject =
    result.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) &&
    !refKindOf(result) &&
    !checker.isArrayLikeType(result);
  const members: [string, ts.Type][] = [
    ['', result],
    ...(isObject ? result.getProperties() : [])
      .filter(({ name }) => !/^[$_]/.test(name))
      .map((member): [string, ts.Type] => [member.name, checker.getTypeOfSymbol(member)]),
  ];
  const calls = members.flatMap(([name, type]) =>
    table.signatures(type.getCallSignatures().slice(0, 1)).map(({ parameters }) =>
      record(table, [
        { name: 'call', shape: constant(table, name || null) },
        // With none optional, the arguments stay in their order.
        {
          name: 'args',
          shape: record(
            table,
            parameters.filter(({ isRest }) => !isRest).map((each) => ({ name: each.name, shape: each.shape })),
          ),
        },
      ]),
    ),
  );
  const writes = members
    .filter(([, type]) => refKindOf(type) === 'ref')
    .map(([name, type]) =>
      record(table, [{ name: 'write', shape: record(table, [{ name, shape: table.of(heldBy(checker, type)) }]) }]),
    );
  const updates = [...calls, ...calls, ...writes, ...others];
  return updates.length > 0
    ? [{ ...optional('updates', listOf(table, oneOf(table, updates))), isUsed: calls.length > 0 }]
    : [];
}
