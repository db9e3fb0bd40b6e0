import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';
import type * as VitestNode from 'vitest/node';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import { workspaceRootOf } from '../../shared/paths.ts';
import { installedVitest, vitestManifest } from '../../shared/vitest-package.ts';

const QUIET = { watch: false, api: false, ui: false, reporters: [{}], coverage: { enabled: false } };
/** A module from Vitest's disk cache reaches a worker as a file name, so no mutant could be put in it. */
const NO_DISK = { fsModuleCache: false };

/** The project's own Vitest with its configuration loaded. It transforms modules for us, and never runs a test itself. */
export interface VitestHost {
  root: string;
  workspaceRoot: string;
  node: typeof VitestNode;
  vitest: VitestNode.Vitest;
  /** The projects whose tests run in Node. */
  projects: VitestNode.TestProject[];
  runtimeUrl: string;
  /** This is the very copy of Vitest that the project resolves. */
  isProjectsOwn: boolean;
}

/** What to load a project with that has no Vitest configuration. */
export interface HostOverrides {
  options: object;
  plugins: Plugin[];
}

export async function openVitest(
  root: string,
  configFile: string | undefined,
  pipeline?: HostOverrides,
): Promise<VitestHost> {
  const manifest = vitestManifest(root);
  const { version } = createRequire(manifest)(manifest) as { version: string };
  if (!/^(4\.[1-9]|5\.)/.test(version)) {
    throw new TestwrightError(
      'VITEST_UNUSABLE',
      `Testwright needs Vitest 4.1 or 5, and found ${version}. Upgrade vitest.`,
    );
  }
  const distUrl = (file: string): string => pathToFileURL(join(dirname(manifest), 'dist', file)).href;
  const node = (await import(distUrl('node.js'))) as typeof VitestNode;
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  try {
    const vitest = await node.createVitest(
      'test',
      {
        root,
        config: configFile,
        ...pipeline?.options,
        ...QUIET,
        ...(version.startsWith('4') ? { experimental: NO_DISK } : NO_DISK),
      },
      { logLevel: 'silent', server: { watch: null }, ...(pipeline && { plugins: pipeline.plugins }) },
      { stdout: silence, stderr: silence },
    );
    const projects = vitest.projects.filter((project) => !project.config.browser.enabled);
    return {
      root,
      workspaceRoot: workspaceRootOf(root),
      isProjectsOwn: manifest === installedVitest(root)?.manifest,
      node,
      vitest,
      projects,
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

export function globalSetupOf(host: VitestHost, project: VitestNode.TestProject): string[] {
  return [...new Set([host.vitest.config.globalSetup, project.config.globalSetup].flat())];
}

/** Runs the projects' `globalSetup`, unconfined. Closing Vitest tears it down. */
export async function runGlobalSetup({ vitest, projects }: VitestHost): Promise<void> {
  for (const project of new Set([vitest.getRootProject(), ...projects])) {
    await (project as unknown as { _initializeGlobalSetup(): Promise<void> })._initializeGlobalSetup();
  }
}

export function invalidateFiles({ projects }: VitestHost, paths: string[]): void {
  for (const environment of projects.flatMap((project) => Object.values(project.vite.environments))) {
    for (const path of paths) environment.moduleGraph.onFileChange(path);
  }
}
