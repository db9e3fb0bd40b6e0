import type { TestProject } from 'vitest/node';
import type { ProjectRunner } from '../../../engine/seams/test-runner.ts';
import { runsInBrowser } from '../../../host/engine/other-versions.ts';
import { matcherOf } from '../../../shared/globs.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { isWithin, relativePath, slash } from '../../../shared/paths.ts';
import type { Problem } from '../../../shared/reports/generate.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';
import { domPackagesFor } from '../../engine/dom.ts';
import type { FinalRun } from './final-run.ts';
import { runOptionsOf } from './options.ts';

const NEEDS_BROWSER: Problem = {
  code: 'NEEDS_BROWSER',
  reason:
    "It renders or uses the browser's or Node's globals, and Testwright cannot prove a test in Vitest's browser mode.",
  next: 'Add a Vitest project with `environment: "jsdom"` that includes `**/*.gen.test.*`, and exclude those from the browser project.',
};

/** The host loads a Vitest config by itself, so there is none to read here. */
export function openVitestRunner(): ProjectRunner {
  let finalRun: Promise<FinalRun> | undefined;
  return {
    title: 'Vitest',
    configFiles: [],
    testMatcher,
    noTestPath: {
      reason: "No place for its tests matches the project's Vitest `include`.",
      next: 'Widen `test.include`, or set "testPath" to a place that it matches.',
    },
    needsRealExtensions: false,
    domFor: (source) => ['jsdom', 'happy-dom'].find((name) => isInstalled(name, source)),
    domPackagesFor,
    async obstacleFor({ project, source, loadedBy }) {
      if (!runsInBrowser(project)) return undefined;
      const { hostUseIn } = await import('./browser-mode.ts');
      const needsBrowser = (await loadedBy([source])).some(({ path, text }) => hostUseIn(path, text));
      return needsBrowser ? NEEDS_BROWSER : undefined;
    },
    async dialectFor(file) {
      const [{ forVitest2, vitestDialectFor }, { underConfig }] = await Promise.all([
        import('./dialect.ts'),
        import('./under-config.ts'),
      ]);
      const request = { ...file, source: file.source.fileName, setupFiles: file.project.config.setupFiles };
      const dialect = await underConfig(vitestDialectFor(file), runOptionsOf(file.project), request);
      const isVersion2 = installedVitest(file.project.config.root)?.version.startsWith('2.');
      const versioned = isVersion2 ? forVitest2(dialect, file.testFile) : dialect;
      return runsInBrowser(file.project) ? (await import('./browser-mode.ts')).forBrowser(versioned) : versioned;
    },
    async verify(request) {
      // Either the gate's own workers are the project's Vitest, or it has none to ask.
      if (request.host.isProjectsOwn || !installedVitest(request.host.root)) return [];
      // A browser cannot be confined.
      if (runsInBrowser(request.project)) return [];
      finalRun ??= import('./final-run.ts').then(({ FinalRun }) => new FinalRun());
      return (await finalRun).verify(request);
    },
    close: async () => (await finalRun)?.close(),
  };
}

function testMatcher({ config }: TestProject): (path: string) => boolean {
  const base = slash(config.dir || config.root);
  const anchored = (patterns: string[]): string[] =>
    patterns.map((pattern) => (isWithin(base, pattern) ? relativePath(base, pattern) : pattern));
  const isMatch = matcherOf(anchored(config.include), anchored(config.exclude));
  return (path) => isMatch(relativePath(base, path));
}
