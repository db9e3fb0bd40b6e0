import { isAbsolute, posix } from 'node:path';
import { GLOBALS_IN_TESTS } from '../../shared/builtin-types.ts';
import type { MockTarget } from '../../shared/facts.ts';
import { headerFor } from '../../shared/marks.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { MACHINE, type Stubs } from '../../shared/outside-inputs.ts';
import { printSetUp, printUndos, type Fixture } from '../../shared/print/fixtures.ts';
import { printAccess, printString } from '../../shared/print/literals.ts';
import { MOCK_HELPERS } from '../../shared/print/mock-helpers.ts';
import type { Import } from '../../shared/program.ts';
import { freeNamesIn, importedNames } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { identifierFor } from '../analysis/exports.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { environmentOf } from '../pool/test-environment.ts';
import type { Dialect } from './dialect.ts';
import { groupsOf, printGroup } from './groups.ts';
import { HELPER_NAMES, printHelper, VARIABLE_HELPERS } from './helpers.ts';
import { printImports, type ImportLine } from './imports.ts';
import { installation, isModuleMock, mockStatements, moduleMocks } from './mocks.ts';
import { printTest } from './print-test.ts';
import { printImportsInPlace } from './imports-in-place.ts';
import { sourceClassesOf } from './source-classes.ts';
import { fixtureFor } from './stubs.ts';
import { specifierFor, type Style } from './style.ts';
import { topLevelNamesOf } from './test-file.ts';

const VITEST_NAMES = [
  'afterAll',
  'afterEach',
  'beforeAll',
  'beforeEach',
  'describe',
  'expect',
  'it',
  'mockLoader',
  'test',
  'vi',
];

const START_UP = 'setUpImports';
const MAX_LOOSE_STATEMENTS = 3;

/** No import is bound yet where the start-up runs. */
const builtinModule = (name: string): string => `process.getBuiltinModule('node:${name}')`;
const bare = (specifier: string): string => specifier.replace(/\.[cm]?[jt]sx?$/, '');
const capitalised = (name: string): string => name[0]!.toUpperCase() + name.slice(1);
const isOfProject = ({ specifier }: ImportLine): boolean => specifier.startsWith('.');
const isMockHelperOf = (code: string, name: string): boolean =>
  name in MOCK_HELPERS && new RegExp(`\\b${name}\\b`).test(code);

export interface SkeletonParts {
  source: string;
  sourceText?: string;
  testFile: string;
  /** The test file's text, if it exists. */
  existing: string | undefined;
  profile: WorkerProfile;
  style: Style;
  dialect: Dialect;
  /** The user's own set-up, which is imported before all else. */
  support?: string;
  mockTargets: MockTarget[];
  /** What the source needs set in order to load, whoever writes the tests. */
  beforeImports?: Fixture[];
  /** Loading the source has effects, so even a test of a pure function needs the mocks. */
  alwaysMocks: boolean;
}

/** Everything in a test file but the tests: imports, mocks, hooks and environment. No author can change it. */
export class Skeleton {
  readonly source: string;
  readonly testFile: string;
  readonly profile: WorkerProfile;
  readonly dialect: Dialect;
  readonly isTyped: boolean;
  readonly mockTargets: MockTarget[];
  /** A module to load before the source, which is part of an import cycle. */
  entry: string | undefined;
  /** Variables and globals that an author has set for the source to load. */
  beforeImports: Fixture[] = [];
  readonly #parts: SkeletonParts;
  readonly #imports = new Map<string, Import>();
  readonly #atImport: Stubs = new Map();
  readonly #taken: Set<string>;
  /** The imports that may serve only as types. */
  readonly #types = new Set<string>();
  #knownClasses: ReturnType<typeof sourceClassesOf> | undefined;
  readonly #alreadyImported: ReturnType<typeof importedNames>;

