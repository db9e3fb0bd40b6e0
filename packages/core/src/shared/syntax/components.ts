// A single-file component as a program: its scripts and template expressions where they stand, and blanks around them.
import { ts } from 'ts-morph';
import { formatOf, isScript, type ComponentFormat, type ComponentParts, type Region } from '../component-files.ts';

export interface Component extends ComponentParts {
  format: ComponentFormat;
  /** The file's own text. The epilogue starts where it ends. */
  text: string;
  program: string;
}

const byPath = new Map<string, Component>();
const byFile = new WeakMap<ts.SourceFile, Component>();

/** Parses a module or a component. Either way, a node's position is its position in `text`. */
export function createSourceFile(
  path: string,
  text: string,
  options: ts.CreateSourceFileOptions,
  setsParents: boolean,
): ts.SourceFile {
  const format = formatOf(path);
  if (!format) return ts.createSourceFile(path, text, options, setsParents);
  if (byPath.get(path)?.text !== text) byPath.set(path, componentFrom(format, path, text));
  const component = byPath.get(path)!;
  const kind = component.isTyped ? ts.ScriptKind.TS : ts.ScriptKind.JS;
  const file = ts.createSourceFile(path, component.program, options, setsParents, kind);
  byFile.set(file, component);
  return file;
}

export function componentOf(file: ts.SourceFile): Component | undefined {
  return byFile.get(file);
}

export function regionOf(node: ts.Node): Region | undefined {
  return componentOf(node.getSourceFile())?.regions.find(({ start, end }) => start < node.end && node.end <= end);
}

export function isInEpilogue(node: ts.Node): boolean {
  return node.getStart() > (componentOf(node.getSourceFile())?.text.length ?? Infinity);
}

function componentFrom(format: ComponentFormat, path: string, text: string): Component {
  // Some compilers drop a byte order mark, and count positions without it.
  const parts = format.partsOf(path, text.replace(/^\uFEFF/, ' '), ts);
  const regions: Region[] = [];
  let program = '';
  for (const region of parts.regions.toSorted((a, b) => a.start - b.start)) {
    const code = text.slice(region.start, region.end);
    const gap = filled(text.slice(program.length, region.start), punctuationBetween(regions.at(-1), region));
    if (gap === undefined || region.start < program.length || !(isScript(region) || isExpression(code))) continue;
    program += gap + code;
    regions.push(region);
  }
  program += filled(text.slice(program.length), punctuationBetween(regions.at(-1), undefined));
  return { ...parts, regions, format, text, program: `${program}\n;${parts.epilogue}` };
}

/** A condition becomes that of an `if`, and values a list in parentheses. As little as `}{` may lie between two. */
function punctuationBetween(before: Region | undefined, after: Region | undefined): string[] {
  const isOpen = before !== undefined && !isScript(before);
  if (isOpen && after?.kind === 'value') return before.kind === 'value' ? [','] : [')', '('];
  const opening = after?.kind === 'condition' ? ['if', '('] : after?.kind === 'value' ? ['('] : [];
  return [...(isOpen ? [')'] : []), ...(before && after ? [';'] : []), ...opening];
}

/** Blanks with the line breaks of `markup` and with these tokens, if there is room for them. */
function filled(markup: string, tokens: string[]): string | undefined {
  let [done, rest] = ['', markup.replace(/[^\r\n]/g, ' ')];
  for (const token of tokens) {
    const at = rest.indexOf(' '.repeat(token.length));
    if (at === -1) return undefined;
    [done, rest] = [done + rest.slice(0, at) + token, rest.slice(at + token.length)];
  }
  return done + rest;
}

/** A template may also hold statements, or end an expression with a comment. */
function isExpression(code: string): boolean {
  const file = ts.createSourceFile('expression.ts', `(${code})`, ts.ScriptTarget.Latest);
  return file.statements.length === 1 && parseErrorsOf(file).length === 0;
}

export function parseErrorsOf(file: ts.SourceFile): ts.DiagnosticWithLocation[] {
  return (file as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}
