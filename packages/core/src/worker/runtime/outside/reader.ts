import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { slash } from '../../../shared/paths.ts';

/**
 * Who made a read: the project's own code, a package that was called, a package while it loads, or the test runner
 * and Node themselves.
 */
export interface Origin {
  by: 'project' | 'package' | 'loading package' | 'runner';
  /** The nearest of the project's files on the stack. */
  file?: string;
  /** The package's file that is being evaluated. */
  loading?: string;
  /** The package's file that made the read while `loading` was evaluated. */
  reader?: string;
}

/** Gives what code gets when it reads `input`. Finding the origin takes a stack trace, so ask only if it matters. */
export type Reader = (input: string, usual: unknown, origin: () => Origin) => unknown;

const OWN_FOLDER = `${slash(dirname(fileURLToPath(import.meta.url)))}/`;
const RUNNER_PACKAGE =
  /\/node_modules\/(vitest|vite|@vitest\/[^/]+|chai|loupe|tiny(rainbow|bench)|jsdom|happy-dom|@testing-library\/[^/]+|pretty-format)\/(?!.*node_modules\/)/;
/** Tests send requests with it, so what it and its own packages read is not the project's concern. */
const REQUEST_TOOL = /\/node_modules\/supertest\//;
/** A spy that calls through, and these modules of Node, read on their caller's behalf. */
const GO_BETWEEN = /\/node_modules\/(@vitest\/spy|tinyspy)\/|^node:(path|url|internal\/url)$/;
const NEAR_FRAMES = 15;
const FAR_FRAMES = 60;

let readers: Reader[] = [];

/** Sends every read of an outside input through `reader`, after the earlier ones, until the returned function is called. */
export function readWith(reader: Reader): () => void {
  readers = [...readers, reader];
  return () => void (readers = readers.filter((each) => each !== reader));
}

export function read<T>(input: string, usual: T, findOrigin = originOfCall): T {
  let known: Origin | undefined;
  const origin = (): Origin => (known ??= findOrigin());
  let value: unknown = usual;
  for (const reader of readers) value = reader(input, value, origin);
  return value as T;
}

export function originOfCall(): Origin {
  // The nearest caller settles most reads, and a short trace costs far less.
  const near = originIn(filesOnStack(NEAR_FRAMES));
  return near.by === 'package' && !near.file ? originIn(filesOnStack(FAR_FRAMES)) : near;
}

/** `files` are those of a stack trace, innermost first. */
export function originIn(files: string[]): Origin {
  let by: Origin['by'] = 'runner';
  let [loading, reader]: (string | undefined)[] = [];
  for (const file of files) {
    if (file === '' || file.startsWith(OWN_FOLDER) || GO_BETWEEN.test(file)) continue;
    if (by === 'runner' && isRunner(file)) break;
    if (file.startsWith('node:internal/modules/')) return { by: 'loading package', loading, reader };
    if (REQUEST_TOOL.test(file)) return { by: 'runner' };
    if (isRunner(file)) continue;
    if (!file.includes('/node_modules/')) return { by: by === 'runner' ? 'project' : by, file };
    [by, loading, reader] = ['package', file, reader ?? file];
  }
  return { by };
}

/** The project's files that led to the current call, nearest first. */
export function projectFilesOnStack(): string[] {
  const isOfProject = (file: string): boolean =>
    file !== '' && !isRunner(file) && !file.startsWith(OWN_FOLDER) && !file.includes('/node_modules/');
  return [...new Set(filesOnStack(FAR_FRAMES).filter(isOfProject))];
}

/** The files of packages that led to the current call. */
export function packageFilesOnStack(): string[] {
  const isOfPackage = (file: string): boolean =>
    file.includes('/node_modules/') && !isRunner(file) && !file.startsWith(OWN_FOLDER);
  return [...new Set(filesOnStack(NEAR_FRAMES).filter(isOfPackage))];
}

function isRunner(file: string): boolean {
  return file.startsWith('node:') || RUNNER_PACKAGE.test(file);
}

/** Vitest's `import.meta.env` is a proxy of `process.env`. */
function isMetaEnv(site: NodeJS.CallSite): boolean {
  return site.getFunctionName() === 'get' && /[\\/]vitest[\\/]dist[\\/]/.test(site.getFileName() ?? '');
}

function filesOnStack(limit: number): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = limit;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => (isMetaEnv(site) ? '' : (site.getFileName() ?? '')));
  const holder: { stack?: unknown } = {};
  Error.captureStackTrace(holder, filesOnStack);
  const files = holder.stack as string[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // A plugin's virtual module is no file.
  return files.map((file) => (file.includes('\0') ? '' : slash(file.startsWith('file:') ? fileURLToPath(file) : file)));
}
