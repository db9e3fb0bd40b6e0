import { ts } from 'ts-morph';
import { contains } from '../../shared/syntax/nodes.ts';
import type { FrameworkAdapter } from '../seams/framework.ts';

const DOM_GLOBALS = /^(document|window|localStorage|sessionStorage|HTML\w*Element|DOMParser|MutationObserver)$/;

export function needsDom(file: ts.SourceFile, frameworks: FrameworkAdapter[]): boolean {
  return frameworks.some((framework) => framework.needsDom?.(file)) || usesDomGlobals(file);
}

function usesDomGlobals(file: ts.SourceFile): boolean {
  return contains(file, (node) => {
    const isUsed = ts.isPropertyAccessExpression(node) || ts.isNewExpression(node);
    return (
      isUsed &&
      ts.isIdentifier(node.expression) &&
      DOM_GLOBALS.test(node.expression.text) &&
      !new RegExp(`\\b(const|let|var) ${node.expression.text}\\b|[(,]\\s*${node.expression.text}\\s*[:,)]`).test(
        file.text,
      )
    );
  });
}
