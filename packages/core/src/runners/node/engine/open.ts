import { join } from 'node:path';
import type { ProjectRunner } from '../../../engine/seams/test-runner.ts';
import { bundledFile } from '../../../shared/package.ts';
import { domPackagesFor } from '../../engine/dom.ts';
import { mayRequire } from '../../engine/module-format.ts';
import { shimPipeline } from '../../engine/pipeline.ts';
import { ConfinedProcess } from '../../engine/run-confined.ts';
import { readNode } from './config.ts';

/** node:test has no limit of its own. */
const LIMIT_MS = 20_000;

export function openNodeTest(root: string, script: string): ProjectRunner {
  const config = readNode(root, script);
  return {
    title: 'node:test',
    configFiles: [join(root, 'package.json')],
    isStoodInFor: true,
    pipeline: shimPipeline(root, bundledFile('node-shim'), config, { testTimeout: LIMIT_MS, hookTimeout: LIMIT_MS }),
    testMatcher: () => config.isTest,
    noTestPath: {
      reason: 'No place for its tests is one where the test runner looks.',
      next: 'Widen the patterns in the test script, or set "testPath" to a place that matches.',
    },
    moduleMocking: 'none',
    variables: [],
    needsRealExtensions: !config.hasLoader,
    domFor: () => undefined,
    domPackagesFor,
    dialectFor: async ({ testFile }) => (await import('./dialect.ts')).nodeDialect(testFile, mayRequire(testFile)),
    async verify(request) {
      const launch = await (await import('./launch.ts')).launchNode(config, request);
      request.signal.throwIfAborted();
      return new ConfinedProcess(request, () => launch).run(request.signal);
    },
  };
}
