import { isAbsolute } from 'node:path';
import { ts } from 'ts-morph';
import {
  isSwitch,
  type Example,
  type FileFacts,
  type FunctionFacts,
  type MockTarget,
  type Producer,
  type Shape,
  type Subject,
} from '../../shared/facts.ts';
import type { Files } from '../../shared/files.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { someNode } from '../../shared/program.ts';
import { hasIgnoreComment, isIgnoredFile } from '../../shared/syntax/ignore.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { Boundary } from '../boundary/boundary.ts';
import { isInFunction } from '../boundary/flow.ts';
import { listenStubsFor } from '../boundary/listening.ts';
import { mockTargetsOf } from '../boundary/mock-targets.ts';
import { NOTHING_OBSERVED, type Observations } from '../boundary/observations.ts';
import { Packages } from '../boundary/packages.ts';
import { isKnownEffect, type Use } from '../boundary/uses.ts';
import type { Sources } from '../mutation/instrument/sources.ts';
import { isSupportFile } from '../project/helper-files.ts';
import type { Tsconfigs } from '../project/tsconfigs.ts';
import type { FrameworkAdapter } from '../seams/framework.ts';
import type { ModuleMocking } from '../seams/test-runner.ts';
import { attachedBy } from './attached-callbacks.ts';
import { Catalogue } from './catalogue.ts';
import type { Compiler } from './compiler.ts';
import { withDrives } from './driven-subjects.ts';
import { Effects } from './effects.ts';
import { ExampleReader } from './examples.ts';
import { exportsOf, identifierFor, isCommonJs } from './exports.ts';
import { describeFunctions, functionNodesOf, strategyFor, type FunctionContext } from './functions.ts';
import { HandedCallbacks } from './handed-callbacks.ts';
import { ownFileOf, withReplacements } from './replacements.ts';
import { withSettings } from './settings.ts';
import { ShapeTable } from './shapes.ts';
import { SubjectFinder } from './subjects.ts';
import { caughtErrors } from './usage.ts';
import { Users } from './users.ts';
import { topicsOf, vocabularyOf } from './vocabulary.ts';

const MAX_CALLER_FILES = 12;
const MAX_BORROWED_SUBJECTS = 40;

/** The files around a source file. */
export interface Neighbours {
  imports: string[];
  /** Everything that loading it loads. */
  closure: string[];
  /** Sources and hand-written tests that may show how it is called. */
  callers: { path: string; text: string }[];
  /** The user's set-up for its generated tests. */
  support?: string;
  /** The export conditions by which its tests resolve packages in a DOM. */
  conditions?: string[];
}

export interface Analysis {
  facts: FileFacts;
  functions: FunctionFacts[];
  /** Node's own effects that loading the file can have. */
  loadEffects: string[];
  /** Even a test of a pure function needs the mocks. */
  isMockedAtLoad: boolean;
  /** The same file, to be driven through the exports of the modules that use it. Worked out only on demand. */
  throughCallers(): FileFacts;
}

interface Checked {
  program: ts.Program;
  checker: ts.TypeChecker;
  catalogue: Catalogue;
  effects: Effects;
  users?: Users;
}

/** Yields the facts of each source file. One program per tsconfig serves all of its files until a source changes. */
export class Analyser {
  readonly #compiler: Compiler;
  readonly #tsconfigs: Tsconfigs;
  readonly #sources: Sources;
  readonly #files: Files;
  readonly #frameworks: FrameworkAdapter[];
  readonly #helpers: string[];
  readonly #packages = new Packages();
  readonly #checked = new Map<string | undefined, Checked>();

  constructor(
    compiler: Compiler,
    tsconfigs: Tsconfigs,
    sources: Sources,
    files: Files,
    frameworks: FrameworkAdapter[],
    helpers: string[] = [],
  ) {
    this.#helpers = helpers;
    this.#compiler = compiler;
    this.#tsconfigs = tsconfigs;
    this.#sources = sources;
    this.#files = files;
    this.#frameworks = frameworks;
  }

