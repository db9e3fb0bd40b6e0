import type { ts } from 'ts-morph';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { ShapeId } from '../../../shared/field.ts';
import { isFunctionNode, walk } from '../../../shared/syntax/nodes.ts';
import { MemberReader, unused } from '../../react/engine/member-use.ts';
import { Replies } from '../../react/engine/replies.ts';

/** The parts of a store's state that are read by these selectors, and by the functions in the code `behind` them. */
export function stateReadBy(table: ShapeTable, selectors: ts.Node[], behind: ts.Node[]): ShapeId {
  const { checker } = table;
  const parameters: ts.ParameterDeclaration[] = [];
  for (const code of [...selectors, ...behind])
    walk(code, (node) => {
      const [first] = isFunctionNode(node) ? node.parameters : [];
      if (first && (selectors.includes(node) || /^state\b|Root/.test(first.getText()))) parameters.push(first);
    });
  const state = unused();
  for (const { name } of parameters) new MemberReader(checker).follow(name, state);
  if (state.members.size === 0) return record(table, []);
  return new Replies(table).of('state', checker.getTypeAtLocation(parameters[0]!), { ...state, escapes: false });
}
