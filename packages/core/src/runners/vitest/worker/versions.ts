// The parts of `vitest/node` that the final run uses, which Vitest 3 renamed.
import type { RunnerTask } from 'vitest';
import type { TestModule, TestProject, Vitest } from 'vitest/node';
import type { ProofEvent } from '../../../shared/jobs/proof-protocol.ts';

export type ResolvedConfig = Vitest['config'];
export type AnyVitest = Pick<Vitest, 'config'> & { projects: unknown[] };

interface ModuleOwner {
  moduleGraph: { fileToModulesMap: Map<string, unknown>; onFileChange(path: string): void };
}

export interface VitestProject {
  config: ResolvedConfig;
  /** Vite 5 has no environments. */
  vite: ModuleOwner & { config: { env: Record<string, unknown> }; environments?: Record<string, ModuleOwner> };
  includes(testFile: string): boolean | Promise<boolean>;
  provide(key: string, value: unknown): void;
  specificationOf(testFile: string): unknown;
  /** From Vitest 3. The browser has a Vite server of its own, which starts with the first run. */
  addBrowserPlugin?(plugin: object): void;
  browserVite?(): VitestProject['vite'] | undefined;
}

export interface VitestApi {
  reporter: object;
  projectsOf(vitest: AnyVitest): VitestProject[];
  run(vitest: AnyVitest, projects: VitestProject[], testFile: string): Promise<ProofEvent[]>;
}

interface Vitest2Project extends Pick<VitestProject, 'config' | 'provide'> {
  server: VitestProject['vite'];
  isTargetFile(path: string): Promise<boolean>;
  /** From 2.1. */
  createSpec?(path: string, pool: string): unknown;
}

export function apiOf(version: string): VitestApi {
  return parseInt(version) < 3 ? vitest2Api() : currentApi();
}

function currentApi(): VitestApi {
  let events: ProofEvent[] = [];
  return {
    reporter: {
      onTestRunEnd(modules: TestModule[], errors: unknown[]): void {
        events = [...modules.flatMap(eventsOfModule), ...failuresOf(errors)];
      },
    },
    projectsOf: (vitest) =>
      (vitest.projects as TestProject[]).map((project) => ({
        config: project.config,
        vite: project.vite,
        includes: (path) => project.matchesTestGlob(path),
        provide: (key, value) => project.provide(key as never, value as never),
        specificationOf: (path) => project.createSpecification(path),
        addBrowserPlugin(plugin) {
          const { _parent: owner = project } = project as { _parent?: object };
          const { options } = owner as { options?: { plugins?: object[] } };
          Object.assign(owner, { options: { ...options, plugins: [plugin, ...(options?.plugins ?? [])] } });
        },
        browserVite: () => project.browser?.vite,
      })),
    async run(vitest, projects, testFile) {
      events = [];
      await (vitest as Vitest).runTestSpecifications(projects.map((each) => each.specificationOf(testFile) as never));
      return events;
    },
  };
}

function eventsOfModule(module: TestModule): ProofEvent[] {
  const titlesOf = (task: { name: string; parent: unknown }): string[] => [
    ...(task.parent === module ? [] : titlesOf(task.parent as typeof task)),
    task.name,
  ];
  return [
    ...[module, ...module.children.allSuites()].flatMap((suite) => failuresOf(suite.errors())),
    ...[...module.children.allTests()].flatMap((test) => {
      const { state, errors } = test.result();
      return eventsOfTest(titlesOf(test), state === 'skipped', state === 'passed', errors);
    }),
  ];
}

function vitest2Api(): VitestApi {
  let events: ProofEvent[] = [];
  return {
    reporter: {
      onFinished(files: RunnerTask[], errors: unknown[]): void {
        events = [...files.flatMap((file) => eventsOfTask(file, [])), ...failuresOf(errors)];
      },
    },
    projectsOf: (vitest) =>
      (vitest.projects as Vitest2Project[]).map((project) => ({
        config: project.config,
        vite: project.server,
        includes: (path) => project.isTargetFile(path),
        provide: (key, value) => project.provide(key, value),
        specificationOf: (path) => project.createSpec?.(path, 'forks') ?? [project, path],
      })),
    async run(vitest, projects, testFile) {
      events = [];
      await (vitest as AnyVitest & { runFiles(specifications: unknown[], isAll: boolean): Promise<void> }).runFiles(
        projects.map((each) => each.specificationOf(testFile)),
        false,
      );
      return events;
    },
  };
}

function eventsOfTask(task: RunnerTask, titles: string[]): ProofEvent[] {
  const { state = task.mode, errors } = task.result ?? {};
  return task.type === 'suite'
    ? [...failuresOf(errors), ...task.tasks.flatMap((child) => eventsOfTask(child, [...titles, child.name]))]
    : eventsOfTest(titles, state === 'skip' || state === 'todo', state === 'pass', errors);
}

function eventsOfTest(
  titles: string[],
  isSkipped: boolean,
  hasPassed: boolean,
  errors?: readonly unknown[],
): ProofEvent[] {
  if (isSkipped) return [];
  if (hasPassed) return [{ titles }];
  // When a worker dies, its tests are left without a result, and none is more to blame than another.
  return errors?.length ? [{ titles, failure: failuresOf(errors)[0]!.failure }] : [];
}

function failuresOf(errors: readonly unknown[] = []): ProofEvent[] {
  return errors.map((error) => ({ failure: describe(error) }));
}

function describe(error: unknown): string {
  const { message = String(error), cause } = Object(error) as { message?: string; cause?: unknown };
  return cause ? `${message} ${describe(cause)}` : message;
}
