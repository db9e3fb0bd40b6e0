import type { ts } from 'ts-morph';
import type { Mutant } from '../../../../shared/mutation-plan.ts';

export interface Edit extends Pick<Mutant, 'start' | 'end' | 'replacement' | 'pattern'> {
  /** How the edit is switched in. By default, by choosing between two copies of the expression. */
  via?: 'force' | 'compare' | 'skip';
}

/** Describes edits to one node, and leaves the tree alone. */
export interface MutationOperator {
  name: string;
  propose(node: ts.Node): Iterable<Edit>;
}

export function replace(node: ts.Node, replacement: string, via?: Edit['via']): Edit {
  return { start: node.getStart(), end: node.end, replacement, via };
}

/** What is logged is seldom behaviour that anybody relies on. */
export function isLogging({ expression }: ts.CallExpression): boolean {
  return /(^|\.)[#_]?(console|log|logger|debug)(\??\.\w+)?$/i.test(expression.getText());
}
