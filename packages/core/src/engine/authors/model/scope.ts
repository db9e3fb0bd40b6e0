import { ts } from 'ts-morph';
import type { FunctionFacts } from '../../../shared/facts.ts';
import type { Expr, Import } from '../../../shared/program.ts';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { isFunctionNode, lineOf, walk } from '../../../shared/syntax/nodes.ts';
import { exportsOf, resolveAlias } from '../../analysis/exports.ts';
import { functionNodesOf } from '../../analysis/functions.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { FileJob } from '../author.ts';

const MAX_HELPERS = 40;

export interface Binding {
  of: Import;
  isType: boolean;
}

/** What one source file declares and uses, and what its tests may therefore import. */
export class TestScope {
  readonly file: ts.SourceFile;
  /** By the name that the source or its own file gives it. */
  readonly bindings = new Map<string, Binding>();
  /** A type cannot be imported as if it were a value. */
  readonly isStrictAboutTypes: boolean;
  readonly #checker: ts.TypeChecker;
  readonly #sources: Set<string>;
  readonly #nodes: ts.Node[];
  readonly #helpers = new Map<ts.Node, ts.Node[]>();

  constructor({ project, compiler }: Toolchain, { facts, plan }: Pick<FileJob, 'facts' | 'plan'>) {
    const program = compiler.program(project.tsconfigs.ownerOf(facts.path)?.path, [facts.path]);
    this.file = program.getSourceFile(facts.path)!;
    this.isStrictAboutTypes = Boolean(program.getCompilerOptions().verbatimModuleSyntax);
    this.#checker = program.getTypeChecker();
    this.#sources = new Set(project.inventory.sources);
    this.#nodes = functionNodesOf(this.file, plan);

    for (const of of facts.untyped?.exports ?? []) this.#bind(of);
    for (const file of [this.file, ...program.getSourceFiles().filter(isOwnCode)]) this.#bindExportsOf(file);
    const makers = facts.shapes.flatMap((shape) => (shape.kind === 'object' ? shape.producers : []));
    for (const of of makers.flatMap(({ callee }) => importsIn(callee))) this.#bind(of);
    for (const of of facts.subjects.flatMap(({ drive }) => drive?.needs.imports ?? [])) this.#bind(of);
    for (const [local, { specifier, name }] of importedNames(this.file)) {
      const isMocked = facts.mockTargets.some(({ module }) => module?.specifier === specifier);
      if (!specifier.startsWith('.') && !isMocked) this.#bind({ from: specifier, name, local });
    }
  }

  /** The statement or member that declares a function. */
  declarationOf({ fn, line }: FunctionFacts): ts.Node {
    const isHolder = (node: ts.Node): boolean =>
      ts.isClassElement(node) || ts.isObjectLiteralElement(node) || ts.isStatement(node);
    return (
      ts.findAncestor(this.#nodes[fn], isHolder) ??
      this.file.statements.find(({ end }) => lineOf(this.file, end) >= line) ??
      this.file
    );
  }

  /** The project's declarations that `subject` uses, nearest first. A member's class leads. */
  helpersOf(subject: ts.Node): ts.Node[] {
    const known = this.#helpers.get(subject);
    if (known) return known;
    const found = new Set([subject, ...(ts.isClassLike(subject.parent) ? [subject.parent] : [])]);
    for (const user of found) {
      walk(user, (node) => {
        // Only the outline of a class is shown. The members that are used come on their own.
        if (found.size > MAX_HELPERS || (ts.isClassLike(user) && isElidedBody(node))) return false;
        if (!ts.isMemberName(node) || (ts.isClassElement(node.parent) && node.parent.name === node)) return true;
        for (const declaration of this.#declarationsOf(node)) {
          const holder = holderOf(declaration, subject);
          if (holder && this.#mayShow(holder)) found.add(holder);
        }
        return true;
      });
    }
    const helpers = [...found].slice(1);
    this.#helpers.set(subject, helpers);
    return helpers;
  }

  #declarationsOf(name: ts.MemberName): ts.Declaration[] {
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? this.#checker.getShorthandAssignmentValueSymbol(name.parent)
      : this.#checker.getSymbolAtLocation(name);
    return (symbol && resolveAlias(this.#checker, symbol).declarations) ?? [];
  }

  /** Code that the user has excluded or marked as ignored is not sent anywhere. */
  #mayShow(node: ts.Node): boolean {
    const file = node.getSourceFile();
    const isType = ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
    return isOwnCode(file) && (isType || this.#sources.has(file.fileName)) && !ts.findAncestor(node, hasIgnoreComment);
  }

  #bindExportsOf(file: ts.SourceFile): void {
    if (this.#sources.has(file.fileName))
      for (const { of, declaration } of exportsOf(this.#checker, file))
        if (!ts.findAncestor(declaration, hasIgnoreComment)) this.#bind(of);
    const module = file.isDeclarationFile ? undefined : this.#checker.getSymbolAtLocation(file);
    for (const { name, flags } of module ? this.#checker.getExportsOfModule(module) : [])
      if (flags & ts.SymbolFlags.Type && !(flags & ts.SymbolFlags.Value))
        this.#bind({ from: file.fileName, name, local: name }, true);
  }

  #bind(of: Import, isType = false): void {
    if (!this.bindings.has(of.local)) this.bindings.set(of.local, { of, isType });
  }
}

/** The body of a method, which a class's outline leaves out. */
export function isElidedBody(node: ts.Node): boolean {
  const { parent } = node;
  return isFunctionNode(parent) && parent.body === node && ts.isClassElement(parent) && !isPlainConstructor(parent);
}

function isPlainConstructor(node: ts.Node): boolean {
  return ts.isConstructorDeclaration(node) && !hasIgnoreComment(node);
}

export function encloses(outer: ts.Node, inner: { pos: number; end: number }): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}

/** The method or whole statement around a declaration, unless it is local to some function. */
function holderOf(declaration: ts.Node, subject: ts.Node): ts.Node | undefined {
  const isAround = (node: ts.Node): boolean =>
    node.getSourceFile() === subject.getSourceFile() && node !== subject && encloses(node, subject);
  const holder = ts.findAncestor(
    declaration,
    (node) =>
      node.parent !== undefined &&
      ((ts.isClassElement(node) && isFunctionNode(node)) ||
        ts.isSourceFile(node.parent) ||
        (ts.isBlock(node.parent) && isAround(node.parent))),
  );
  const isNeedless = !holder || isAround(holder) || ts.isImportDeclaration(holder);
  return isNeedless || (ts.isConstructorDeclaration(holder) && holder !== subject) ? undefined : holder;
}

function isOwnCode({ fileName }: ts.SourceFile): boolean {
  return !fileName.includes('/node_modules/') && !fileName.endsWith('.json');
}

function importsIn(expr: Expr): Import[] {
  return expr.kind === 'import' ? [expr.of] : expr.items.flatMap(importsIn);
}
