import { ts } from 'ts-morph';
import {
  ANY,
  BOOLEAN,
  FIXED_SHAPES,
  GENERIC,
  NEVER,
  NUMBER,
  STRING,
  type ObjectShape,
  type Producer,
  type Shape,
  type Signature,
} from '../../shared/facts.ts';
import { kindMeaningOf } from '../../shared/name-meanings.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { get, imported, literal, type Expr } from '../../shared/program.ts';
import { isDomType } from '../../shared/builtin-types.ts';
import { contains, isFunctionNode, type FunctionNode } from '../../shared/syntax/nodes.ts';
import type { Catalogue, Maker } from './catalogue.ts';
import { constraintsOf, schemaOf } from './constraints.ts';
import { isFromLibrary, isHidden } from './exports.ts';
import { builtinNameOf, builtinWith, nodeClassOf, nodeShapeOf } from './platform.ts';
import { schemaShape } from './schema-parameters.ts';
import { isService } from './services.ts';
import { guessShape, partialShape } from './usage.ts';

/** Types nested deeper than this below a parameter or result are not built. */
export const MAX_TYPE_DEPTH = 7;
const MAX_SHAPES = 2500;
const MAX_FIELDS = 80;
const MAX_OPTIONS = 60;
const MAX_TEXT_OPTIONS = 250;
const MAX_PRODUCERS = 16;
const MAX_OVERLOADS = 12;
const MAX_BORROWED_MEMBERS = 5;
const MAX_STUBBED_METHODS = 4;
const KEYED_FIELDS: Field[] = [
  { name: 'id', shape: NUMBER },
  { name: 'name', shape: STRING },
  { name: 'price', shape: NUMBER },
];
const LISTS = new Set(['Iterable', 'ArrayLike', 'ReadonlyArray', 'ConcatArray']);
const { TypeFlags } = ts;

/** Turns the checker's types into shapes, nearest first, so that the limits cut off only what is far from a call. */
export class ShapeTable {
  readonly shapes: Shape[] = FIXED_SHAPES.map((kind) => ({ kind }));
  readonly checker: ts.TypeChecker;
  readonly #catalogue: Catalogue;
  readonly #mayUse: (maker: Maker) => boolean;
  readonly #ids = new Map<ts.Type, ShapeId>();
  readonly #pending: { type: ts.Type; id: ShapeId; depth: number }[] = [];
  #depth = 0;
  #keyed: { record: ShapeId; key: ShapeId } | undefined;

  constructor(checker: ts.TypeChecker, catalogue: Catalogue, mayUse: (maker: Maker) => boolean) {
    this.checker = checker;
    this.#catalogue = catalogue;
    this.#mayUse = mayUse;
  }

  add(shape: Shape): ShapeId {
    return this.shapes.push(shape) - 1;
  }

