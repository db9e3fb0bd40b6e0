import type { ts } from 'ts-morph';
import type { Field } from '../../../shared/field.ts';
import { imported, type Expr } from '../../../shared/program.ts';

/** A component that a test puts around its subject. */
export interface Wrapper {
  /** Tells it from the others, and from the providers in a project's own helper. */
  name: string;
  type: Expr;
  props: Field[];
  /** Its code, if it is the project's own. What that needs, the test must supply too. */
  code?: ts.Node;
}

export const ROUTER = 'Router';
export const STORE = 'Provider';

export function exportOf(from: string, name: string): Expr {
  return imported({ from, name, local: name });
}
