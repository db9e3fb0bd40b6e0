import { posix } from 'node:path';
import type { MockTarget } from '../../shared/facts.ts';
import { headerFor } from '../../shared/marks.ts';
import { isJavaScript } from '../../shared/paths.ts';
import { printSetUp, printUndos, type FreshImport } from '../../shared/print/fixtures.ts';
import type { Import } from '../../shared/program.ts';
import { freeNamesIn, importedNames } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { identifierFor } from '../analysis/exports.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { environmentOf } from '../pool/test-environment.ts';
import type { Dialect } from './dialect.ts';
import { groupsOf, printGroup } from './groups.ts';
import { HELPER_NAMES, printHelper } from './helpers.ts';
import { printImports, type ImportLine } from './imports.ts';
import { installation, isModuleMock, moduleMocks } from './mocks.ts';
import { printTest } from './print-test.ts';
import { specifierFor, type Style } from './style.ts';
import { topLevelNamesOf } from './test-file.ts';

const VITEST_NAMES = ['afterAll', 'afterEach', 'beforeEach', 'describe', 'expect', 'it', 'test', 'vi'];

export interface SkeletonParts {
  source: string;
  testFile: string;
  /** The test file's text, if it exists. */
  existing: string | undefined;
  profile: WorkerProfile;
  style: Style;
  dialect: Dialect;
  mockTargets: MockTarget[];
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
  readonly #parts: SkeletonParts;
  readonly #imports = new Map<string, Import>();
  readonly #taken: Set<string>;
  readonly #alreadyImported: ReturnType<typeof importedNames>;

  constructor(parts: SkeletonParts) {
    const file = parse(parts.testFile, parts.existing ?? '');
    this.#parts = parts;
    this.source = parts.source;
    this.testFile = parts.testFile;
    this.profile = parts.profile;
    this.dialect = parts.dialect;
    this.mockTargets = parts.mockTargets;
    this.isTyped = !isJavaScript(parts.testFile);
    this.#taken = new Set([
      ...VITEST_NAMES,
      ...parts.dialect.importsFor(new Set(['assert', 'jest', 'mock'])).map(({ local }) => local!),
      ...HELPER_NAMES,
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
    const lines = [
      headerFor(posix.relative(posix.dirname(this.testFile), this.source), this.dialect.isVerbatim === true),
      pragma,
    ].filter(Boolean);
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
    return this.mockTargets.map(({ name }) => name);
  }

