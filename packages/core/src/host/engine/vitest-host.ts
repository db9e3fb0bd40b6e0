import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';
import type * as VitestNode from 'vitest/node';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import { bundledFile } from '../../shared/package.ts';
import { workspaceRootOf } from '../../shared/paths.ts';
import { installedVitest } from '../../shared/vitest-package.ts';
import { loadViews, projectIn, type ConfigViews } from './config-views.ts';
import {
  acceptFormerApi,
  readWorkspace,
  resolveFromHost,
  runsInBrowser,
  translateConfig,
  type Workspace,
} from './other-versions.ts';
import { canHost } from './versions.ts';

const OWN_COPY = './host/node_modules/vitest/package.json';
const QUIET = { watch: false, api: false, ui: false, reporters: [{}], coverage: { enabled: false } };
/** A module from Vitest's disk cache reaches a worker as a file name, so no mutant could be put in it. */
const NO_DISK = { fsModuleCache: false };

/** A Vitest with the project's configuration loaded. It transforms modules for us, and never runs a test itself. */
export interface VitestHost {
  root: string;
  workspaceRoot: string;
  node: typeof VitestNode;
  vitest: VitestNode.Vitest;
  views: ConfigViews;
  /** The projects whose tests run in Node. If there is none, those in browser mode, which are then run in Node too. */
  projects: VitestNode.TestProject[];
  runtimeUrl: string;
  /** The example values that workers have been given because the set-up files do not load without them. */
  setupVariables: Record<string, string>;
  /** This is the very copy of Vitest that the project resolves. */
  isProjectsOwn: boolean;
}

/** What to load a project with that has no Vitest configuration. */
export interface HostOverrides {
  options: object;
  plugins: Plugin[];
}

/** Opens the project's own Vitest if we know that version's private parts, and otherwise the copy in this package. */
export async function openVitest(
  root: string,
  configFile: string | undefined,
  overrides?: HostOverrides,
): Promise<VitestHost> {
  const installed = installedVitest(root);
  const isProjectsOwn = installed !== undefined && canHost(installed.version);
  const manifest = isProjectsOwn ? installed.manifest : fileURLToPath(new URL(OWN_COPY, bundledFile('engine')));
  const distUrl = (file: string): string => pathToFileURL(join(dirname(manifest), 'dist', file)).href;
  const node = (await import(distUrl('node.js'))) as typeof VitestNode;
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const major = installed && !isProjectsOwn && !overrides ? parseInt(installed.version) : undefined;
  const create = (workspace?: Workspace): Promise<VitestNode.Vitest> =>
    node.createVitest(
      'test',
      {
        root,
        config: configFile,
        ...overrides?.options,
        ...QUIET,
        ...(node.version.startsWith('4') ? { experimental: NO_DISK } : NO_DISK),
      },
      {
        logLevel: 'silent',
        server: { watch: null },
        plugins: [
          !isProjectsOwn && resolveFromHost(manifest),
          major !== undefined && translateConfig(major, root, workspace),
          installed && parseInt(installed.version) < 4 && acceptFormerApi(),
          overrides?.plugins,
        ],
      },
      { stdout: silence, stderr: silence },
    );
  const load = async (): Promise<VitestNode.Vitest> => {
    let vitest = await create();
    const workspace = await readWorkspace(vitest);
    if (workspace) {
      await vitest.close();
      vitest = await create(workspace);
      vitest.vite.config.configFileDependencies.push(workspace.file);
    }
    return vitest;
  };
  try {
    const views = await loadViews(load);
    const vitest = views.real;
    const inNode = vitest.projects.filter((project) => !runsInBrowser(project));
    return {
      root,
      views,
      workspaceRoot: workspaceRootOf(root),
      isProjectsOwn,
      node,
      vitest,
      projects: inNode.length > 0 ? inNode : vitest.projects,
      setupVariables: {},
      runtimeUrl: distUrl('index.js'),
    };
  } catch (cause) {
    throw new TestwrightError(
      'VITEST_UNUSABLE',
      `The Vitest configuration of ${root} did not load: ${messageOf(cause)}\nFix it until \`vitest run\` starts.`,
      { cause },
    );
  }
}

/** Where a worker looks for jsdom and its like: first where the project's own Vitest would. */
export function environmentParentsOf({ config }: VitestNode.TestProject): string[] {
  const paths = [installedVitest(config.root)?.manifest ?? [], join(config.root, 'package.json')].flat();
  return [...paths.map((path) => pathToFileURL(path).href), bundledFile('engine').href];
}

export function globalSetupOf(host: VitestHost, project: VitestNode.TestProject): string[] {
  return [...new Set([host.vitest.config.globalSetup, project.config.globalSetup].flat())];
}

/** Runs the projects' `globalSetup`, unconfined. Closing Vitest tears it down. */
export async function runGlobalSetup({ vitest, projects, views }: VitestHost): Promise<void> {
  for (const project of new Set([vitest.getRootProject(), ...projects])) {
    await (project as unknown as { _initializeGlobalSetup(): Promise<void> })._initializeGlobalSetup();
  }
  for (const project of projects)
    for (const view of ['standIn', 'clone'] as const)
      for (const [key, value] of Object.entries(project.getProvidedContext()))
        if (!(key in projectIn(views, project, view).getProvidedContext()))
          projectIn(views, project, view).provide(key as never, value as never);
}

export async function closeVitest(host: VitestHost): Promise<void> {
  await Promise.all(instancesOf(host).map((vitest) => vitest.close()));
}

function instancesOf({ views }: VitestHost): VitestNode.Vitest[] {
  return [...new Set([views.real, ...Object.values(views.others ?? {})])];
}

export function invalidateFiles(host: VitestHost, paths: string[]): void {
  const projects = instancesOf(host).flatMap((vitest) => vitest.projects);
  for (const environment of projects.flatMap((project) => Object.values(project.vite.environments))) {
    for (const path of paths) environment.moduleGraph.onFileChange(path);
  }
}
