import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ProofEvent } from '../../../shared/jobs/proof-protocol.ts';
import { serveTexts } from '../../worker/serve-texts.ts';
import { EFFECT_CHECK, type RunRequest, type ServerSetup } from '../protocol.ts';
import { BROWSER_CHECK_TEXT, BROWSER_OPTIONS, bundlePackagesOf, prepareBrowser } from './browser.ts';
import { apiOf, type AnyVitest, type ResolvedConfig, type VitestProject } from './versions.ts';

export type RunFile = (request: RunRequest) => Promise<ProofEvent[]>;

/** Nothing that writes, listens or watches, and every test of the file. */
const OPTIONS = {
  watch: false,
  api: false,
  ui: false,
  cache: false,
  fsModuleCache: false,
  experimental: { fsModuleCache: false },
  coverage: { enabled: false },
  fileParallelism: false,
  silent: true,
};

/** Vite bundles a package when a page first imports it, and the modules that the page has by then are out of date. */
const RELOADED =
  /dynamically imported module|Failed to import test file|find the (runner|current suite)|Cannot read properties of null \(reading '(use\w+)'/;
const BROWSER_ATTEMPTS = 3;

const CHECK_FILE = 'testwright-confined.js';
/** The first set-up file. What was attempted before it is the pool's doing, such as counting cores with a command. */
const CHECK_TEXT = `import { afterAll, afterEach } from 'vitest';
const attempted = globalThis.${EFFECT_CHECK};
if (!attempted) throw new Error('The worker is not confined.');
attempted();
function check() {
  const failure = attempted();
  if (failure) throw new Error(failure);
}
afterEach(check);
afterAll(check);
`;

export async function startVitest({
  root,
  configFile,
  isInBrowser,
  scratch,
  workerFlags,
}: ServerSetup): Promise<RunFile> {
  const texts: Record<string, string> = {};
  serveTexts(texts);
  const require = createRequire(join(root, 'package.json'));
  const manifest = require.resolve('vitest/package.json');
  const { version, exports } = require(manifest) as {
    version: string;
    exports: Record<'./node', { default: string }>;
  };
  const { createVitest } = (await import(pathToFileURL(join(dirname(manifest), exports['./node'].default)).href)) as {
    createVitest(mode: 'test', options: object, viteOverrides: object): Promise<AnyVitest>;
  };
  const api = apiOf(version);
  const vitest = await createVitest(
    'test',
    {
      ...OPTIONS,
      ...(isInBrowser && { browser: { ...BROWSER_OPTIONS } }),
      root,
      config: configFile,
      reporters: [api.reporter],
    },
    { logLevel: 'silent', cacheDir: join(scratch, 'vite'), server: { watch: null } },
  );
  const projects = api.projectsOf(vitest).filter(({ config }) => Boolean(config.browser.enabled) === isInBrowser);
  // Options given to `createVitest` do not reach the projects of a workspace.
  for (const config of [vitest.config, ...projects.map(({ config }) => config)]) {
    withoutEffects(config);
    if (!isInBrowser) confine(config, workerFlags);
  }
  if (isInBrowser) for (const project of projects) prepareBrowser(project, texts);
  for (const { config } of projects) {
    const path = posix.join(config.root, CHECK_FILE);
    texts[path] = isInBrowser ? BROWSER_CHECK_TEXT : CHECK_TEXT;
    config.setupFiles = [path, ...config.setupFiles];
  }
  const forgetChanged = changeTracker(projects);

  return async ({ testFile, text, withheld, defaults, provided }) => {
    const owners: VitestProject[] = [];
    for (const project of projects) if (await project.includes(testFile)) owners.push(project);
    if (owners.length === 0) return [{ failure: 'no project of its config that can be used includes the file' }];
    for (const env of [
      process.env,
      vitest.config.env,
      ...owners.flatMap(({ config, vite }) => [config.env, vite.config.env]),
    ])
      for (const name of withheld) delete env?.[name];
    for (const { config, vite } of owners) config.env = { ...defaults, ...(vite.config.env as object), ...config.env };
    for (const project of owners) for (const [key, value] of Object.entries(provided)) project.provide(key, value);
    forgetChanged(testFile);
    texts[testFile] = text;
    try {
      for (const project of owners) await bundlePackagesOf(project, testFile);
      for (let left = isInBrowser ? BROWSER_ATTEMPTS : 1; ;) {
        const events = await api.run(vitest, owners, testFile);
        if (--left === 0 || !events.some(({ failure = '' }) => RELOADED.test(failure))) return events;
      }
    } finally {
      delete texts[testFile];
    }
  };
}

/** Only a forked process can be confined. */
function confine(config: ResolvedConfig, execArgv: string[]): void {
  Object.assign(config, {
    pool: 'forks',
    poolMatchGlobs: [],
    // Vitest 2 and 3 read `poolOptions`, and later ones its fields from the config itself.
    poolOptions: { forks: { execArgv, isolate: true } },
    execArgv,
    isolate: true,
  });
}

function withoutEffects(config: ResolvedConfig): void {
  // With the setting of that name, the host has run `globalSetup` already.
  Object.assign(config, { globalSetup: [], bail: 0 });
  config.typecheck.enabled = false;
  config.snapshotOptions.updateSnapshot = 'none';
  // Our set-up file must have run before the project's do.
  config.sequence.setupFiles = 'list';
}

/** Nothing watches the disk, so the returned function drops what has changed since its last call, and the test file. */
function changeTracker(projects: VitestProject[]): (testFile: string) => void {
  const versions = new Map<string, number | undefined>();
  return (testFile) => {
    const graphs = projects
      .flatMap((project) => [project.vite, project.browserVite?.() ?? []].flat())
      .flatMap((vite) => (vite.environments ? Object.values(vite.environments) : [vite]))
      .map(({ moduleGraph }) => moduleGraph);
    for (const path of new Set(graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]))) {
      if (path.includes('\0')) continue;
      const version = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
      if (path === testFile || version !== versions.get(path)) for (const graph of graphs) graph.onFileChange(path);
      versions.set(path, version);
    }
  };
}