  of(type: ts.Type): ShapeId {
    const { flags } = type;
    if (flags & (TypeFlags.Any | TypeFlags.Unknown)) return ANY;
    if (flags & TypeFlags.Never) return NEVER;
    if (flags & TypeFlags.Number) return NUMBER;
    if (flags & (TypeFlags.String | TypeFlags.StringMapping)) return STRING;
    if (flags & TypeFlags.Boolean) return BOOLEAN;
    if (flags & TypeFlags.Instantiable && !(flags & TypeFlags.TemplateLiteral)) return this.#ofGeneric(type);
    let id = this.#ids.get(type);
    if (id !== undefined) return id;
    if (this.#depth > MAX_TYPE_DEPTH || this.shapes.length > MAX_SHAPES) return NEVER;
    this.#ids.set(type, (id = this.add({ kind: 'never' })));
    this.#pending.push({ type, id, depth: this.#depth + 1 });
    return id;
  }

  /** `implementation` shows how parameters are used when the signatures come from a type that it was given. */
  signatures(signatures: readonly ts.Signature[], implementation?: FunctionNode): Signature[] {
    return signatures.slice(0, MAX_OVERLOADS).map((signature) => ({
      parameters: signature.parameters.flatMap((parameter, index) =>
        this.#parameter(parameter, implementation?.parameters.filter(({ name }) => name.getText() !== 'this')[index]),
      ),
      returns: this.of(signature.getReturnType()),
      ...(this.#takesUnknown(signature) && { typeArgument: 'unknown' }),
    }));
  }

  /** Builds every shape asked for so far. */
  finish(): Shape[] {
    for (const { type, id, depth } of this.#pending) {
      this.#depth = depth;
      this.shapes[id] = this.#build(type);
    }
    for (const { id } of this.#pending) this.#stubOpaqueFields(this.shapes[id]!);
    this.#pending.length = this.#depth = 0;
    return this.shapes;
  }

  /** One field that nothing can make would cost the whole record, though the code may only pass it on. */
  #stubOpaqueFields(shape: Shape): void {
    if (shape.kind !== 'object' || shape.isClass || shape.isNominal) return;
    for (const field of shape.fields) {
      const held = this.shapes[field.shape]!;
      if (field.isOptional || held.kind !== 'object' || !held.isNominal || held.producers.length > 0) continue;
      field.shape = this.add({
        kind: 'partial',
        of: this.add({ kind: 'object', fields: [], calls: [], producers: [] }),
      });
    }
  }

  #takesUnknown({ typeParameters: [first, ...others] = [] }: ts.Signature): boolean {
    return first !== undefined && !first.getConstraint() && others.every((other) => other.getDefault());
  }

  #ofGeneric(type: ts.Type): ShapeId {
    if (this.#isKeyed(type)) return this.#record().record;
    const bound = type.isTypeParameter() ? declaredConstraintOf(this.checker, type) : type;
    if (bound?.isIndexType() && this.#isKeyed(bound.type)) return this.#record().key;
    const constraint = this.checker.getBaseConstraintOfType(type);
    // A type parameter that nothing fixes takes its default.
    const fallback = type.isTypeParameter() ? type.getDefault() : undefined;
    const isEmpty = TypeFlags.Never | TypeFlags.Void | TypeFlags.Undefined | TypeFlags.Null;
    if (
      fallback &&
      !this.#takesAnything(fallback) &&
      !(fallback.flags & (isEmpty | TypeFlags.Instantiable)) &&
      (!isInferred(type) || !constraint || this.#takesAnything(constraint))
    )
      return this.of(fallback);
    return !constraint || constraint === type || this.#takesAnything(constraint) ? GENERIC : this.of(constraint);
  }

  /** A function's type parameter that takes any object, one of whose keys the function also takes. */
  #isKeyed(type: ts.Type): boolean {
    const owner = type.isTypeParameter() ? type.symbol.declarations?.[0]?.parent : undefined;
    if (!owner || !ts.isFunctionLike(owner)) return false;
    const isKeyOf = (node: ts.Node): boolean =>
      ts.isTypeOperatorNode(node) &&
      node.operator === ts.SyntaxKind.KeyOfKeyword &&
      node.type.getText() === type.symbol.name;
    if (![...(owner.typeParameters ?? []), ...owner.parameters].some((node) => contains(node, isKeyOf))) return false;
    const constraint = this.checker.getBaseConstraintOfType(type) ?? this.checker.getUnknownType();
    const value = constraint.getStringIndexType() ?? constraint;
    return (
      constraint.getProperties().length === 0 &&
      (this.#takesAnything(value) || Boolean(constraint.flags & TypeFlags.NonPrimitive))
    );
  }

  #record(): { record: ShapeId; key: ShapeId } {
    return (this.#keyed ??= {
      record: this.add({ kind: 'object', fields: KEYED_FIELDS, calls: [], producers: [] }),
      key: this.add(this.#oneOf(KEYED_FIELDS.map(({ name }) => name))),
    });
  }

  #oneOf(texts: string[]): Shape {
    return {
      kind: 'union',
      options: [...new Set(texts)].map((text) => this.add({ kind: 'constant', value: literal(text) })),
    };
  }

  /** `any`, `unknown` or `{}`. */
  #takesAnything(type: ts.Type): boolean {
    return Boolean(type.flags & (TypeFlags.Any | TypeFlags.Unknown)) || this.checker.typeToString(type) === '{}';
  }

