import { ts } from 'ts-morph';
import type { Exported } from '../../../engine/analysis/exports.ts';
import { record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field } from '../../../shared/field.ts';
import { imported } from '../../../shared/program.ts';
import { accessedKey, isFunctionNode, walk } from '../../../shared/syntax/nodes.ts';
import { MemberReader } from '../../react/engine/member-use.ts';
import { Replies } from '../../react/engine/replies.ts';
import type { StoreDetails } from '../scenario.ts';
import { innerSubject, madeBy, propertyOf, type InnerSubject } from './subjects.ts';

const NO_NEEDS = { packages: [], imports: [] };
const CONFIGURE_STORE = imported({ from: '@reduxjs/toolkit', name: 'configureStore', local: 'configureStore' });

/** A thunk that Redux Toolkit makes from an async function. */
export function thunkOf(context: DetectionContext, { of, symbol, declaration }: Exported): InnerSubject[] | undefined {
  const { table } = context;
  const [, code] = madeBy(declaration, /\bcreate\w*AsyncThunk$/)?.arguments ?? [];
  if (!code || !isFunctionNode(code)) return undefined;
  const args = argumentOf(table, code);
  const reads: ts.Node[] = [];
  walk(
    code,
    (node) => void (ts.isCallExpression(node) && /\bgetState$/.test(node.expression.getText()) && reads.push(node)),
  );
  const state =
    reads.length > 0
      ? [{ name: 'state', shape: new Replies(table).ofHook('state', new MemberReader(table.checker).useOf(reads)) }]
      : [];
  const scenario = record(table, [{ name: 'args', shape: record(table, args) }, ...state]);
  const detection = { kind: 'thunk', scenario, parameters: args.map(({ name }) => name), needs: NO_NEEDS };
  return [innerSubject(context, symbol, code, { titles: [of.local], target: imported(of), signatures: [] }, detection)];
}

/** A subject for each endpoint of an RTK Query API. */
export function endpointsOf(
  context: DetectionContext,
  { of, symbol, declaration }: Exported,
): InnerSubject[] | undefined {
  const { table } = context;
  const { checker } = table;
  const endpoints = propertyOf(madeBy(declaration, /\b(createApi|injectEndpoints)$/)?.arguments[0], 'endpoints');
  if (!endpoints) return undefined;
  const found: InnerSubject[] = [];
  walk(endpoints, (node) => {
    const call = ts.isPropertyAssignment(node) && ts.isCallExpression(node.initializer) ? node.initializer : undefined;
    const code =
      call && /^(query|mutation)$/.test(accessedKey(call.expression) ?? '')
        ? propertyOf(call.arguments[0], 'query')
        : undefined;
    if (!code || !isFunctionNode(code)) return;
    const name = (node as ts.PropertyAssignment).name.getText();
    const transform = propertyOf(call!.arguments[0], 'transformResponse');
    const raw = transform && isFunctionNode(transform) ? transform.parameters[0] : undefined;
    const answer = raw ?? call!.typeArguments?.[0];
    // The response matters only to code that reads it.
    const body = answer
      ? [
          {
            name: 'body',
            shape: table.of(checker.getTypeAtLocation(answer)),
            isOptional: !raw && !/Tags: \(/.test(call!.getText()),
          },
        ]
      : [];
    const args = argumentOf(table, code);
    const detection = {
      kind: 'endpoint',
      scenario: record(table, [{ name: 'args', shape: record(table, args) }, ...body]),
      parameters: args.map((each) => each.name),
      collaborators: [CONFIGURE_STORE],
      needs: NO_NEEDS,
      details: { path: [name] } satisfies StoreDetails,
    };
    found.push(
      innerSubject(
        context,
        symbol,
        code,
        { titles: [of.local, name], target: imported(of), signatures: [] },
        detection,
      ),
    );
  });
  return found;
}

function argumentOf(table: ShapeTable, { parameters: [first] }: ts.SignatureDeclaration): Field[] {
  const type = first && table.checker.getTypeAtLocation(first);
  if (!type || type.flags & (ts.TypeFlags.Void | ts.TypeFlags.Undefined)) return [];
  return [{ name: ts.isIdentifier(first.name) ? first.name.text : 'input', shape: table.of(type) }];
}
