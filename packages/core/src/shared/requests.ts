import type { Config } from './config/schema.ts';

/** What every command takes. */
export interface Request {
  /** Files or folders to work on. By default, the whole project. */
  paths?: string[];
  /** What `paths` are relative to. By default, the project's root. */
  cwd?: string;
  /** Settings that take precedence over the config files. */
  config?: Config;
}

/** One of `count` parts of the work, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Selection extends Request {
  /** Only the files changed since this branch left a git ref, or with `true` since `HEAD`. */
  changed?: string | boolean;
  /** One of several equal parts of the work. */
  shard?: Shard;
}

export interface AuthoringRequest {
  /** Use the embedded search alone, even if a model is configured. */
  noModel?: boolean;
  /** Report the prompts, and neither call the model nor write. */
  promptOnly?: boolean;
  /** Behaviours that must each get a test of their own. */
  scenarios?: string[];
}

export interface GenerateRequest extends Selection, AuthoringRequest {
  /** Do everything but write. */
  dryRun?: boolean;
  /** Add an `it.todo` with a hint for each function that must be refactored first. */
  todo?: boolean;
  /** Seconds after which unfinished files are left for the next run. */
  budget?: number;
  /** When the budget ends, as a time of `Date.now()`. The client sets it, so that the engine's start counts. */
  deadline?: number;
  /** Start with the files that differ from `HEAD`. */
  changedFirst?: boolean;
  /** For the plugin. `id` names a watch process, whose tests are drafts. With `saved`, only those files, and quickly. */
  watch?: { id: string; saved?: string[] };
}

export interface SubmitRequest extends Omit<Request, 'paths'> {
  /** The file that holds the tests. */
  file?: string;
  /** In place of `file`: its text, as if it stood where the tests of `source` go. */
  code?: string;
  /** The source file that the tests are about. By default, found from their imports. */
  source?: string;
  /** Only judge. */
  dryRun?: boolean;
}

export interface MissingRequest extends Omit<Selection, 'shard'> {
  /** Counted from 1. */
  page?: number;
}

/** The delay for a timer that ends at `time`. A longer one than this gives would fire at once. */
export function msUntil(time: number): number {
  return Math.max(0, Math.min(time - Date.now(), 2 ** 31 - 1));
}
