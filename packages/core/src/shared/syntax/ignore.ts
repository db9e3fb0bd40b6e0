import { ts } from 'ts-morph';
import { isScript } from '../component-files.ts';
import { componentOf, regionOf } from './components.ts';

const DIRECTIVE = /^(\/\/|\/\*+)\s*testwright-ignore\b/;

function directivesBefore(node: ts.Node): ts.CommentRange[] {
  const { text } = node.getSourceFile();
  const comments = ts.getLeadingCommentRanges(text, node.pos) ?? [];
  return comments.filter(({ pos, end }) => DIRECTIVE.test(text.slice(pos, end)));
}

export function hasIgnoreComment(node: ts.Node): boolean {
  return !ts.isSourceFile(node) && directivesBefore(node).length > 0;
}

/** At the top of a file the comment covers the file, unless it sits directly on a declaration. */
export function isIgnoredFile(file: ts.SourceFile): boolean {
  const component = componentOf(file);
  if (component && /^\s*<!--\s*testwright-ignore\b/.test(component.text)) return true;
  const isInScript = (node: ts.Node): boolean => {
    const region = regionOf(node);
    return region !== undefined && isScript(region);
  };
  const first = file.statements.find((node) => !component || isInScript(node));
  if (!first) return false;
  const declares =
    ts.isFunctionDeclaration(first) ||
    ts.isClassDeclaration(first) ||
    ts.isVariableStatement(first) ||
    ts.isExportAssignment(first);
  return directivesBefore(first).some(({ end }) => !declares || /^[^\n]*\n\s*\n/.test(file.text.slice(end)));
}