  #parameter(symbol: ts.Symbol, implemented?: ts.ParameterDeclaration): Field[] {
    const declaration =
      symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
    const type = this.checker.getTypeOfSymbol(symbol);
    const name = symbol.name.startsWith('__') ? 'options' : symbol.name;
    if (declaration?.dotDotDotToken) {
      if (this.checker.isTupleType(type)) return this.#tupleItems(type as ts.TupleTypeReference);
      const item = (this.checker.getBaseConstraintOfType(type) ?? type).getNumberIndexType();
      return [{ name, shape: item ? this.of(item) : ANY, isOptional: true, isRest: true }];
    }
    const given = declaration && schemaShape(this, declaration, type);
    if (given) return [{ name, shape: given, isOptional: this.checker.isOptionalParameter(declaration) }];
    const isUntyped =
      type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive) ||
      this.#isUntypedList(type) ||
      // A default of `{}` says nothing of the members.
      (declaration?.initializer && this.#takesAnything(this.checker.getNonNullableType(type))) ||
      /^(Function|Object)$/.test(builtinNameOf(type) ?? '') ||
      (declaration &&
        !declaration.type &&
        ts.isObjectBindingPattern(declaration.name) &&
        type.getProperties().every((each) => this.checker.getTypeOfSymbol(each).flags & TypeFlags.Any));
    const schema = declaration && schemaOf(this.checker, declaration);
    const input = schema?.input && this.checker.isTypeAssignableTo(schema.input, type) ? schema.input : undefined;
    const constraints = constraintsOf(this.checker, schema?.node ?? declaration);
    const guess = input
      ? this.of(input)
      : declaration && isUntyped
        ? this.#withBuiltin(guessShape(this, declaration, this.of(type)))
        : undefined;
    // JavaScript does not say which untyped parameters may be left out.
    const mayBeOmitted =
      declaration &&
      type.flags & TypeFlags.Any &&
      isJavaScript(declaration.getSourceFile().fileName) &&
      declaration.parent.parameters[0] !== declaration;
    const isOptional = declaration && (this.checker.isOptionalParameter(declaration) || Boolean(mayBeOmitted));
    const used = declaration && isFunctionNode(declaration.parent) ? declaration : implemented;
    const partial = used && !used.dotDotDotToken && this.#needsStandIn(type) ? partialShape(this, used) : undefined;
    const isUsed =
      mayBeOmitted && (guess !== undefined || kindMeaningOf(name) !== 'options') && !declaration.initializer;
    return [
      {
        name,
        shape: guess ?? this.#orStandIn(type, partial),
        isOptional,
        ...(isUsed && { isUsed }),
        ...(constraints && { constraints }),
      },
    ];
  }

  /** The real thing comes first. It may not be at hand: a DOM may be missing, and a package may have to be mocked. */
  #orStandIn(type: ts.Type, standIn: ShapeId | undefined): ShapeId {
    if (standIn === undefined) return this.of(type);
    const core = this.checker.getNonNullableType(type);
    const isReal =
      builtinNameOf(core) !== undefined ||
      (isFromLibrary(core.symbol) &&
        !isService(this.checker, core) &&
        this.#catalogue.makersOf(core, false).some(this.#mayUse));
    return isReal ? this.add({ kind: 'union', options: [this.of(core), standIn], isOrdered: true }) : standIn;
  }

  /** Untyped code that uses the members of a built-in type, such as a date or an element, wants one. */
  #withBuiltin(guess: ShapeId | undefined): ShapeId | undefined {
    const union = guess === undefined ? undefined : this.shapes[guess];
    if (union?.kind !== 'union') return guess;
    const fields = union.options
      .map((id) => this.shapes[id]!)
      .flatMap((shape) => (shape.kind === 'object' ? shape.fields : []));
    const builtin = fields.length > 0 ? builtinWith(this.checker, [...new Set(fields)], this.shapes) : undefined;
    return builtin
      ? this.add({ kind: 'union', options: [this.add(builtin), guess!], isGuess: true, isOrdered: true })
      : guess;
  }

  /** A large type from a package, such as a request or a database client, a wide interface, or a class that nothing constructs. */
  #needsStandIn(declared: ts.Type): boolean {
    const type = this.checker.getNonNullableType(declared);
    if (type.isIntersection())
      return (
        type.types.every(({ flags }) => flags & TypeFlags.Object) && type.types.some((part) => this.#needsStandIn(part))
      );
    if (
      !(type.flags & TypeFlags.Object) ||
      !type.symbol ||
      (builtinNameOf(type) && !isDomType(builtinNameOf(type)!)) ||
      nodeClassOf(type) ||
      this.checker.isArrayLikeType(type) ||
      LISTS.has(type.symbol.name)
    )
      return false;
    if (isService(this.checker, type)) return true;
    const members = type.getProperties();
    if (type.getCallSignatures().length > 0 && members.length === 0) return false;
    const isNominal = Boolean(type.symbol.flags & ts.SymbolFlags.Class) && members.some(isHidden);
    const borrowed = members.filter((member) => isFromLibrary(member) && !(member.flags & ts.SymbolFlags.Optional));
    const isMethod = (member: ts.Symbol): boolean =>
      !(member.flags & ts.SymbolFlags.Optional) && this.checker.getTypeOfSymbol(member).getCallSignatures().length > 0;
    const isWide = members.filter(isMethod).length > MAX_STUBBED_METHODS;
    return (
      (isNominal || isWide || borrowed.length > MAX_BORROWED_MEMBERS) &&
      (isFromLibrary(type.symbol) || !this.#catalogue.makersOf(type, isWide).some(this.#mayUse))
    );
  }

  #isUntypedList(type: ts.Type): boolean {
    return this.checker.isArrayType(type) && Boolean(type.getNumberIndexType()!.flags & TypeFlags.Any);
  }

  #build(type: ts.Type): Shape {
    const constant = this.#constantOf(type);
    if (constant?.kind === 'get')
      return { kind: 'constant', value: constant, equals: (type as ts.StringLiteralType).value };
    if (constant) return { kind: 'constant', value: constant };
    if (type.flags & TypeFlags.BigInt) return { kind: 'bigint' };
    if (type.flags & TypeFlags.ESSymbol) return { kind: 'symbol' };
    if (type.flags & TypeFlags.NonPrimitive)
      return { kind: 'object', fields: [], index: ANY, calls: [], producers: [], isAnyObject: true };
    if (type.flags & TypeFlags.TemplateLiteral) return this.#oneOf(samplesOf(type as ts.TemplateLiteralType));
    if (type.isUnion()) return this.#union(type);
    if (type.isIntersection()) {
      const core = type.types.find(
        (part) => !(part.flags & TypeFlags.Object) || builtinNameOf(part) || this.checker.isArrayType(part),
      );
      const bound = core && core.flags & TypeFlags.Instantiable ? this.checker.getBaseConstraintOfType(core) : core;
      // A branded type has no literal. A primitive can be cast to it, as the project's own code must do somewhere.
      const isBranded = type.types.some(
        (part) =>
          part !== core &&
          part.flags & TypeFlags.Object &&
          part
            .getProperties()
            .some((member) => !(member.flags & ts.SymbolFlags.Optional) && !core?.getProperty(member.name)) &&
          !isFromLibrary(part.symbol) &&
          !builtinNameOf(part),
      );
      if (core && isBranded && !(core.flags & TypeFlags.Instantiable))
        return core.flags & TypeFlags.Object ? { kind: 'never' } : { kind: 'partial', of: this.of(core) };
      const isBare = type.getProperties().every(({ flags }) => flags & ts.SymbolFlags.Optional);
      if (
        core &&
        (isBare ||
          (bound &&
            (!(bound.flags & (TypeFlags.Object | TypeFlags.Unknown)) ||
              this.checker.isArrayType(bound) ||
              bound === core)))
      )
        return { kind: 'union', options: [this.of(core)] };
    } else if (!(type.flags & TypeFlags.Object)) return { kind: 'never' };

    if (this.checker.isTupleType(type))
      return { kind: 'tuple', items: this.#tupleItems(type as ts.TupleTypeReference) };
    const typeArguments = (): ShapeId[] =>
      (type as ts.TypeReference).target
        ? this.checker
            .getTypeArguments(type as ts.TypeReference)
            .slice(0, 2)
            .map((argument) => this.of(argument))
        : [];
    if (this.checker.isArrayType(type) || (LISTS.has(type.symbol?.name) && isFromLibrary(type.symbol))) {
      const widensTo = (['Iterable', 'ArrayLike'] as const).find((name) => name === type.symbol?.name);
      return { kind: 'array', item: typeArguments()[0] ?? ANY, ...(widensTo && { widensTo }) };
    }
    if (type.getConstructSignatures().length > 0) {
      const of = this.#catalogue.importOf(type.symbol);
      if (of) return { kind: 'constant', value: imported(of) };
      if (type.getProperties().length === 0)
        return { kind: 'snippet', run: '() => class Example {}', print: 'class Example {}', items: [] };
    }
    const nodeClass = nodeClassOf(type);
    if (nodeClass) return nodeShapeOf(nodeClass, (shape) => this.add(shape));
    const name = builtinNameOf(type);
    if (name)
      return {
        kind: 'builtin',
        name,
        arguments: /^(Readonly|Weak)?(Map|Set)$|^Promise|Iter|Generator|ReadableStream/.test(name)
          ? typeArguments()
          : [],
      };
    return this.#object(type);
  }

  #constantOf(type: ts.Type): Expr | undefined {
    if (type.flags & (TypeFlags.Undefined | TypeFlags.Void)) return literal(undefined);
    if (type.flags & TypeFlags.Null) return literal(null);
    if (type.flags & TypeFlags.BooleanLiteral)
      return literal(type === this.checker.getTrueType() || this.checker.typeToString(type) === 'true');
    if (type.flags & TypeFlags.UniqueESSymbol) {
      const of = this.#catalogue.importOf(type.symbol);
      return of && imported(of);
    }
    if (!type.isLiteral()) return undefined;
    if (type.flags & TypeFlags.EnumLiteral) {
      const declaration = type.symbol.valueDeclaration;
      const member =
        declaration && ts.isEnumDeclaration(declaration)
          ? declaration.members[0]
          : (declaration as ts.EnumMember | undefined);
      const owner = member && this.checker.getSymbolAtLocation(member.parent.name);
      const of = owner && this.#catalogue.importOf(owner);
      if (of) return get(imported(of), (member.name as ts.Identifier).text);
    }
    return literal(
      typeof type.value === 'object' ? BigInt(type.value.base10Value) * (type.value.negative ? -1n : 1n) : type.value,
    );
  }

  #union(type: ts.UnionType): Shape {
    // A table of units or of events may be long, and its entries cost little.
    const isText = type.types.every(
      ({ flags }) => flags & (TypeFlags.StringLiteral | TypeFlags.TemplateLiteral | TypeFlags.Undefined),
    );
    // A union adds no nesting to the values, so it does not count as depth.
    this.#depth--;
    return {
      kind: 'union',
      options: [
        ...new Set(type.types.slice(0, isText ? MAX_TEXT_OPTIONS : MAX_OPTIONS).map((option) => this.of(option))),
      ],
    };
  }

  #tupleItems(type: ts.TupleTypeReference): Field[] {
    const { elementFlags, labeledElementDeclarations } = type.target;
    return this.checker
      .getTypeArguments(type)
      .slice(0, elementFlags.length)
      .map((item, index) => {
        const flags = elementFlags[index]!;
        const spread =
          flags & ts.ElementFlags.Variadic ? this.checker.getBaseConstraintOfType(item)?.getNumberIndexType() : item;
        const isRest = Boolean(flags & ts.ElementFlags.Variable);
        return {
          name: labeledElementDeclarations?.[index]?.name.getText() ?? 'value',
          shape: spread ? this.of(spread) : ANY,
          // A rest in the middle cannot be left out, since arguments are dropped from the end.
          isOptional: isRest ? index === elementFlags.length - 1 : !(flags & ts.ElementFlags.Required),
          isRest,
        };
      });
  }

  #object(type: ts.Type): ObjectShape {
    const { checker } = this;
    const members = checker.getPropertiesOfType(type);
    const isClass = Boolean(type.symbol?.flags & ts.SymbolFlags.Class) && type.getConstructSignatures().length === 0;
    const isOptional = (member: ts.Symbol): boolean => Boolean(member.flags & ts.SymbolFlags.Optional);
    const visible = members.filter(
      (member) =>
        !member.name.startsWith('__@') &&
        !(isClass ? isHidden(member) : member.name.startsWith('_') && isOptional(member)),
    );
    const fields = visible
      .toSorted((a, b) => (visible.length > MAX_FIELDS ? Number(isOptional(a)) - Number(isOptional(b)) : 0))
      .slice(0, MAX_FIELDS)
      .map((member) => ({
        name: member.name,
        shape: this.of(checker.getTypeOfSymbol(member)),
        isOptional: isOptional(member),
        isReadonly: isReadonly(member),
        constraints: constraintsOf(checker, member.declarations?.[0]),
      }));
    const index = type.getStringIndexType() ?? type.getNumberIndexType();
    const calls = this.signatures(type.getCallSignatures());
    const hasMethods = visible.some((member) => member.flags & ts.SymbolFlags.Method && !isOptional(member));
    const makers = this.#catalogue
      .makersOf(type, hasMethods && !isClass && !isFromLibrary(type.symbol))
      .filter(this.#mayUse)
      // An interface is mocked, not filled with a real service that has collaborators of its own.
      .filter(
        ({ symbol, use }) =>
          (isClass && !isFromLibrary(symbol)) ||
          use !== 'new' ||
          !isService(checker, checker.getDeclaredTypeOfSymbol(symbol)),
      );
    const name = type.aliasSymbol?.name ?? (type.symbol?.name as string | undefined);
    const shape: ObjectShape = {
      kind: 'object',
      type: this.#catalogue.typeImportOf(type),
      name: name?.startsWith('__')
        ? undefined
        : name === 'default'
          ? this.#catalogue.importOf(type.symbol)?.local
          : name,
      fields,
      index: index && this.of(index),
      calls,
      producers: makers
        .toSorted((a, b) => Number(b.symbol === type.symbol) - Number(a.symbol === type.symbol))
        .slice(0, MAX_PRODUCERS)
        .flatMap((maker) => this.#producers(maker)),
      isNominal:
        members.some((member) => !visible.includes(member) && !isOptional(member)) ||
        type.getConstructSignatures().length > 0,
      isClass,
    };
    return isClass ? this.#withUnsetFields(type, visible, shape) : shape;
  }

  /** Something else fills the fields of a class with no constructor, such as a request's body or a database row. */
  #withUnsetFields(type: ts.Type, members: ts.Symbol[], shape: ObjectShape): ObjectShape {
    const own = shape.producers[0];
    const unset = members.filter(
      ({ declarations: [node] = [] }) => node && ts.isPropertyDeclaration(node) && !node.initializer,
    );
    const constructors = this.checker.getTypeOfSymbol(type.symbol).getConstructSignatures();
    // A mixin's constructor type, such as that of `PartialType(Dto)`, declares no constructor.
    const isConstructed = constructors.some(
      ({ declaration, parameters }) =>
        declaration && ts.isConstructorDeclaration(declaration) && (parameters.length > 0 || declaration.body),
    );
    // A class with behaviour sets its optional fields itself.
    const isIncomplete =
      unset.length === members.length || unset.some(({ flags }) => !(flags & ts.SymbolFlags.Optional));
    if (!own?.isNew || isFromLibrary(type.symbol) || unset.length === 0 || isConstructed || !isIncomplete) return shape;
    const isEntity = (member: ts.Symbol): boolean => {
      const held = this.checker.getNonNullableType(this.checker.getTypeOfSymbol(member));
      const symbol = (held.getNumberIndexType() ?? held).symbol as ts.Symbol | undefined;
      return symbol !== undefined && Boolean(symbol.flags & ts.SymbolFlags.Class) && !/(Dto|Input)$/i.test(symbol.name);
    };
    const fields = shape.fields.flatMap((field) => {
      const member = unset.find(({ name }) => name === field.name);
      return !member ? [] : [isEntity(member) ? { ...field, isOptional: true, isRelation: true } : field];
    });
    const assigned = this.add({ kind: 'object', name: shape.name, fields, calls: [], producers: [] });
    const isData = !shape.isNominal && unset.length === members.length && !unset.some(isEntity);
    return {
      ...shape,
      isClass: !isData,
      producers: [{ ...own, signature: { ...own.signature!, parameters: [] }, assigned }, ...shape.producers.slice(1)],
    };
  }

  #producers({ callee, symbol, use }: Maker): Producer[] {
    if (use === 'value') return [{ callee }];
    // Without its hexadecimal text, MongoDB's id is made from the clock and random bytes.
    if (symbol.name === 'ObjectId' && isFromLibrary(symbol)) {
      const parameters: Field[] = [{ name: 'id', shape: STRING, constraints: { format: 'objectId' } }];
      return [
        {
          callee,
          signature: { parameters, returns: this.of(this.checker.getDeclaredTypeOfSymbol(symbol)) },
          isNew: true,
        },
      ];
    }
    const type = this.checker.getTypeOfSymbol(symbol);
    const signatures = use === 'new' ? type.getConstructSignatures().filter(isPublic) : type.getCallSignatures();
    return this.signatures(signatures).map((signature) => ({ callee, signature, isNew: use === 'new' }));
  }
}

