import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { isGeneratedFile } from '../../shared/marks.ts';
import { isJavaScript } from '../../shared/paths.ts';

const RELATIVE_IMPORT = /\bfrom\s+['"](\.{1,2}\/[^'"]+)['"]/g;
const MAX_SAMPLES = 20;

/** How the project writes its tests and its imports. */
export interface Style {
  testFunction: 'it' | 'test';
  /** What a relative import of a TypeScript file ends in. */
  extension: 'none' | 'js' | 'ts';
}

export function handWrittenSamples(tests: string[]): string[] {
  return tests.filter((text) => !isGeneratedFile(text)).slice(0, MAX_SAMPLES);
}

export function styleOf(tests: string[], sources: string[], options: ts.CompilerOptions): Style {
  const written = handWrittenSamples(tests);
  const count = (pattern: RegExp): number => written.filter((text) => pattern.test(text)).length;
  const endings = [...written, ...sources.slice(0, MAX_SAMPLES)].flatMap((text) =>
    [...text.matchAll(RELATIVE_IMPORT)].map(([, path]) => posix.extname(path!)),
  );
  const share = (pattern: RegExp): number =>
    endings.filter((ending) => pattern.test(ending)).length / Math.max(1, endings.length);
  const isNodeStyle =
    options.module !== undefined && options.module >= ts.ModuleKind.Node16 && options.module <= ts.ModuleKind.NodeNext;
  return {
    testFunction: count(/^\s*test[.(]/m) > count(/^\s*it[.(]/m) ? 'test' : 'it',
    extension: share(/^\.[cm]?tsx?$/) > 0.5 ? 'ts' : isNodeStyle || share(/^\.[cm]?jsx?$/) > 0.5 ? 'js' : 'none',
  };
}

export function specifierFor(testFile: string, target: string, { extension }: Style): string {
  const path = posix.relative(posix.dirname(testFile), target).replace(/^(?!\.\.\/)/, './');
  if (isJavaScript(target) || extension === 'ts') return path;
  return extension === 'js' || /\.[cm]ts$/.test(path)
    ? path.replace(/\.([cm]?)tsx?$/, '.$1js')
    : path.replace(/\.tsx?$/, '');
}
