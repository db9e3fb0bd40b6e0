import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

type Encoding = BufferEncoding | { encoding?: BufferEncoding | null } | undefined;

/**
 * Makes this process find `texts` at their paths, in place of what is, or is not, on disk. A test file is proven before
 * it is written, and a runner reads it in more ways than its plugins get to see.
 */
export function serveTexts(texts: Record<string, string>): void {
  const textOf = (path: unknown): string | undefined => texts[String(path).replaceAll('\\', '/')];
  const serve = (owner: object, name: string, answer: (path: string, options: never) => unknown): void => {
    const api = owner as Record<string, (path: unknown, ...rest: unknown[]) => unknown>;
    api[name] = new Proxy(api[name]!, {
      apply: (real, self, args: [string, never]) =>
        textOf(args[0]) === undefined ? Reflect.apply(real, self, args) : answer(...args),
    });
  };
  const read = (path: string, options: Encoding): string | Buffer =>
    (typeof options === 'string' ? options : options?.encoding) ? textOf(path)! : Buffer.from(textOf(path)!);
  const versions: string[] = [];
  const stat = (path: string, options?: fs.StatSyncOptions): unknown => {
    // Any regular file will do, but a runner's cache tells one text from the next by its time.
    const stats = fs.statSync(process.execPath, options)!;
    const text = textOf(path)!;
    if (!versions.includes(text)) versions.push(text);
    return Object.assign(stats, { mtime: new Date(stats.mtime.getTime() + 1000 * versions.indexOf(text)) });
  };

  serve(fs, 'existsSync', () => true);
  serve(fs.realpathSync, 'native', String);
  for (const [name, answer] of Object.entries({ readFile: read, stat, realpath: (path: string) => path })) {
    serve(fs, `${name}Sync`, answer);
    serve(fs.promises, name, async (path, options) => answer(path, options));
  }
  syncBuiltinESMExports();
}
