import type { Context } from '../../engine/session.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { isJavaScript } from '../../shared/paths.ts';
import type { GenerateRequest } from '../../shared/requests.ts';

/** A TypeScript test that imports a missing runner would fail the project's type check, and often its build. */
export function requireRunner({ project, emit }: Context, { dryRun, promptOnly }: GenerateRequest): void {
  const { title, missingPackages = [] } = project.runner;
  if (missingPackages.length === 0 || dryRun || promptOnly) return;
  const message = `The tests need ${title}, which is not installed. \`testwright generate --install\` adds it.`;
  if (!project.inventory.sources.every(isJavaScript)) throw new TestwrightError('VITEST_UNUSABLE', message);
  emit({ type: 'warning', message });
}
