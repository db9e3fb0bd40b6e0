import { ts } from 'ts-morph';
import { isWithin } from '../../../shared/paths.ts';
import type { Expr, Import } from '../../../shared/program.ts';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { exportsOf } from '../../analysis/exports.ts';
import type { Project } from '../../project/project.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { FileJob } from '../author.ts';

export interface Binding {
  of: Import;
  isType: boolean;
}

/** What the tests of one source file may use without importing it, and what their own imports name. */
export class TestScope {
  readonly file: ts.SourceFile;
  readonly program: ts.Program;
  /** By the name that the source or its own file gives it. */
  readonly bindings = new Map<string, Binding>();
  /** A type cannot be imported as if it were a value. */
  readonly isStrictAboutTypes: boolean;
  readonly #project: Project;
  readonly #sources: Set<string>;

  constructor({ project, compiler }: Toolchain, { facts }: Pick<FileJob, 'facts'>) {
    this.program = compiler.program(project.tsconfigs.ownerOf(facts.path)?.path, [facts.path]);
    this.file = this.program.getSourceFile(facts.path)!;
    this.isStrictAboutTypes = Boolean(this.program.getCompilerOptions().verbatimModuleSyntax);
    this.#project = project;
    this.#sources = new Set(project.inventory.sources);

    for (const of of facts.untyped?.exports ?? []) this.#bind(of);
    for (const file of [this.file, ...this.program.getSourceFiles().filter(isOwnCode)]) this.#bindExportsOf(file);
    const makers = facts.shapes.flatMap((shape) => (shape.kind === 'object' ? shape.producers : []));
    for (const of of makers.flatMap(({ callee }) => importsIn(callee))) this.#bind(of);
    for (const of of facts.subjects.flatMap(({ drive }) => drive?.needs.imports ?? [])) this.#bind(of);
    for (const [local, { specifier, name }] of importedNames(this.file)) {
      const isMocked = facts.mockTargets.some(({ module }) => module?.specifier === specifier);
      if (!specifier.startsWith('.') && !isMocked) this.#bind({ from: specifier, name, local });
    }
  }

  get defaultExport(): Binding | undefined {
    return [...this.bindings.values()].find(({ of }) => of.from === this.file.fileName && of.name === 'default');
  }

  isSource(path: string): boolean {
    return this.#sources.has(path);
  }

  /** Whether a fresh clone would lack this file. */
  isLocalOnly(path: string): boolean {
    const { host, ignored } = this.#project;
    return !isWithin(host.workspaceRoot, path) || ignored.some((each) => isWithin(each, path));
  }

  /** The project file that a specifier names in the file at `from`. */
  async resolve(specifier: string, from: string): Promise<string | undefined> {
    return (await this.#project.graph.resolve([specifier], from))[0];
  }

  #bindExportsOf(file: ts.SourceFile): void {
    const checker = this.program.getTypeChecker();
    if (this.#sources.has(file.fileName))
      for (const { of, declaration } of exportsOf(checker, file))
        if (!ts.findAncestor(declaration, hasIgnoreComment)) this.#bind(of);
    const module = file.isDeclarationFile ? undefined : checker.getSymbolAtLocation(file);
    for (const symbol of module ? checker.getExportsOfModule(module) : []) {
      const { name } = symbol;
      const { flags } = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      if (name !== 'default' && flags & ts.SymbolFlags.Type && !(flags & ts.SymbolFlags.Value))
        this.#bind({ from: file.fileName, name, local: name }, true);
    }
  }

  #bind(of: Import, isType = false): void {
    if (!this.bindings.has(of.local)) this.bindings.set(of.local, { of, isType });
  }
}

export function isOwnCode({ fileName }: ts.SourceFile): boolean {
  return !fileName.includes('/node_modules/') && !fileName.endsWith('.json');
}

export function importsIn(expr: Expr): Import[] {
  return expr.kind === 'import' ? [expr.of] : expr.items.flatMap(importsIn);
}