  /** The name under which tests may use an export. It is imported wherever it is used. */
  nameOf(of: Import): string {
    for (const [local, { from, name }] of this.#imports) if (from === of.from && name === of.name) return local;
    const bare = (specifier: string): string => specifier.replace(/\.[cm]?[jt]sx?$/, '');
    const known = [...this.#alreadyImported].find(
      ([, { specifier, name }]) => name === of.name && bare(specifier) === bare(this.#specifierOf(of.from)),
    )?.[0];
    const prefixed = identifierFor(of.from) + of.local[0]!.toUpperCase() + of.local.slice(1);
    let local = known ?? [of.local, prefixed].find((name) => !this.#taken.has(name));
    for (let count = 2; !local; count++) if (!this.#taken.has(prefixed + count)) local = prefixed + count;
    this.#taken.add(local);
    this.#imports.set(local, of);
    return local;
  }

  /** The project's own test set-up gives this variable a value, so a test can rely on it. */
  setsVariable(name: string): boolean {
    return (
      ['NODE_ENV', 'MODE', 'DEV', 'PROD', 'SSR', 'VITEST'].includes(name) ||
      name in (this.profile.project.config.env ?? {})
    );
  }

  /** What a test that changes module state must import afresh. */
  freshImports(imports: Import[]): FreshImport[] {
    const files = [...new Set(imports.map(({ from }) => from))].sort(
      (a, b) => Number(b === this.source) - Number(a === this.source),
    );
    const modules = files.map((file) => ({
      specifier: this.#specifierOf(file),
      names: imports.filter(({ from }) => from === file).map((of) => ({ name: of.name, local: this.nameOf(of) })),
    }));
    return this.entry ? [{ specifier: this.#specifierOf(this.entry), names: [] }, ...modules] : modules;
  }

  importsFor(code: string): ImportLine[] {
    const used = freeNamesIn(this.testFile, code);
    const rank = ({ from }: Import): string =>
      from === this.source ? '1' : posix.isAbsolute(from) ? `2${from}` : `0${from}`;
    const own = [...this.#imports]
      .filter(([local]) => used.has(local))
      .sort(([, a], [, b]) => (rank(a) < rank(b) ? -1 : Number(rank(a) > rank(b))));
    return [
      ...this.dialect.importsFor(used),
      ...(this.entry ? [{ specifier: this.#specifierOf(this.entry) }] : []),
      ...own.map(([local, { from, name }]) => ({ specifier: this.#specifierOf(from), name, local })),
    ];
  }

  /** A test file that only sets up the module mocks, with `mockOf` standing for each mock target. */
  mocksFor(mockOf: (mockTarget: number) => string): string {
    return ["import { vi } from 'vitest';", ...moduleMocks(this.mockTargets, mockOf)].join('\n');
  }

  /** The test would bring a `vi.mock` into its file. */
  needsModuleMock(test: TestCase): boolean {
    return this.#needsMocks([test]) && this.mockTargets.some(isModuleMock);
  }

  /** The top-level statements that `tests` need and that `existing` text lacks. */
  preambleFor(tests: TestCase[], existing: string): string[] {
    const squeezed = (code: string): string => code.replace(/[\s;,()]/g, '').replaceAll('"', "'");
    const isMissing = (code: string): boolean => !squeezed(existing).includes(squeezed(this.translate(code)));
    const mocks = this.#needsMocks(tests)
      ? this.mockTargets.map(
          (target) => `const ${target.name} = ${isModuleMock(target) ? 'vi.hoisted(() => vi.fn())' : 'vi.fn()'};`,
        )
      : [];
    const modules = mocks.length > 0 ? moduleMocks(this.mockTargets, (index) => this.mockTargets[index]!.name) : [];
    const helpers = HELPER_NAMES.filter((name) => tests.some((test) => test.helpers.includes(name)))
      .filter((name) => !topLevelNamesOf(parse(this.testFile, existing)).has(name))
      .map((name) => printHelper(name, this.isTyped));
    const own = [...mocks, ...modules];
    const prologue = this.dialect.prologueFor?.([...own, ...tests.map((test) => this.print(test))].join('\n')) ?? [];
    return [...[prologue, own].map((lines) => lines.filter(isMissing).join('\n')), ...helpers].filter(Boolean);
  }

  /** The hooks that a `describe` around `tests` needs, beyond the `existing` ones. */
  hooksFor(tests: TestCase[], existing: string): string[] {
    const localOf = (specifier: string): string =>
      this.nameOf({ from: specifier, name: 'default', local: identifierFor(specifier.replace('node:', '')) });
    const hasMocks = this.#needsMocks(tests);
    const shared = hasMocks
      ? this.mockTargets.flatMap((target) => installation(target, localOf, this.isTyped) ?? [])
      : [];
    const cleanUp = [
      ...tests.flatMap(({ cleanUps }) => cleanUps),
      ...(hasMocks ? ['vi.resetAllMocks();'] : []),
      ...printUndos([
        ...[...shared, ...tests.flatMap(({ fixtures }) => fixtures)].map(({ kind }) => kind),
        ...tests.flatMap(({ raw }) => raw?.fixtures ?? []),
      ]),
    ];
    const hook = (name: string, lines: string[]): string[] => {
      const said = lines.map((line) => this.translate(line));
      const missing = lines.filter(
        (_, index) =>
          said.indexOf(said[index]!) === index && !existing.replaceAll('"', "'").includes(said[index]!.slice(0, -1)),
      );
      return missing.length > 0 ? [`${name}(() => {\n${missing.join('\n')}\n});`] : [];
    };
    return [...hook('beforeEach', shared.flatMap(printSetUp)), ...hook('afterEach', cleanUp)];
  }

  #needsMocks(tests: TestCase[]): boolean {
    return this.mockTargets.length > 0 && (this.#parts.alwaysMocks || tests.some(({ needsMocks }) => needsMocks));
  }

  #specifierOf(from: string): string {
    return posix.isAbsolute(from) || /^\w:\//.test(from) ? specifierFor(this.testFile, from, this.#parts.style) : from;
  }
}
