import { rewrite, vitestDialect, type Dialect } from '../../../engine/emit/dialect.ts';
import { handWrittenSamples } from '../../../engine/emit/style.ts';
import type { DialectRequest } from '../../../engine/seams/test-runner.ts';
import { expectCallOf } from '../../../shared/syntax/assertions.ts';
import { EXACTLY_ONCE, joinExactlyOnce, splitExactlyOnce } from '../../engine/exactly-once.ts';

/** Uses the globals where the config has them and most hand-written tests do. */
export function vitestDialectFor({ project, tests }: DialectRequest): Dialect {
  const written = handWrittenSamples(tests);
  const count = (pattern: RegExp): number => written.filter((text) => pattern.test(text)).length;
  return vitestDialect(
    project.config.globals && count(/^\s*(it|test)[.(]/m) > 2 * count(/\b(it|test|expect)\b[^;]*from ['"]vitest['"]/),
  );
}

export function forVitest2(dialect: Dialect, testFile: string): Dialect {
  return {
    ...dialect,
    withExpects: joinExactlyOnce,
    translate(code, mocks) {
      const split = rewrite(testFile, code, (node, rewriter) => {
        const assertion = expectCallOf(node);
        return assertion?.matcher === EXACTLY_ONCE ? splitExactlyOnce(assertion, rewriter) : undefined;
      });
      return dialect.translate(split.code, mocks);
    },
  };
}
