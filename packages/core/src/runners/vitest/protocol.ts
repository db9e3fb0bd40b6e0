/** What the engine, the process that holds the project's Vitest, and that Vitest's workers agree on. */

export const SERVER_VARIABLE = 'TESTWRIGHT_VITEST';
/** The global by which a worker shows that it is confined. It tells what was attempted since its last call. */
export const EFFECT_CHECK = '__testwrightCheckEffects';

export interface ServerSetup {
  root: string;
  configFile: string | undefined;
  /** It serves the projects in browser mode, and not the others. */
  isInBrowser: boolean;
  /** The process's temporary folder, which it removes when it ends. */
  scratch: string;
  readableRoots: string[];
  /** For Node in each worker. */
  workerFlags: string[];
}

export interface RunRequest {
  testFile: string;
  text: string;
  /** The names of the variables that hold secrets. */
  withheld: string[];
  /** For those of these that are then unset. */
  defaults: Record<string, string>;
  /** What the project's `globalSetup` provided, if the host ran it. */
  provided: Record<string, unknown>;
}
