/** What the engine and a confined run of the project's own runner agree on. */

export const PROOF_VARIABLE = 'TESTWRIGHT_PROOF';
/** The run writes one `ProofEvent` a line to this descriptor, where no test's output can mix in. */
export const EVENTS_FD = 3;

export interface ProofSetup {
  /** The one folder that the run may write in. */
  scratch: string;
  readableRoots: string[];
  allowAddons: boolean;
  /** Text to load in place of what is, or is not, on disk. */
  texts: Record<string, string>;
  /** For node:test: which of `texts` are ES modules, and by importer and specifier, where imports lead. */
  esModules?: string[];
  resolutions?: Record<string, Record<string, string>>;
  /** For node:test: the files to load, in order. */
  entries?: string[];
}

/** With no `titles`, the failure is the whole file's. */
export interface ProofEvent {
  titles?: string[];
  failure?: string;
  /** Ends the run of a process that stays for the next. */
  exitCode?: number;
}
