import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { closeVitest, invalidateFiles, openVitest, type VitestHost } from '../../host/engine/vitest-host.ts';
import { registerFormats } from '../../shared/component-files.ts';
import { loadConfig } from '../../shared/config/load.ts';
import type { Config, Settings } from '../../shared/config/schema.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { Files, hashOf } from '../../shared/files.ts';
import { keysIn } from '../../shared/model/resolve-model.ts';
import { bundledFile } from '../../shared/package.ts';
import { isWithin, realPath, relativePath, slash } from '../../shared/paths.ts';
import type { Problem } from '../../shared/reports/generate.ts';
import { Store } from '../../shared/store.ts';
import { configFilesAround, installRecordsIn } from '../../shared/up-to-date/project-files.ts';
import { LINTERS } from '../lint/linters.ts';
import type { Framework } from '../seams/framework.ts';
import type { Registry } from '../seams/registry.ts';
import type { ObstacleRequest, ProjectRunner } from '../seams/test-runner.ts';
import { openRunner } from './choose-runner.ts';
import { discover, type Inventory, type TestFile } from './discover.ts';
import { ignoredPathsIn } from './ignored.ts';
import { HandWrittenFiles } from './hand-written.ts';
import { ImportGraph } from './import-graph.ts';
import type { MaskedFiles } from './masked-files.ts';
import { Secrets } from './secrets.ts';
import { shellFor, variablesReadIn } from './shell.ts';
import { TestPaths } from './test-paths.ts';
import { Tsconfigs } from './tsconfigs.ts';

const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

export interface Changes {
  files: string[];
  /** Files came or went, or a tsconfig changed. */
  isStructural: boolean;
}

/** What can be known about a project without the compiler and without running its code. */
export class Project {
  readonly files = new Files();
  readonly store: Store;
  readonly secrets: Secrets;
  readonly graph: ImportGraph;
  readonly settings: Settings;
  readonly host: VitestHost;
  readonly runner: ProjectRunner;
  readonly frameworks: Framework[];
  /** What hand-written tests get of the caller's variables. */
  readonly shell: Map<string, string>;
  inventory: Inventory = { sources: [], tests: [], foreignRoots: [] };
  /** The git-ignored files and folders that count as outside the project. */
  ignored: string[] = [];
  tsconfigs!: Tsconfigs;
  testPaths!: TestPaths;
  readonly #handWritten: HandWrittenFiles;
  readonly #configFiles: string[];
  readonly #configInputs: string[];
  readonly #fingerprint: string;
  readonly #variablesByHash = new Map<string, string[]>();
  #masked: Promise<MaskedFiles> | undefined;
  #structure = '';
  #closures = new Map<string, Promise<Set<string>>>();

  static async open(root: string, overrides: Config, registry: Registry): Promise<Project> {
    // Loading a config may add to it.
    const shell = shellFor(process.env);
    registerFormats(registry.frameworks.flatMap(({ format }) => format ?? []));
    const { settings, files } = await loadConfig(root, overrides);
    const runner = await openRunner(registry.runners, root, settings);
    const host = await openVitest(root, settings.vitestConfig, runner.pipeline);
    return new Project(host, runner, settings, files, registry.frameworks, shell);
  }

