/** What the engine and a confined worker agree on, besides the jobs themselves. */
import type { Aliases } from '../aliases.ts';

/** An open file that the worker overwrites before each run, so that a hang or a crash can be blamed on something. */
export const HEARTBEAT_FD = 4;
export const HEARTBEAT_BYTES = 20;

/** `spoiler` is a mutant after which a test failed even without it, or -1 for one that is yet to be found. */
export const ACTIVITIES = ['other', 'load', 'program', 'mutant', 'test', 'spoiler'] as const;

export interface Activity {
  kind: (typeof ACTIVITIES)[number];
  id: number;
}

export interface WorkerSetup {
  /** The entry of the copy of Vitest that runs the worker. */
  vitestUrl: string;
  /** URLs to resolve the package of the test environment from, in turn. */
  environmentParents: string[];
  readableRoots: string[];
  workspaceRoot: string;
  /** The one folder that the worker may write, for the files that hand-written tests make. */
  newFilesFolder: string;
  clockShiftMs: number;
  /** Which of the stand-in machines the worker looks like. */
  machine: number;
  /** Packages load as if the test file had set each variable that they read. */
  hasPackageStubs?: boolean;
  /** The variables that the runner or the project's config sets, which tests may rely on. */
  fixedVariables: string[];
  /** From files such as `.env.example`. */
  exampleVariables: Record<string, string>;
  requireAliases?: Aliases;
  hasLiveExports?: boolean;
}

export const SETUP_VARIABLE = 'TESTWRIGHT_WORKER';

export interface JobRequest {
  testwrightJob: string;
  input: unknown;
  /** The project's git-ignored files and folders. */
  ignored: string[];
  /** Files that changed since this worker last loaded them. */
  stale: string[];
}

export interface JobResponse {
  testwrightDone: true;
  output?: unknown;
  error?: string;
  /** The job changed globals, so the worker would judge the next one unfairly. */
  isPolluted: boolean;
  /** A package touched the outside as it loaded. It stays loaded, so no later job would see that. */
  hidesTouches?: boolean;
}

export interface TestEnvironment {
  name: string;
  options: Record<string, unknown> | null;
}

export const CONFINING_FLAGS = [
  process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
  '--allow-fs-read=*',
  // From Node 25 the model also refuses a test's own loopback server. Our guards refuse all the rest.
  ...(process.allowedNodeEnvironmentFlags.has('--allow-net') ? ['--allow-net'] : []),
  '--no-warnings',
];
