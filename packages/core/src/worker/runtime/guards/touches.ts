import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url)).replaceAll('\\', '/');
const RUNNER = /\/node_modules\/(vitest|@vitest|vite|vite-node)\//;
const LOADER = /^node:internal\/(modules|source_map)\//;
const MAX_FRAMES = 200;
const MAX_TOUCHES = 200;

/** A `Touch` whose call is still a place in the code that ran. */
export interface RawTouch {
  files: string[];
  isOnImport: boolean;
  call?: { file: string; position: number };
}

let touches: Map<string, RawTouch> | undefined;
let onImport = 0;
let setupFiles: string[] = [];

export function setSetupFiles(paths: string[]): void {
  setupFiles = paths.map(pathOf);
}

/** Whether the code that runs just now was called by one of the project's set-up files, as in its hooks. */
export function isSettingUp(): boolean {
  if (setupFiles.length === 0) return false;
  const outermost = stack().findLast(({ file }) => !/^(node:|$)|\/node_modules\//.test(file));
  return outermost !== undefined && setupFiles.includes(outermost.file);
}

/** Starts afresh. A process that never calls this spends nothing on stacks. */
export function watchTouches(): void {
  touches = new Map();
}

export function seenTouches(): RawTouch[] {
  return [...(touches?.values() ?? [])];
}

/** A package stays loaded, so the same import would not show these again. */
export function countTouchesOnImport(): number {
  return onImport;
}

/** Notes who is touching the outside just now. False if it is only Node's loader or the test runner. */
export function noteTouch(): boolean {
  if (!touches) return true;
  const frames = stack().filter(({ file }) => LOADER.test(file) || !/^(node:|$)/.test(file));
  if (frames.length === 0 || LOADER.test(frames[0]!.file) || RUNNER.test(frames[0]!.file)) return false;
  const isForeign = (file: string): boolean => LOADER.test(file) || file.includes('/node_modules/');
  const caller = frames.find(({ file }) => !isForeign(file));
  const inner = caller ? frames.slice(0, frames.indexOf(caller)) : frames;
  const inPackages = inner.filter(({ file }) => !LOADER.test(file) && !RUNNER.test(file));
  const beyond = inPackages.length > 0 ? inner[inner.indexOf(inPackages.at(-1)!) + 1] : undefined;
  const files = [...new Set(inPackages.map(({ file }) => file).reverse())];
  const isOnImport = beyond !== undefined && LOADER.test(beyond.file);
  const touch = { files, isOnImport, call: isOnImport ? undefined : caller };
  if (touches.size < MAX_TOUCHES) touches.set(JSON.stringify(touch), touch);
  if (isOnImport) onImport++;
  return true;
}

/** The synchronous stack, innermost first, without our own frames. */
function stack(): { file: string; position: number }[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: MAX_FRAMES });
  Error.captureStackTrace(holder);
  const sites = holder.stack!;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites
    .filter((site) => !site.isAsync())
    .map((site) => ({ file: pathOf(site.getFileName() ?? ''), position: site.getPosition() }))
    .filter(({ file }) => !file.startsWith(`${OWN_FOLDER}/`));
}

function pathOf(name: string): string {
  return (name.startsWith('file:') ? fileURLToPath(name) : name).replaceAll('\\', '/');
}