  analyse(
    path: string,
    neighbours: Neighbours,
    observations: Observations = NOTHING_OBSERVED,
    moduleMocking?: ModuleMocking,
  ): Analysis {
    const { program, checker, catalogue, effects } = this.#checkedFor(path);
    const filesAt = (paths: string[]): ts.SourceFile[] => paths.flatMap((each) => program.getSourceFile(each) ?? []);
    const file = program.getSourceFile(path)!;
    const { plan } = this.#sources.instrumented(path);
    const loaded = filesAt([path, ...neighbours.closure]);

    // An export of a file that this one does not load may have effects for which there is no mock.
    const table = new ShapeTable(checker, catalogue, ({ declaration, importers }) => {
      if (importers) return importers.some((importer) => loaded.includes(importer));
      const home = declaration.getSourceFile();
      return (
        !ts.findAncestor(declaration, hasIgnoreComment) &&
        (loaded.includes(home) || effects.reachableFrom(declaration).length === 0)
      );
    });
    const declarations = program.getSourceFile(declarationFileOf(path) ?? '');
    const typed = declarations ? exportsOf(checker, declarations) : [];
    const finder = new SubjectFinder(table, file, plan);
    const exported = exportsOf(checker, file);
    for (const each of exported) finder.addExport(each, typed.find(({ of }) => of.name === each.of.name)?.symbol);
    const detection = {
      table,
      found: finder.found,
      plan,
      loaded,
      program,
      helpers: filesAt(this.#helpers),
      support: neighbours.support === undefined ? undefined : program.getSourceFile(neighbours.support),
      conditions: neighbours.conditions ?? [],
      mocksModules: moduleMocking !== 'none',
    };
    const { found: detected, replacements } = withDrives(this.#frameworks, detection);
    const found = moduleMocking === 'none' ? detected : withSettings(table, file, exported, detected);
    // Where a framework drives the file, it runs the plugins itself.
    const isDriven = found.some(({ subject }) => subject.drive);
    const running = effects.loadedWith(
      file,
      loaded.filter((each) => !replacements.unloaded.has(each)),
    );
    const handed = new HandedCallbacks(table, plan, moduleMocking === 'none' ? [] : running, found);
    if (!isDriven) found.push(...finder.found.flatMap((each) => attachedBy(table, plan, each)));
    const firstDriven = found.findIndex(({ subject }) => subject.drive);
    found.splice(firstDriven === -1 ? found.length : firstDriven, 0, ...handed.found);
    const errors = caughtErrors(table, file);

    const nodes = functionNodesOf(file, plan);
    const signatures = isJavaScript(path)
      ? nodes.map((node) => table.signatures([checker.getSignatureFromDeclaration(node)!])[0]!)
      : undefined;
    const boundary = new Boundary({
      checker,
      files: running,
      receivers: handed.receivers,
      packages: this.#packages,
      observations,
      moduleMocking,
      effects,
      subjects: found,
      drivers: found.flatMap(({ subject }) =>
        subject.drive ? [subject.drive.framework, ...subject.drive.needs.imports.map(({ from }) => from)] : [],
      ),
    });
    const mockTargets = withReplacements(mockTargetsOf(table, boundary.leaves), replacements, (specifier) =>
      ownFileOf(specifier, path, program),
    );
    handed.bind(mockTargets);
    const effectsOf = (node: ts.Node): Use[] => effects.reachableFrom(node, boundary.uses);
    const isMockable = (use: Use): boolean => boundary.isMockable(use);
    const context: FunctionContext = { checker, file, plan, shapes: table.finish(), effectsOf, isMockable };
    const subjects = found
      .filter((each) => !strategyFor(each, context).advice)
      .map(({ subject, declaration }): Subject => ({ ...subject, hasEffects: effectsOf(declaration).length > 0 }));

    const facts: FileFacts = {
      path,
      shapes: withoutMockedProducers(context.shapes, mockTargets),
      subjects,
      examples: this.#examples(
        file,
        subjects.filter(({ drive }) => !drive),
        neighbours,
        catalogue,
      ),
      vocabulary: {
        ...vocabularyOf(file, filesAt(neighbours.imports), loaded),
        topics: topicsOf(path, subjects),
      },
      mockTargets,
      beforeImports: listenStubsFor(running),
      mayMockMore: boundary.mayGrow,
      errors,
      hiddenMembers: { ...catalogue.hiddenMembers },
      untyped:
        signatures && !subjects.some(({ drive }) => drive)
          ? {
              exports: isCommonJs(file)
                ? [exported[0]?.of ?? { from: path, name: 'default', local: commonName(file) }]
                : exported.map(({ of }) => of),
              signatures,
              offLimits: plan.functions.flatMap(({ id }) =>
                ts.findAncestor(nodes[id], hasIgnoreComment) || !effectsOf(nodes[id]!).every(isMockable) ? [id] : [],
              ),
            }
          : undefined,
    };
    return {
      facts,
      throughCallers: () => this.#throughCallers(facts),
      functions: describeFunctions(found, context),
      loadEffects: [
        ...new Set(
          boundary.uses.filter((use) => isKnownEffect(use) && !isInFunction(use.node)).map(({ label }) => label),
        ),
      ],
      isMockedAtLoad: boundary.isMockedAtLoad || replacements.targets.length > 0,
    };
  }

  #throughCallers(facts: FileFacts): FileFacts {
    const checked = this.#checkedFor(facts.path);
    const { program, checker, catalogue, effects } = checked;
    const isHarmless = (node: ts.Node): boolean =>
      !ts.findAncestor(node, hasIgnoreComment) && effects.reachableFrom(node).length === 0;
    const table = new ShapeTable(checker, catalogue, ({ declaration }) => isHarmless(declaration));
    // The skeleton has mocks only for what the file itself loads, and the exports of JSX files are driven, not called.
    const others = this.#sources.paths.flatMap((path) =>
      path.endsWith('x') ? [] : (program.getSourceFile(path) ?? []),
    );
    checked.users ??= new Users(checker, others);
    const around = facts.mockTargets.length > 0 ? [] : checked.users.exportsAround(program.getSourceFile(facts.path)!);
    const users = [...new Set(around.map(({ declaration }) => declaration.getSourceFile()))].filter(
      (file) => !isIgnoredFile(file),
    );
    const found = users.flatMap((file) => {
      const finder = new SubjectFinder(table, file, this.#sources.instrumented(file.fileName).plan);
      for (const each of around)
        if (each.of.from === file.fileName && finder.found.length < MAX_BORROWED_SUBJECTS) finder.addExport(each);
      return finder.found.filter(
        ({ subject, declaration, isIgnored }) => subject.use !== 'get' && !isIgnored && isHarmless(declaration),
      );
    });
    const borrowed = found.slice(0, MAX_BORROWED_SUBJECTS).map(({ subject }) => ({ ...subject, fn: -1 }));
    // A plugin's code runs only after a call that enables it, such as `enableX()`, so those subjects stay.
    const switches = facts.subjects.filter((subject) => borrowed.length > 0 && isSwitch(subject, facts.shapes));
    const signatures = [{ parameters: [], returns: table.of(checker.getVoidType()) }];
    const subjects = [...borrowed, ...switches.map((subject) => ({ ...subject, signatures }))];
    const reader = new ExampleReader(subjects, (name) => catalogue.named(name)[0]?.of);
    const examples = users
      .flatMap((file) => reader.fromDocs(file))
      .map(({ program: example }) => ({ program: example }));
    // With no subjects of its own, no search has yet seen what loading the file touches.
    const mayMockMore = facts.mayMockMore && facts.subjects.length === 0;
    return { ...facts, shapes: table.finish(), subjects, examples, errors: [], untyped: undefined, mayMockMore };
  }

