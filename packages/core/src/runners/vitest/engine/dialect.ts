import { vitestDialect, type Dialect } from '../../../engine/emit/dialect.ts';
import { handWrittenSamples } from '../../../engine/emit/style.ts';
import type { DialectRequest } from '../../../engine/seams/test-runner.ts';

/** Uses the globals where the config has them and most hand-written tests do. */
export function vitestDialectFor({ project, tests }: DialectRequest): Dialect {
  const written = handWrittenSamples(tests);
  const count = (pattern: RegExp): number => written.filter((text) => pattern.test(text)).length;
  return vitestDialect(
    project.config.globals && count(/^\s*(it|test)[.(]/m) > 2 * count(/\b(it|test|expect)\b[^;]*from ['"]vitest['"]/),
  );
}
