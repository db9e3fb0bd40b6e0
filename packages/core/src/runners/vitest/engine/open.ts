import type { TestProject } from 'vitest/node';
import type { ProjectRunner } from '../../../engine/seams/test-runner.ts';
import { runsInBrowser } from '../../../host/engine/other-versions.ts';
import { matcherOf } from '../../../shared/globs.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { isWithin, relativePath, slash } from '../../../shared/paths.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';
import { domPackagesFor } from '../../engine/dom.ts';
import { FinalRun } from './final-run.ts';
import { runOptionsOf } from './options.ts';

/** The host loads a Vitest config by itself, so there is none to read here. */
export function openVitestRunner(): ProjectRunner {
  const [inNode, inBrowser] = [new FinalRun(false), new FinalRun(true)];
  /** Why the project's browser runs no test, once that has been tried. */
  let browserFault: Promise<string | undefined> | undefined;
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
    async obstacleFor(request) {
      if (!runsInBrowser(request.project)) return undefined;
      const { faultOfBrowser, obstacleWithoutBrowser } = await import('./browser-mode.ts');
      const fault = await (browserFault ??= faultOfBrowser(inBrowser, request));
      return fault === undefined ? undefined : obstacleWithoutBrowser(request, fault);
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
      const lacksBrowser = runsInBrowser(file.project) && (!browserFault || (await browserFault) !== undefined);
      return lacksBrowser ? (await import('./browser-mode.ts')).forBrowser(versioned) : versioned;
    },
    async verify(request) {
      if (runsInBrowser(request.project)) {
        browserFault ??= (await import('./browser-mode.ts')).faultOfBrowser(inBrowser, request);
        return (await browserFault) === undefined ? inBrowser.verify(request) : [];
      }
      // Either the gate's own workers are the project's Vitest, or it has none to ask.
      return request.host.isProjectsOwn || !installedVitest(request.host.root) ? [] : inNode.verify(request);
    },
    close: async () => void (await Promise.all([inNode.close(), inBrowser.close()])),
  };
}

function testMatcher({ config }: TestProject): (path: string) => boolean {
  const base = slash(config.dir || config.root);
  const anchored = (patterns: string[]): string[] =>
    patterns.map((pattern) => (isWithin(base, pattern) ? relativePath(base, pattern) : pattern));
  const isMatch = matcherOf(anchored(config.include), anchored(config.exclude));
  return (path) => isMatch(relativePath(base, path));
}
