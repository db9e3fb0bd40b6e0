import { ts } from 'ts-morph';
import type { Exported } from '../../../engine/analysis/exports.ts';
import { argumentsOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import { imported } from '../../../shared/program.ts';
import { isFunctionNode, walk } from '../../../shared/syntax/nodes.ts';
import type { StoreDetails } from '../scenario.ts';
import { innerSubject, type InnerSubject } from './subjects.ts';

const STORE_METHODS = ['getState', 'setState', 'getInitialState'];
const MAX_NESTING = 2;

/** A subject for each action of a store that keeps its actions in its state, as zustand's does. */
export function actionsOf(
  context: DetectionContext,
  { of, symbol, declaration }: Exported,
): InnerSubject[] | undefined {
  const { table } = context;
  const { checker } = table;
  const type = checker.getTypeOfSymbol(symbol);
  if (!STORE_METHODS.every((name) => type.getProperty(name))) return undefined;
  const state = checker.getTypeOfSymbol(type.getProperty('getState')!).getCallSignatures()[0]!.getReturnType();
  const isAction = (member: ts.Symbol): boolean => checker.getTypeOfSymbol(member).getCallSignatures().length > 0;
  const holdsActions = (member: ts.Symbol): boolean => {
    const own = checker.getTypeOfSymbol(member);
    return (
      Boolean(own.flags & ts.TypeFlags.Object) &&
      !own.isClassOrInterface() &&
      !checker.isArrayLikeType(own) &&
      own.getProperties().some(isAction)
    );
  };
  const data = state.getProperties().filter((member) => !isAction(member) && !holdsActions(member));

  const within = (owner: ts.Type, path: string[]): InnerSubject[] =>
    owner.getProperties().flatMap((member) => {
      const [here, own] = [[...path, member.name], checker.getTypeOfSymbol(member)];
      if (!isAction(member)) return here.length < MAX_NESTING && holdsActions(member) ? within(own, here) : [];
      const code = implementationIn(declaration, member.name);
      if (!code) return [];
      const [signature] = table.signatures(own.getCallSignatures());
      const before = data.map((each) => ({
        ...optional(each.name, table.of(checker.getTypeOfSymbol(each))),
        isUsed: code.getText().includes(`.${each.name}`),
      }));
      const scenario = record(table, [
        { name: 'args', shape: argumentsOf(table, signature!) },
        ...(before.length > 0
          ? [{ ...optional('state', record(table, before)), isUsed: before.some(({ isUsed }) => isUsed) }]
          : []),
      ]);
      const parameters = signature!.parameters.map(({ name }) => name);
      const detection = {
        kind: 'action',
        scenario,
        parameters,
        needs: { packages: [], imports: [] },
        details: { path: here } satisfies StoreDetails,
      };
      return [
        innerSubject(
          context,
          symbol,
          code,
          { titles: [of.local, member.name], target: imported(of), signatures: [signature!] },
          detection,
        ),
      ];
    });
  return within(state, []);
}

function implementationIn(store: ts.Node, name: string): ts.Node | undefined {
  let found: ts.Node | undefined;
  walk(store, (node) => {
    if (!ts.isObjectLiteralElementLike(node) || node.name?.getText() !== name) return;
    const code = ts.isPropertyAssignment(node) ? node.initializer : node;
    if (isFunctionNode(code)) found ??= code;
  });
  return found;
}
