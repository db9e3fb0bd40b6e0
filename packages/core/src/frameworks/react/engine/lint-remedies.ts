import { ts } from 'ts-morph';
import { changed, type NodeEdit, type Remedies, type Site } from '../../../engine/lint/remedy.ts';
import { QUERY_REMEDIES } from '../../dom/engine/lint-remedies.ts';

export const lintRemedies: Remedies = [...QUERY_REMEDIES, [/^react-in-jsx-scope$/, withReactInScope]];

function withReactInScope({ node }: Site): NodeEdit[] | undefined {
  const first = node.getSourceFile().statements.find(ts.isImportDeclaration);
  return changed(first, (code) => `import React from 'react';\n${code}`);
}
