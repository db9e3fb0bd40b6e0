import { defaultEnvironmentOf } from '../../host/engine/other-versions.ts';
import type { TestEnvironment } from '../../shared/jobs/protocol.ts';
import type { TestFile } from '../project/discover.ts';

/** The environment that Vitest would give a test file with this text. */
export function environmentOf({ project, path }: TestFile, text: string): TestEnvironment {
  const name = /@(?:vitest|jest)-environment\s+([\w-]+)\b/.exec(text)?.[1] ?? defaultEnvironmentOf(project, path);
  const options = /@(?:vitest|jest)-environment-options\s+(\{.*\})/.exec(text)?.[1];
  return {
    name,
    options: options ? { [name === 'happy-dom' ? 'happyDOM' : name]: JSON.parse(options) as unknown } : null,
  };
}
