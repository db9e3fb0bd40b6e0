import { ts } from 'ts-morph';
import type { TestProject } from 'vitest/node';
import type { TestEnvironment } from '../../shared/jobs/protocol.ts';
import { contains } from '../../shared/syntax/nodes.ts';
import type { FrameworkAdapter } from '../seams/framework.ts';

const DOM_GLOBALS = /^(document|window|localStorage|sessionStorage|HTML\w*Element|DOMParser|MutationObserver)$/;

/** The environment that Vitest would give a test file with this text. */
export function environmentOf(project: TestProject, text: string): TestEnvironment {
  const name = /@(?:vitest|jest)-environment\s+([\w-]+)\b/.exec(text)?.[1] ?? project.config.environment;
  const options = /@(?:vitest|jest)-environment-options\s+(\{.*\})/.exec(text)?.[1];
  return {
    name,
    options: options ? { [name === 'happy-dom' ? 'happyDOM' : name]: JSON.parse(options) as unknown } : null,
  };
}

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