  #examples(file: ts.SourceFile, subjects: Subject[], { callers }: Neighbours, catalogue: Catalogue): Example[] {
    const path = file.fileName;
    const readerFor = (isInScope: (name: string) => boolean): ExampleReader =>
      new ExampleReader(subjects, (name) => {
        const matches = isInScope(name) ? catalogue.named(name) : [];
        return (matches.find(({ of }) => of.from === path) ?? (matches.length === 1 ? matches[0] : undefined))?.of;
      });
    const names = [...new Set(subjects.map(({ titles }) => titles[0]!))];
    const callerFiles = callers
      .filter(({ text }) => names.some((name) => text.includes(name)))
      .slice(0, MAX_CALLER_FILES)
      .map((caller) =>
        this.#sources.has(caller.path) ? this.#sources.parsed(caller.path) : parse(caller.path, caller.text),
      );
    const anywhere = readerFor(() => true);
    return [
      ...anywhere.fromDocs(file),
      ...callerFiles.flatMap((caller) => {
        const imports = importedNames(caller);
        return readerFor((name) => imports.has(name)).fromCode(caller);
      }),
    ];
  }

  #checkedFor(path: string): Checked {
    const tsconfig = this.#tsconfigs.ownerOf(path)?.path;
    let checked = this.#checked.get(tsconfig);
    if (checked) return checked;
    const members = this.#sources.paths.filter((source) => this.#tsconfigs.ownerOf(source)?.path === tsconfig);
    const declarations = members
      .flatMap((source) => declarationFileOf(source) ?? [])
      .filter((each) => this.#files.read(each) !== undefined);
    const program = this.#compiler.program(tsconfig, [...members, ...declarations, ...this.#helpers]);
    const checker = program.getTypeChecker();
    const catalogue = new Catalogue(
      checker,
      [...this.#helpers.filter(isSupportFile), ...members].flatMap((source) => program.getSourceFile(source) ?? []),
    );
    this.#checked.set(tsconfig, (checked = { program, checker, catalogue, effects: new Effects(checker, program) }));
    return checked;
  }
}

/** A package that is mocked cannot make real values. */
function withoutMockedProducers(shapes: Shape[], targets: MockTarget[]): Shape[] {
  const mocked = new Set(
    targets.flatMap(({ module }) =>
      module && module.via !== 'spy' && !isAbsolute(module.specifier) ? [module.specifier] : [],
    ),
  );
  const isMocked = ({ callee }: Producer): boolean =>
    someNode(callee, (node) => node.kind === 'import' && mocked.has(node.of.from));
  return shapes.map((shape) =>
    shape.kind === 'object' && shape.producers.some(isMocked) ? { ...shape, producers: [], isNominal: true } : shape,
  );
}

function declarationFileOf(path: string): string | undefined {
  return isJavaScript(path) ? path.replace(/\.([cm]?)jsx?$/, '.d.$1ts') : undefined;
}

/** A UMD bundle hides its export from the checker, but usually declares it under the file's name. */
function commonName(file: ts.SourceFile): string {
  const name = identifierFor(file.fileName);
  const capitalised = name[0]!.toUpperCase() + name.slice(1);
  return file.text.includes(`function ${capitalised}(`) || file.text.includes(`class ${capitalised} `)
    ? capitalised
    : name;
}
