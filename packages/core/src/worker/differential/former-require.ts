import { posix } from 'node:path';
import { formerPath, isFormer } from '../../shared/former-version.ts';
import { uncache } from '../runtime/commonjs.ts';
import { hookRequire } from '../runtime/require-hooks.ts';

const ENDINGS = ['', '.js', '.cjs', '.json', '/index.js'];

/** Runs `work` while `require()` in a former module gives former modules. */
export async function withFormerRequire<T>(texts: Record<string, string>, work: () => Promise<T>): Promise<T> {
  const unhook = hookRequire({
    redirect(specifier, importer) {
      if (!isFormer(importer) || !specifier.startsWith('.')) return undefined;
      const paths = ENDINGS.map((ending) => formerPath(posix.join(posix.dirname(importer), specifier + ending)));
      return paths.find((path) => path in texts);
    },
    textOf: (path) => texts[path],
  });
  try {
    return await work();
  } finally {
    unhook();
    uncache(Object.keys(texts));
  }
}
