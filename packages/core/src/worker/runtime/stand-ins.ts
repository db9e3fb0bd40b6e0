import { readFileSync } from 'node:fs';
import { isWithin } from '../../shared/paths.ts';
import { STAND_INS_VARIABLE, type RequireStandIns } from '../../shared/views.ts';
import { hookRequire } from './require-hooks.ts';

/** `require()` reads files by itself, so it is told here what the engine would have served. */
export function serveStandIns(): void {
  const { replacements = {}, missing = [] } = JSON.parse(
    process.env[STAND_INS_VARIABLE] ?? '{}',
  ) as Partial<RequireStandIns>;
  delete process.env[STAND_INS_VARIABLE];
  if (missing.length + Object.keys(replacements).length === 0) return;
  hookRequire({
    textOf(path) {
      if (!path.includes('/node_modules/') && missing.some((each) => isWithin(each, path)))
        throw Object.assign(new Error('Cannot find a git-ignored module, as in a fresh clone.'), {
          code: 'MODULE_NOT_FOUND',
        });
      return replacements[path]?.reduce(
        (text, [real, standIn]) => text.replaceAll(real, () => standIn),
        readFileSync(path, 'utf8'),
      );
    },
  });
}
