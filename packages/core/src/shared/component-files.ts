// Single-file components hold their scripts among markup. A framework says where, and all else sees only the code.
import type { ts } from 'ts-morph';

/** For processes that have no registry, and only ask whether a file matters. */
export const COMPONENT_FILE = /\.(vue|svelte)$/;

/** Code within a component's file. A `module` script runs once, and all else for each instance. */
export interface Region {
  start: number;
  end: number;
  kind: 'module' | 'instance' | 'condition' | 'value';
}

export interface ComponentParts {
  regions: Region[];
  isTyped: boolean;
  /** Code that is analysed and never run: a typed default export, and the template as statements. */
  epilogue: string;
  /** Why the framework's compiler refuses the file. */
  error?: { position: number; message: string };
}

export interface ComponentFormat {
  extension: string;
  /** What a test file's name has before its suffix, to tell it from that of a module beside the component. */
  testInfix?: string;
  /** Whether the project can load such files, given the names of its Vite plugins. */
  isLoadable(root: string, plugins: string[]): boolean;
  /** It is handed the compiler, since a run with nothing to do must not load that. */
  partsOf(path: string, text: string, typescript: typeof ts): ComponentParts;
  /** The calls whose arguments the framework's compiler reads. */
  macros?: RegExp;
  /** The calls that its compiler takes only where they stand, in any file. Their arguments are ordinary code. */
  declarators?: RegExp;
  /** Makes any code fit to stand in a template. */
  escape?(code: string): string;
  /** Has `name` in a compiled template mean the module's variable of that name. */
  unbind?(compiled: string, name: string): string;
}

const formats = new Set<ComponentFormat>();

/** Files are parsed all over the engine, so the formats are the process's own. */
export function registerFormats(more: ComponentFormat[]): void {
  for (const format of more) formats.add(format);
}

export function componentFormats(): ComponentFormat[] {
  return [...formats];
}

export function formatOf(path: string): ComponentFormat | undefined {
  return componentFormats().find(({ extension }) => path.endsWith(extension));
}

export function isScript({ kind }: Region): boolean {
  return kind === 'module' || kind === 'instance';
}
