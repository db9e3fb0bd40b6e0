import type { MutantResult } from '../../shared/reports/generate.ts';

/** Something for a reader to look at. Its texts are plain: each format escapes them. */
export interface Finding {
  /** Relative to the project's root. */
  file: string;
  line?: number;
  column?: number;
  message: string;
  /** Lines of code shown under the message. Those that start with `-` or `+` read as a diff. */
  detail?: string[];
}

export interface Section {
  title: string;
  /** How GitHub marks its findings. With none, they are not annotated. */
  level?: 'error' | 'warning' | 'notice';
  findings: Finding[];
}

export interface ShownMutant extends Omit<MutantResult, 'status'> {
  status: MutantResult['status'] | 'not judged';
  /** Shown when the mutant is selected on the page. */
  description?: string;
}

export interface MutatedFile {
  source: string;
  /** The text that the mutants' offsets refer to. */
  text: string;
  mutants: ShownMutant[];
}

/** A command's report in the one shape that every format is made from. */
export interface Digest {
  /** The command, such as `score`. */
  command: string;
  root: string;
  summary: string[];
  /** The first column holds file names. */
  table?: { columns: string[]; rows: string[][] };
  sections: Section[];
  files: MutatedFile[];
}

export function placeOf({ file, line, column }: Finding): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}