  private constructor(
    host: VitestHost,
    runner: ProjectRunner,
    settings: Settings,
    configFiles: string[],
    frameworks: Framework[],
    shell: Map<string, string>,
  ) {
    this.shell = shell;
    this.runner = runner;
    this.frameworks = frameworks;
    const { root, workspaceRoot, vitest } = host;
    this.host = host;
    this.settings = settings;
    this.store = new Store(workspaceRoot, root);
    this.secrets = new Secrets([root, workspaceRoot], keysIn(settings.model, root), host.views.envFileVariables);
    this.#handWritten = new HandWrittenFiles(this.files, this.store);
    this.graph = new ImportGraph(host, this.files, this.store);
    const viteFiles = [vitest, ...vitest.projects]
      .flatMap(({ vite }) => vite.config.configFileDependencies)
      .map((path) => slash(resolve(root, path)));
    this.#configInputs = [...new Set([...viteFiles, ...host.views.readFiles])];
    const lintFiles = [root, workspaceRoot].flatMap((folder) =>
      LINTERS.flatMap(({ configs }) => configs.map((name) => `${folder}/${name}`)),
    );
    this.#configFiles = [
      ...new Set([
        ...configFiles,
        ...viteFiles,
        ...runner.configFiles.map(slash),
        ...lintFiles,
        ...LOCKFILES.map((name) => `${workspaceRoot}/${name}`),
        ...installRecordsIn(workspaceRoot),
        ...configFilesAround(root).filter((path) => basename(path).startsWith('.env')),
      ]),
    ];
    const readByConfigs = viteFiles.flatMap((path) => variablesReadIn(this.files.read(path) ?? ''));
    const givenToVite = Object.keys(process.env)
      .filter((name) => name.startsWith('VITE_'))
      .sort();
    // Chunk names carry a hash of their content, so the listing identifies this build.
    const build = readdirSync(dirname(fileURLToPath(bundledFile('engine'))));
    this.#fingerprint = hashOf(
      JSON.stringify([
        build,
        process.version,
        { ...settings, workers: 0, model: null, plugin: null },
        this.#configFiles.map((path) => this.files.hash(path)),
        readByConfigs.map((name) => shell.get(name)),
        givenToVite.map((name) => [name, process.env[name]]),
      ]),
    );
  }

  get root(): string {
    return this.host.root;
  }

  /** A config file changed, so this project must be opened again. */
  get isOutdated(): boolean {
    return this.files.refresh(this.#configFiles).length > 0;
  }

  nameOf(path: string): string {
    return relativePath(this.root, path);
  }

  /** The project's files that importing these loads, themselves included. */
  async loadedBy(paths: string[]): Promise<{ path: string; text: string }[]> {
    return (await this.graph.closureOf(paths)).map((path) => ({ path, text: this.files.read(path) ?? '' }));
  }

  /** Why the runner rules out tests of this source, if it does. */
  async obstacleFor(source: string, { path: testFile, project }: TestFile): Promise<Problem | undefined> {
    const { host, settings, secrets } = this;
    const loadedBy: ObstacleRequest['loadedBy'] = (paths) => this.loadedBy(paths);
    return this.runner.obstacleFor?.({ source, testFile, project, host, settings, secrets, loadedBy });
  }

  /** Catches up with the disk. */
  async refresh(): Promise<Changes> {
    const changed = this.files.refresh();
    this.tsconfigs = new Tsconfigs(this.host.workspaceRoot, this.settings.tsconfig);
    [this.inventory, this.ignored] = await Promise.all([
      discover(this.host, this.runner, this.settings, this.tsconfigs, this.files),
      ignoredPathsIn(this.host.workspaceRoot),
    ]);
    this.testPaths = new TestPaths(this.root, this.host.projects, this.runner, this.inventory, this.settings.testPath);
    const { sources } = this.inventory;
    const structure = JSON.stringify([
      sources,
      [...new Set(sources.map((path) => this.tsconfigs.ownerOf(path)?.fingerprint))],
    ]);
    const isStructural = structure !== this.#structure;
    this.#structure = structure;
    this.#closures = new Map();
    if (isStructural) this.graph.forgetResolutions();
    invalidateFiles(this.host, changed);
    if (this.#masked) await this.#survey(await this.#masked);
    return { files: changed, isStructural };
  }

  /** The files with stand-ins for their secrets. It loads the compiler. */
  maskedFiles(): Promise<MaskedFiles> {
    return (this.#masked ??= import('./masked-files.ts').then(({ MaskedFiles }) =>
      this.#survey(new MaskedFiles(this.files, this.secrets)),
    ));
  }

  /** Whether a test file would get stand-ins in place of something that it loads or that the config gives it. */
  async meetsStandIns(test: string): Promise<boolean> {
    const masked = await this.maskedFiles();
    if (this.host.views.others || masked.hasStandIns) return true;
    const closures = await Promise.all([test, ...this.#setupFiles].map((path) => this.#closureOf(path)));
    return closures.some((closure) => [...closure].some((path) => masked.differs(path)));
  }

  /** The sources at or under `paths`, which are relative to `cwd`. With no paths, all of them. */
  select(paths: string[] = [], cwd: string = this.root): string[] {
    if (paths.length === 0) return this.inventory.sources;
    const selected = paths.flatMap((given) => {
      const path = resolve(cwd, given);
      if (!existsSync(path))
        throw new TestwrightError(
          'PATH_NOT_FOUND',
          `${given} does not exist. Name a source file or a folder of the project.`,
        );
      const real = realPath(path);
      const sources = this.inventory.sources.filter((source) => isWithin(real, source));
      const home = this.inventory.foreignRoots.findLast((folder) => isWithin(folder, real));
      if (home)
        throw new TestwrightError(
          'BAD_USAGE',
          `${given} belongs to the project in ${this.nameOf(home)}, which has a Vitest config of its own. Run the command there.`,
        );
      if (sources.length > 0 || (statSync(real).isDirectory() && isWithin(this.root, real))) return sources;
      const why = isWithin(this.root, real)
        ? 'is a test, a config or a declaration, or the "include" and "exclude" settings leave it out'
        : `lies outside the project in ${this.root}`;
      throw new TestwrightError('BAD_USAGE', `${given} is not a source file: it ${why}.`);
    });
    return [...new Set(selected)];
  }

  /** The files with tests that people wrote, and that load `source`. */
  async handWrittenTestsOf(source: string): Promise<TestFile[]> {
    const related: TestFile[] = [];
    for (const test of this.inventory.tests) {
      if ((await this.#handWritten.has(test.path)) && (await this.#closureOf(test.path)).has(source))
        related.push(test);
    }
    return related;
  }

  async importersOf(source: string): Promise<string[]> {
    const importers: string[] = [];
    for (const path of this.inventory.sources)
      if ((await this.graph.importsOf(path)).includes(source)) importers.push(path);
    return importers;
  }

  /** Changes whenever `paths`, anything that they load, or the set-up of the project does. */
  async fingerprintOf(paths: string[]): Promise<string> {
    const loaded = await this.#loadedWithSetup(paths);
    const variables = (await this.variablesReadBy(paths)).map((name) => [name, this.shell.get(name)]);
    const options = paths.map((path) => this.tsconfigs.ownerOf(path)?.fingerprint);
    const texts = loaded.map((path) => [path, this.files.hash(path)]);
    return hashOf(JSON.stringify([this.#fingerprint, options, texts, variables]));
  }

  /** The variables that `paths`, anything that they load, or the set-up files read by name. */
  async variablesReadBy(paths: string[]): Promise<string[]> {
    const names = (await this.#loadedWithSetup(paths)).flatMap((path) => {
      const hash = this.files.hash(path);
      if (!this.#variablesByHash.has(hash))
        this.#variablesByHash.set(hash, variablesReadIn(this.files.read(path) ?? ''));
      return this.#variablesByHash.get(hash)!;
    });
    return [...new Set(names)];
  }

  /** Call after writing a file, so that this run sees its new text. */
  noteWritten(path: string): void {
    this.files.refresh([path]);
    this.#closures.delete(path);
    invalidateFiles(this.host, [path]);
  }

  async close(): Promise<void> {
    await Promise.all([this.runner.close?.(), closeVitest(this.host)]);
  }

  get #setupFiles(): string[] {
    return this.host.projects.flatMap(({ config }) => config.setupFiles.map(slash));
  }

  async #loadedWithSetup(paths: string[]): Promise<string[]> {
    const closures = await Promise.all([...paths, ...this.#setupFiles].map((path) => this.#closureOf(path)));
    return [...new Set(closures.flatMap((closure) => [...closure]))].sort();
  }

  async #survey(masked: MaskedFiles): Promise<MaskedFiles> {
    const { sources } = this.inventory;
    await Promise.all(sources.map((path) => this.graph.importsOf(path)));
    masked.survey(await this.graph.closureOf(sources), this.ignored, this.#configInputs);
    return masked;
  }

  #closureOf(path: string): Promise<Set<string>> {
    if (!this.#closures.has(path))
      this.#closures.set(
        path,
        this.graph.closureOf([path]).then((paths) => new Set(paths)),
      );
    return this.#closures.get(path)!;
  }
}