export function isPublic({ declaration }: ts.Signature): boolean {
  return !declaration || !(ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
}

/** A function's type parameter that its arguments decide. */
function isInferred({ symbol }: ts.Type): boolean {
  const owner = symbol.declarations?.[0]?.parent;
  const isUse = (node: ts.Node): boolean => ts.isTypeReferenceNode(node) && node.typeName.getText() === symbol.name;
  return owner !== undefined && ts.isFunctionLike(owner) && owner.parameters.some((node) => contains(node, isUse));
}

function isReadonly({ flags, valueDeclaration }: ts.Symbol): boolean {
  if (flags & ts.SymbolFlags.Accessor) return !(flags & ts.SymbolFlags.SetAccessor);
  return (
    valueDeclaration !== undefined && Boolean(ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Readonly)
  );
}

/** The constraint as it is written, such as `keyof T`, and not what that comes down to. */
function declaredConstraintOf(checker: ts.TypeChecker, { symbol }: ts.TypeParameter): ts.Type | undefined {
  const node = symbol.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
  return node && checker.getTypeFromTypeNode(node);
}

function samplesOf({ texts, types }: ts.TemplateLiteralType): string[] {
  const fillings = [
    ['users', '2'],
    ['a-b', '1.5'],
    ['', '-100'],
  ] as const;
  return fillings.map(([word, number]) =>
    texts
      .map((text, index) => text + (types[index] ? (types[index].flags & TypeFlags.String ? word : number) : ''))
      .join(''),
  );
}
