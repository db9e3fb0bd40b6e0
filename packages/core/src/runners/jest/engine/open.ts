import type { ProjectRunner } from '../../../engine/seams/test-runner.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { bundledFile } from '../../../shared/package.ts';
import { domPackagesFor } from '../../engine/dom.ts';
import { shimPipeline } from '../../engine/pipeline.ts';
import { readJest } from './config.ts';
import { FinalRun } from './final-run.ts';

const DOM_PACKAGE = 'jest-environment-jsdom';

export async function openJest(root: string, script: string): Promise<ProjectRunner> {
  const config = await readJest(root, script);
  const finalRun = new FinalRun(config);
  return {
    title: 'Jest',
    configFiles: config.configFiles,
    isStoodInFor: true,
    pipeline: shimPipeline(root, bundledFile('jest-shim'), config, {
      ...config.mockOptions,
      snapshotFormat: config.snapshotFormat,
    }),
    testMatcher: () => config.isTest,
    noTestPath: {
      reason: 'No place for its tests is one where the test runner looks.',
      next: 'Widen Jest\'s `testMatch`, or set "testPath" to a place that matches.',
    },
    moduleMocking: config.isEsm ? 'none' : 'registry',
    variables: ['NODE_ENV'],
    requireAliases: { aliases: config.aliases, modulePaths: config.modulePaths },
    hasLiveExports: !config.isEsm,
    needsRealExtensions: false,
    domFor: (source) => (isInstalled(DOM_PACKAGE, source) ? 'jsdom' : undefined),
    domPackagesFor: (source) => (config.environment === 'node' ? [DOM_PACKAGE] : domPackagesFor(source)),
    dialectFor: async (file) => ({
      ...(await import('./dialect.ts')).jestDialectFor(config, file),
      prologueFor: () => config.prologue,
    }),
    verify: (request) => finalRun.verify(request),
    close: () => finalRun.close(),
  };
}