  constructor(parts: SkeletonParts) {
    const file = parse(parts.testFile, parts.existing ?? '');
    this.#parts = parts;
    this.source = parts.source;
    this.testFile = parts.testFile;
    this.profile = parts.profile;
    this.dialect = parts.dialect;
    this.mockTargets = parts.mockTargets.map(({ module, ...target }) => ({
      ...target,
      module:
        module && isAbsolute(module.specifier) ? { ...module, specifier: this.specifierOf(module.specifier) } : module,
    }));
    this.isTyped = !isJavaScript(parts.testFile);
    this.#taken = new Set([
      ...VITEST_NAMES,
      ...parts.dialect.importsFor(new Set(['assert', 'jest', 'mock'])).map(({ local }) => local!),
      ...HELPER_NAMES,
      ...GLOBALS_IN_TESTS,
      ...topLevelNamesOf(file),
      ...parts.mockTargets.map(({ name }) => name),
    ]);
    this.#alreadyImported = importedNames(file);
  }

  get testFunction(): string {
    return this.#parts.style.testFunction;
  }

  get header(): string {
    const { environment, project } = this.profile;
    const usual = environmentOf({ project, path: this.testFile }, '');
    const pragma = environment.name === usual.name ? '' : this.dialect.pragmaFor(environment.name);
    const lines = [headerFor(posix.relative(posix.dirname(this.testFile), this.source)), pragma].filter(Boolean);
    // A docblock counts only at the very top.
    return (pragma.startsWith('/**') ? lines.reverse() : lines).join('\n');
  }

  /** A whole new test file, not yet formatted. */
  compose(tests: TestCase[]): string {
    const blocks = groupsOf(tests).map((group) =>
      this.translate(printGroup(group, this.testFunction, this.hooksFor(group.all, ''))),
    );
    const preamble = this.preambleFor(tests, '').map((code) => this.translate(code));
    const imports = printImports(this.importsFor([...preamble, ...blocks].join('\n')), this.dialect.isCommonJs);
    return `${[`${this.header}\n${imports}`, ...preamble, ...blocks].join('\n\n')}\n`;
  }

  /** A test's statement as written for Vitest, not yet formatted. */
  print(test: TestCase): string {
    return printTest(test, this.testFunction);
  }

  /** Code written for Vitest, as the project's runner takes it. */
  translate(code: string): string {
    return this.dialect.translate(code, this.#mockNames).code;
  }

  /** The first feature that a test or its set-up uses and the project's runner lacks. */
  lackFor(test: TestCase): string | undefined {
    const code = [...this.preambleFor([test], ''), ...this.hooksFor([test], ''), this.print(test)].join('\n');
    return this.dialect.translate(code, this.#mockNames).lacks;
  }

  get #mockNames(): string[] {
    return this.mockTargets.filter(({ inert }) => !inert).map(({ name }) => name);
  }

  /** The name under which tests may use an export. It is imported wherever it is used. */
  nameOf(of: Import): string {
    for (const [local, { from, name }] of this.#imports)
      if (bare(from) === bare(of.from) && name === of.name) return local;
    const known = [...this.#alreadyImported].find(
      ([, { specifier, name }]) => name === of.name && bare(specifier) === bare(this.specifierOf(of.from)),
    )?.[0];
    const joined = identifierFor(of.from) + capitalised(of.local);
    const prefixed = of.local === capitalised(of.local) ? capitalised(joined) : joined;
    let local = known ?? [of.local, prefixed].find((name) => !this.#taken.has(name));
    for (let count = 2; !local; count++) if (!this.#taken.has(prefixed + count)) local = prefixed + count;
    this.#taken.add(local);
    this.#imports.set(local, of);
    return local;
  }

  /** How a test can import the very class that the source knows by this name, if it can. */
  classNamed(name: string): Import | undefined {
    const found = this.#sourceClasses.get(name);
    if (!found) return undefined;
    const isMocked = this.mockTargets.some(
      ({ module }) => module && bare(module.specifier) === bare(this.specifierOf(found.from)),
    );
    // A package that is loaded in place would be loaded before its inputs are set.
    return isMocked || (this.#importsInPlace && !isAbsolute(found.from)) ? undefined : found;
  }

  /** The name under which tests may use an exported type, if they can use types. */
  typeNameOf(of: Import): string | undefined {
    if (!this.isTyped || this.dialect.isCommonJs || of.name === 'default') return undefined;
    const local = this.nameOf(of);
    this.#types.add(local);
    return local;
  }

  isTaken(name: string): boolean {
    return this.#taken.has(name);
  }

  get #sourceClasses(): ReturnType<typeof sourceClassesOf> {
    return (this.#knownClasses ??= sourceClassesOf(this.source, this.#parts.sourceText ?? ''));
  }

  /** The fixtures that set these inputs. The gate decides about those that the runner cannot set. */
  fixturesFor(stubs: Stubs, moduleOf = (name: string) => this.#localOf(`node:${name}`)): Fixture[] {
    return [...stubs.keys()]
      .sort()
      .flatMap((input) => fixtureFor(input, stubs.get(input), moduleOf) ?? [])
      .filter((fixture) => !this.dialect.translate(printSetUp(fixture).join('\n'), []).lacks);
  }

  /** Has the file set these inputs before its imports. Says whether that adds any. */
  stubAtImport(stubs: Stubs): boolean {
    const before = this.#atImport.size;
    for (const [input, value] of stubs) {
      if (this.#atImport.has(input) || MACHINE[input]?.staysReal || MACHINE[input]?.isProperty) continue;
      if (this.fixturesFor(new Map([[input, value]]), builtinModule).length > 0) this.#atImport.set(input, value);
    }
    return this.#atImport.size > before;
  }

  get #forLoading(): Fixture[] {
    return [...(this.#parts.beforeImports ?? []), ...this.beforeImports];
  }

  /** The statements that set what the modules read while they load, and those that undo it. */
  get #startUp(): { before: string[]; after: string[] } {
    const fixtures = [...this.fixturesFor(this.#atImport, builtinModule), ...this.#forLoading];
    const spiesOnModule = [...this.#atImport.keys()].some((input) => input.startsWith('os.'));
    if (spiesOnModule) fixtures.push({ kind: 'namedImports' });
    return { before: fixtures.flatMap(printSetUp), after: printUndos(fixtures.map(({ kind }) => kind)) };
  }

  /** The project's modules are loaded by statements, after those that set their inputs and mocks. */
  get #importsInPlace(): boolean {
    const { importInPlace, mocksInPlace = false } = this.dialect;
    const followsMocks = this.#takesFromMocks || (mocksInPlace && this.mockTargets.some(isModuleMock));
    return (this.#atImport.size > 0 || this.#forLoading.length > 0 || followsMocks) && importInPlace !== undefined;
  }

  /** Tests take functions from the calls that the source makes to mocks as it loads. */
  get #takesFromMocks(): boolean {
    return this.mockTargets.some(({ receives }) => receives);
  }

  /** For a test that changes module state, and so must import afresh. */
  freshModules(imports: Import[]): Fixture {
    const files = [...new Set(imports.map(({ from }) => from))].sort(
      (a, b) => Number(b === this.source) - Number(a === this.source),
    );
    const modules = files.map((file) => ({
      specifier: this.specifierOf(file),
      names: imports.filter(({ from }) => from === file).map((of) => ({ name: of.name, local: this.nameOf(of) })),
    }));
    const entry = this.entry ? [{ specifier: this.specifierOf(this.entry), names: [] }] : [];
    return { kind: 'freshModules', imports: [...entry, ...modules], ...this.#startUp };
  }

  /** The declaration of a function that loads a module afresh, and gives one of its exports. */
  reloader(name: string, of: Import): string {
    const specifier = printString(this.specifierOf(of.from));
    const isWhole = this.dialect.isCommonJs && of.name === 'default';
    const value = isWhole ? `await import(${specifier})` : `(await import(${specifier}))${printAccess(of.name)}`;
    return [
      '/** The module reads its variables as it loads. */',
      `async function ${name}() {`,
      'vi.resetModules();',
      `return ${value};`,
      '}',
    ].join('\n');
  }

  importsFor(code: string): ImportLine[] {
    const used = freeNamesIn(this.testFile, code);
    const own = this.#ownImportsFor(code).filter((line) => line.isType || !this.#importsInPlace || !isOfProject(line));
    return [...this.dialect.importsFor(used), ...own];
  }

  #ownImportsFor(code: string): ImportLine[] {
    const used = freeNamesIn(this.testFile, code);
    const values = this.#types.size > 0 ? freeNamesIn(this.testFile, code, { skipsTypes: true }) : used;
    const rank = ({ from }: Import): string =>
      from === this.source ? '1' : isAbsolute(from) ? `2${from}` : `0${from}`;
    const own = [...this.#imports]
      .filter(([local]) => used.has(local))
      .sort(([, a], [, b]) => (rank(a) < rank(b) ? -1 : Number(rank(a) > rank(b))));
    const isOnlyLoaded = this.#takesFromMocks && !own.some(([, { from }]) => from === this.source);
    const loadedFirst = [this.#parts.support, this.entry, isOnlyLoaded && this.source];
    return [
      ...loadedFirst.flatMap((path) => (path ? [{ specifier: this.specifierOf(path) }] : [])),
      ...own.map(([local, { from, name }]) => ({
        specifier: this.specifierOf(from),
        name,
        local,
        ...(this.#types.has(local) && !values.has(local) && { isType: true }),
      })),
    ];
  }

  /** A test file that only sets up the module mocks, with `mockOf` standing for each mock target. */
  mocksFor(mockOf: (mockTarget: number) => string): string {
    // Whatever the project's runner, the search runs on Vitest.
    const targets = this.mockTargets.map((target) => ({
      ...target,
      module: target.module && { ...target.module, isInRegistry: false },
    }));
    const mocks = [...moduleMocks(targets, mockOf), ...this.#forLoading.flatMap(printSetUp)].join('\n');
    const helpers = HELPER_NAMES.filter((name) => isMockHelperOf(mocks, name)).map((name) => printHelper(name, false));
    const support = this.#parts.support
      ? [printImports([{ specifier: this.specifierOf(this.#parts.support) }], false)]
      : [];
    return ["import { beforeAll, vi } from 'vitest';", ...support, mocks, ...helpers].join('\n');
  }

  /** The test would bring a `vi.mock` into its file. */
  needsModuleMock(test: TestCase): boolean {
    return this.#needsMocks([test]) && this.mockTargets.some(isModuleMock);
  }

  /** Whether a file's `text` holds `code`, as written for Vitest, in any layout. */
  isIn(text: string, code: string): boolean {
    const squeezed = (each: string): string => each.replace(/[\s;,()]/g, '').replaceAll('"', "'");
    return squeezed(text).includes(squeezed(this.translate(code)));
  }

  /** The top-level statements that `tests` need and that `existing` text lacks. */
  preambleFor(tests: TestCase[], existing: string): string[] {
    const isMissing = (code: string): boolean => !this.isIn(existing, code);
    const declared = topLevelNamesOf(parse(this.testFile, existing));
    const declarations = [...new Set(tests.flatMap((test) => test.declarations ?? []))].filter(
      (each) => ![...topLevelNamesOf(parse(this.testFile, each))].some((name) => declared.has(name)),
    );
    const shared = [...new Set(tests.flatMap(({ raw }) => raw?.shared ?? []))].filter(isMissing);
    const hooks = this.hooksFor(tests, '');
    const code = [...declarations, ...shared, ...hooks, ...tests.map((test) => this.print(test))].join('\n');
    const startUp = this.#startUpFor(code, existing, isMissing);
    const own = this.#needsMocks(tests) ? mockStatements(this.mockTargets, this.isTyped) : [];
    const all = [code, ...startUp, ...own].join('\n');
    const stubsVariables = !this.dialect.isVerbatim && all.includes('vi.stubEnv(');
    const needed = [...tests.flatMap((test) => test.helpers), ...(stubsVariables ? VARIABLE_HELPERS : [])];
    const helpers = HELPER_NAMES.filter(
      (name) => (needed.includes(name) || isMockHelperOf(all, name)) && !declared.has(name),
    );
    // Linters want a function declared above its first use.
    const printHelpers = (areForMocks: boolean): string[] =>
      helpers
        .filter((name) => isMockHelperOf(own.join('\n'), name) === areForMocks)
        .map((name) => printHelper(name, this.isTyped));
    const prologue = this.dialect.prologueFor?.([...own, ...startUp, code].join('\n')) ?? [];
    return [
      prologue.filter(isMissing).join('\n'),
      ...printHelpers(true),
      own.filter(isMissing).join('\n'),
      ...printHelpers(false),
      startUp.join('\n'),
      ...declarations,
      ...shared,
    ].filter(Boolean);
  }

  /** The hooks that a `describe` around `tests` needs, beyond the `existing` ones. */
  hooksFor(tests: TestCase[], existing: string): string[] {
    const localOf = (specifier: string): string => this.#localOf(specifier);
    const hasMocks = this.#needsMocks(tests);
    const shared = hasMocks
      ? this.mockTargets.flatMap((target) => installation(target, localOf, this.isTyped) ?? [])
      : [];
    shared.push(...tests.flatMap(({ blockFixtures = [] }) => blockFixtures));
    const replies = tests.flatMap(({ blockMocks = [] }) =>
      blockMocks.map(({ name, behaviour }) => `${name}${behaviour};`),
    );
    const cleanUp = [
      ...tests.flatMap(({ cleanUps }) => cleanUps),
      ...(hasMocks && this.#mockNames.length > 0 ? ['vi.resetAllMocks();'] : []),
      ...printUndos([
        ...[...shared, ...tests.flatMap(({ fixtures }) => fixtures)].map(({ kind }) => kind),
        ...tests.flatMap(({ raw }) => raw?.fixtures ?? []),
      ]),
    ];
    const hook = (name: string, lines: string[]): string[] => {
      const said = lines.map((line) => this.translate(line));
      const missing = lines.filter((line, index) => said.indexOf(said[index]!) === index && !this.isIn(existing, line));
      return missing.length > 0 ? [`${name}(() => {\n${missing.join('\n')}\n});`] : [];
    };
    return [...hook('beforeEach', [...shared.flatMap(printSetUp), ...replies]), ...hook('afterEach', cleanUp)];
  }

  /** Sets what the modules read while they load, and undoes it once they have. `code` is what needs the modules. */
  #startUpFor(code: string, existing: string, isMissing: (code: string) => boolean): string[] {
    const { before, after } = this.#startUp;
    const missing = before.filter(isMissing);
    const { importInPlace, isCommonJs } = this.dialect;
    if (!importInPlace) return missing.length > 0 ? [`vi.hoisted(() => {\n${missing.join('\n')}\n});`, ...after] : [];
    if (!this.#importsInPlace) return [];
    const declared = topLevelNamesOf(parse(this.testFile, existing));
    const lines = this.#ownImportsFor(code).filter(
      (line) =>
        !line.isType && isOfProject(line) && (line.local === undefined ? existing === '' : !declared.has(line.local)),
    );
    const loads = isCommonJs ? [`${printImports(lines, true)}\n`] : printImportsInPlace(lines, importInPlace);
    // With no import, TypeScript would take the file for a script, whose names clash with those of the next one.
    const isScript = this.isTyped && existing === '' && this.importsFor(`describe();\n${code}`).length === 0;
    // Each top-level statement gets a mark, so a long list goes into one function.
    const isLong = missing.length > MAX_LOOSE_STATEMENTS && !declared.has(START_UP) && !this.isTaken(START_UP);
    const setting = isLong
      ? [`function ${START_UP}()${this.isTyped ? ': void' : ''} {\n${missing.join('\n')}\n}\n`, `${START_UP}();`]
      : missing;
    return [...(missing.length > 0 ? [...setting, ...loads, ...after] : loads), ...(isScript ? ['export {};'] : [])];
  }

  #localOf(specifier: string): string {
    return this.nameOf({ from: specifier, name: 'default', local: identifierFor(specifier.replace('node:', '')) });
  }

  #needsMocks(tests: TestCase[]): boolean {
    return this.mockTargets.length > 0 && (this.#parts.alwaysMocks || tests.some(({ needsMocks }) => needsMocks));
  }

  specifierOf(from: string): string {
    if (isAbsolute(from)) return specifierFor(this.testFile, from, this.#parts.style);
    return this.dialect.lacksNodePrefix ? from.replace(/^node:/, '') : from;
  }
}
