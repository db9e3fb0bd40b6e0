import type { ts } from 'ts-morph';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import type { Signature } from '../../../shared/facts.ts';
import type { Import } from '../../../shared/program.ts';
import { isFunctionNode, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { returnedBy } from './returns.ts';
import { kindOf, RouteReader } from './routes.ts';
import { routeScenario } from './scenarios.ts';

export const SUPERTEST: Import = { from: 'supertest', name: 'default', local: 'request' };

/** Finds routers and apps, whether exported ready-made or by a factory. */
export function detectorFor({ table }: DetectionContext): Detector {
  const reader = new RouteReader(table.checker);
  return {
    detect({ subject, declaration }) {
      const origin = subject.target && reader.originOf(declaration);
      if (!origin) return undefined;
      const factory = isFunctionNode(declaration) ? subject.signatures[0] : undefined;
      return {
        kind: kindOf(origin)!,
        scenario: routeScenario(table, reader.routesOf(origin), factory),
        parameters: factory?.parameters.map(({ name }) => name),
        // The handlers of a ready-made one, and so its effects, lie all over the file.
        code: factory ? undefined : declaration.getSourceFile(),
        needs: { packages: ['supertest'], typings: ['@types/supertest'], imports: [SUPERTEST] },
      };
    },
    signaturesOf: (found) => middlewareSignatures(table, found),
  };
}

/** Express declares a handler's whole request and response. The function's own parameters show which parts it uses. */
function middlewareSignatures(table: ShapeTable, { subject, declaration }: FoundSubject): Signature[] | undefined {
  if (!isFunctionNode(declaration)) return undefined;
  const signaturesOf = (node: FunctionNode): Signature[] =>
    table.signatures([table.checker.getSignatureFromDeclaration(node)!]);
  if (subject.use === 'call' && isHandler(declaration)) return signaturesOf(declaration);
  const made = returnedBy(declaration).find((node) => isHandler(node));
  if (!made || !isFunctionNode(made)) return undefined;
  const returns = table.add({ kind: 'object', fields: [], calls: signaturesOf(made), producers: [] });
  return subject.signatures.map((signature) => ({ ...signature, returns }));
}

function isHandler(node: ts.Node): boolean {
  return (
    isFunctionNode(node) &&
    /\b_*req(uest)?,_*res(ponse)?\b/.test(node.parameters.map(({ name }) => name.getText()).join())
  );
}
