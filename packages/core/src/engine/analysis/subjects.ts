import { ts } from 'ts-morph';
import { formatOf } from '../../shared/component-files.ts';
import type { Signature, Subject } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { get, imported, type Expr } from '../../shared/program.ts';
import { hasIgnoreComment } from '../../shared/syntax/ignore.ts';
import { hasModifier, isAssignment, isFunctionNode, unwrap, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { valueOf } from './definitions.ts';
import { isFromLibrary, isHidden, resolveAlias, type Exported } from './exports.ts';
import { isPublic, type ShapeTable } from './shapes.ts';

/** Types can refer to themselves. An object that is written out ends, so it is followed to any depth. */
const MAX_NESTING = 2;

/** A subject with its compiler objects, which cannot be sent to a worker. */
export interface FoundSubject {
  subject: Subject;
  symbol: ts.Symbol;
  declaration: ts.Node;
  signature?: ts.Signature;
  isIgnored: boolean;
}

/** The function that a declaration stands for, looking through `const a = b` and `{ b }`. */
export function implementationOf(checker: ts.TypeChecker, symbol: ts.Symbol, hops = 0): FunctionNode | undefined {
  for (const declaration of resolveAlias(checker, symbol).declarations ?? []) {
    if (isFunctionNode(declaration)) return declaration;
    const written = isAssignment(declaration)
      ? declaration.right
      : isAssignment(declaration.parent ?? declaration)
        ? (declaration.parent as ts.BinaryExpression).right
        : undefined;
    const given =
      written ??
      (ts.isExportAssignment(declaration)
        ? declaration.expression
        : (declaration as Partial<ts.HasExpressionInitializer>).initializer);
    const value = given && unwrap(given);
    if (value && isFunctionNode(value)) return value;
    const other = ts.isShorthandPropertyAssignment(declaration)
      ? checker.getShorthandAssignmentValueSymbol(declaration)
      : value && ts.isIdentifier(value)
        ? checker.getSymbolAtLocation(value)
        : undefined;
    if (other && hops < 3) return implementationOf(checker, other, hops + 1);
  }
  return undefined;
}

/** An implementation's signature, with no fewer and no more arguments than some overload takes. */
function withArityOf(overloads: Signature[], implementation: Signature): Signature {
  const lists = overloads.map(({ parameters }) => parameters);
  const least = Math.min(...lists.map((list) => list.filter(({ isOptional }) => !isOptional).length));
  const most = Math.max(...lists.map((list) => (list.some(({ isRest }) => isRest) ? Infinity : list.length)));
  const parameters = implementation.parameters
    .slice(0, most)
    .map((field, at) => (at < least && !field.isRest ? { ...field, isOptional: false } : field));
  return { ...implementation, parameters };
}

/** Lists what a file's exports let a test call: functions, classes and their members, and methods of objects. */
export class SubjectFinder {
  readonly found: FoundSubject[] = [];
  readonly #table: ShapeTable;
  readonly #checker: ts.TypeChecker;
  readonly #file: ts.SourceFile;
  readonly #functions: Map<number, number>;

  constructor(table: ShapeTable, file: ts.SourceFile, plan: ModulePlan) {
    this.#table = table;
    this.#checker = table.checker;
    this.#file = file;
    this.#functions = new Map(plan.functions.map(({ id, start }) => [start, id]));
  }

  /** `typed` is the same export in a `.d.ts` file beside JavaScript, whose signatures are then the better ones. */
  addExport({ of, symbol, declaration }: Exported, typed?: ts.Symbol): void {
    const isBareEnum = symbol.flags & ts.SymbolFlags.Enum && !(symbol.flags & ts.SymbolFlags.ValueModule);
    if (isBareEnum || /^__(?!.*test)/i.test(of.local)) return;
    // A single-file component is for its framework to drive, and has no members to call.
    if (of.name === 'default' && formatOf(of.from))
      return this.#push(
        { titles: [of.local], fn: -1, use: 'get', target: imported(of), signatures: [] },
        symbol,
        this.#file,
      );
    const before = this.found.length;
    this.#addValue([of.local], imported(of), symbol, declaration, typed);
    if (this.found.length === before && ts.isVariableDeclaration(declaration)) {
      this.#push({ titles: [of.local], fn: -1, use: 'get', target: imported(of), signatures: [] }, symbol, declaration);
    }
  }

  #addValue(titles: string[], target: Expr, symbol: ts.Symbol, declaration: ts.Node, typed?: ts.Symbol): void {
    const type = this.#checker.getTypeOfSymbol(symbol);
    const constructors = type.getConstructSignatures();
    if (constructors.length > 0) this.#addClass(titles, target, symbol, declaration, constructors);
    else if (type.getCallSignatures().length > 0) {
      const declared = typed ? this.#checker.getTypeOfSymbol(typed).getCallSignatures() : [];
      const node = implementationOf(this.#checker, symbol);
      if (node && node.getSourceFile() !== this.#file) return;
      const signatures = this.#callable(type, node, declared);
      const shaped = this.#table.signatures(signatures, node);
      const overloads = type.getCallSignatures();
      if (declared.length === 0 && !overloads.includes(signatures[0]!))
        shaped[0] = withArityOf(this.#table.signatures(overloads), shaped[0]!);
      this.#push(
        { titles, fn: this.#idOf(node), use: 'call', target, signatures: shaped },
        symbol,
        node ?? declaration,
        signatures[0],
      );
    }
    const isPlainData =
      this.#checker.isArrayLikeType(type) || !(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
    const isWrittenOut =
      ts.isPropertyAssignment(declaration) &&
      declaration === symbol.valueDeclaration &&
      ts.isObjectLiteralExpression(unwrap(declaration.initializer));
    if ((titles.length > MAX_NESTING && !isWrittenOut) || isPlainData) return;
    const isInstance = constructors.length === 0 && type.symbol?.flags & ts.SymbolFlags.Class;
    if (isInstance && this.found.some(({ subject }) => subject.receiver === this.#table.of(type))) return;
    for (const [name, node] of this.#optionsOf(type, declaration)) {
      const member = get(target, name);
      const isOptional = type.getProperty(name)!.flags & ts.SymbolFlags.Optional;
      const signature = this.#checker.getSignatureFromDeclaration(node)!;
      this.#push(
        {
          titles: [...titles, name],
          fn: this.#idOf(node),
          use: 'call',
          target: isOptional ? { kind: 'snippet', run: '(member) => member', print: '$0?.', items: [member] } : member,
          signatures: this.#table.signatures([signature]),
        },
        type.getProperty(name)!,
        node,
        signature,
      );
    }
    for (const member of type.getProperties()) {
      if (
        isHidden(member) ||
        isFromLibrary(member) ||
        member.name === 'prototype' ||
        member.flags & ts.SymbolFlags.Enum
      )
        continue;
      const isOwn = member.valueDeclaration?.getSourceFile() === this.#file;
      if (constructors.length > 0 && (!isOwn || !this.#isCode(member))) continue;
      const at = isOwn ? member.valueDeclaration! : declaration;
      if (member.flags & ts.SymbolFlags.GetAccessor) {
        this.#push(
          {
            titles: [...titles, member.name],
            fn: this.#idOf(implementationOf(this.#checker, member)),
            use: 'get',
            target: get(target, member.name),
            signatures: [],
          },
          member,
          at,
        );
      } else this.#addValue([...titles, member.name], get(target, member.name), member, at);
    }
  }

  /** The functions written into an object whose type is a package's, as its options are. */
  #optionsOf(type: ts.Type, declaration: ts.Node): [string, FunctionNode][] {
    const given = valueOf(this.#checker, declaration);
    const value = given && unwrap(given);
    if (!value || !ts.isObjectLiteralExpression(value)) return [];
    return value.properties.flatMap((entry): [string, FunctionNode][] => {
      const name = entry.name && ts.isIdentifier(entry.name) ? entry.name.text : '';
      const node = ts.isPropertyAssignment(entry) ? unwrap(entry.initializer) : entry;
      return isFunctionNode(node) && !ts.isAccessor(node) && isFromLibrary(type.getProperty(name))
        ? [[name, node]]
        : [];
    });
  }

  /** Overloads are what callers may use, but one that takes a bare type parameter says less than the implementation. */
  #callable(type: ts.Type, node: FunctionNode | undefined, declared: readonly ts.Signature[]): readonly ts.Signature[] {
    const overloads = type.getCallSignatures();
    const isVague = (signature: ts.Signature): boolean =>
      signature.parameters.some((parameter) => this.#checker.getTypeOfSymbol(parameter).isTypeParameter());
    const implementation = node && this.#checker.getSignatureFromDeclaration(node);
    if (declared.length > 0) return declared.some(isVague) ? [...declared, ...overloads] : declared;
    return implementation && overloads[0]!.declaration !== node && overloads.every(isVague)
      ? [implementation, ...(isVague(implementation) ? overloads : [])]
      : overloads;
  }

  #addClass(
    titles: string[],
    target: Expr,
    symbol: ts.Symbol,
    declaration: ts.Node,
    constructors: readonly ts.Signature[],
  ): void {
    const instance = constructors[0]!.getReturnType();
    const usable = hasModifier(declaration, ts.SyntaxKind.AbstractKeyword) ? [] : constructors.filter(isPublic);
    const body = ts.isClassLike(declaration)
      ? declaration.members.find((member) => ts.isConstructorDeclaration(member) && member.body)
      : implementationOf(this.#checker, symbol);
    if (usable.length > 0) {
      this.#push(
        {
          titles: [...titles, 'constructor'],
          fn: this.#idOf(body),
          use: 'new',
          target,
          signatures: this.#table.signatures(usable),
        },
        symbol,
        body ?? declaration,
        usable[0],
      );
    }
    const receiver = this.#table.of(instance);
    for (const member of instance.getProperties()) {
      if (isHidden(member) || member.name.startsWith('__@')) continue;
      const base = { titles: [...titles, member.name], receiver };
      const type = this.#checker.getTypeOfSymbol(member);
      const accessors = member.declarations?.filter(ts.isAccessor).filter((node) => this.#idOf(node) >= 0) ?? [];
      for (const node of accessors) {
        const parameters = ts.isSetAccessor(node) ? [{ name: member.name, shape: this.#table.of(type) }] : [];
        this.#push(
          {
            ...base,
            fn: this.#idOf(node),
            use: ts.isSetAccessor(node) ? 'set' : 'get',
            signatures: [{ parameters, returns: this.#table.of(type) }],
          },
          member,
          node,
          this.#checker.getSignatureFromDeclaration(node),
        );
      }
      const node = implementationOf(this.#checker, member);
      const signatures = type.getCallSignatures();
      if (accessors.length > 0 || this.#idOf(node) < 0 || signatures.length === 0) continue;
      this.#push(
        { ...base, fn: this.#idOf(node), use: 'call', signatures: this.#table.signatures(signatures) },
        member,
        node!,
        signatures[0],
      );
    }
  }

  #isCode(member: ts.Symbol): boolean {
    return (
      implementationOf(this.#checker, member) !== undefined &&
      !(this.#checker.getTypeOfSymbol(member).getConstructSignatures().length > 0)
    );
  }

  #idOf(node: ts.Node | undefined): number {
    return node?.getSourceFile() === this.#file ? (this.#functions.get(node.getStart()) ?? -1) : -1;
  }

  #push(subject: Subject, symbol: ts.Symbol, declaration: ts.Node, signature?: ts.Signature): void {
    const isIgnored = [declaration, ...(symbol.declarations ?? [])].some(
      (node) => ts.findAncestor(node, hasIgnoreComment) !== undefined,
    );
    this.found.push({ subject, symbol, declaration, signature, isIgnored });
  }
}
