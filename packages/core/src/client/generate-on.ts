import { hasVitestConfig } from '../runners/vitest/engine/has-config.ts';
import type { GenerateReport } from '../shared/reports/generate.ts';
import type { GenerateRequest } from '../shared/requests.ts';
import type { Engine, Listening } from './engine-handle.ts';

/** Runs `generate` on an engine, having given the project the Vitest config that its new tests need, if any. */
export async function generateOn(
  engine: Engine,
  request: GenerateRequest,
  listening: Listening,
): Promise<GenerateReport> {
  const writes = !request.dryRun && !request.promptOnly;
  if (writes && !hasVitestConfig(engine.root) && !(await engine.isUpToDate(request))) {
    const { prepareVitest } = await import('./prepare-vitest.ts');
    for (const message of await prepareVitest(engine.root, request.config))
      listening.onEvent?.({ type: 'warning', message });
  }
  return engine.run('generate', request, listening);
}
