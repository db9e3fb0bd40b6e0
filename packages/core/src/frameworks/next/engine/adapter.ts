import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { constant, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { blank, UsageReader } from '../../../engine/analysis/usage-reader.ts';
import { optionsFor } from '../../../engine/analysis/usage.ts';
import type { Detection, DetectionContext, Detector, FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { STRING } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { imported } from '../../../shared/program.ts';
import { isFunctionNode, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { NEXT, type HandlerDetails } from '../scenario.ts';
import { handlerTest, type HandlerPrinter } from './handler-test.ts';

const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const NEXT_REQUEST = imported({ from: 'next/server', name: 'NextRequest', local: 'NextRequest' });

/** Route handlers, middleware and server actions. Server components are React's. */
export const adapter: FrameworkAdapter = {
  name: NEXT,
  detectorFor,
  testFor: (printer: HandlerPrinter) => handlerTest(printer),
};

function detectorFor({ table, loaded }: DetectionContext): Detector {
  const file = loaded[0]!;
  if (!isInstalled('next', file.fileName)) return { detect: () => undefined };
  const { name: base } = posix.parse(file.fileName);
  return {
    detect({ subject: { titles, use }, declaration }) {
      if (use !== 'call' || titles.length > 1 || !isFunctionNode(declaration)) return undefined;
      const isRoute = base === 'route' && METHOD.test(titles[0]!);
      const isMiddleware = /^(middleware|proxy)$/.test(base) && titles[0] === base;
      const takesOnlyRequest =
        declaration.parameters.length === 1 &&
        declaration.parameters[0]!.type?.getText() === 'NextRequest' &&
        /Response\b/.test(declaration.getText());
      return isRoute || isMiddleware || takesOnlyRequest
        ? handlerOf(table, declaration, isRoute ? titles[0] : undefined)
        : undefined;
    },
    signaturesOf({ subject: { signatures }, declaration }) {
      const at = isFunctionNode(declaration)
        ? declaration.parameters.findIndex(({ type }) => type?.getText() === 'FormData')
        : -1;
      if (at === -1 || !signatures[0]) return undefined;
      const { name } = signatures[0].parameters[at]!;
      const fields = keysIn(declaration.getText(), name);
      if (fields.length === 0) return undefined;
      // It has the same methods for reading text, and unlike `FormData` it can be written as one expression.
      const form = table.add({
        kind: 'snippet',
        run: '(fields) => new URLSearchParams(fields)',
        print: 'new URLSearchParams($0)',
        items: [{ name: 'fields', shape: record(table, fields) }],
      });
      return [
        {
          ...signatures[0],
          parameters: signatures[0].parameters.with(at, { name, shape: table.add({ kind: 'partial', of: form }) }),
        },
      ];
    },
  };
}

function handlerOf(table: ShapeTable, code: FunctionNode, method?: string): Detection {
  const { checker } = table;
  const { text, fileName } = code.getSourceFile();
  const [request, context] = code.parameters;
  const group = (name: string, owner: string): Field[] => {
    const fields = keysIn(text, owner);
    return fields.length > 0 ? [{ ...optional(name, record(table, fields)), isUsed: true }] : [];
  };
  const declared = context && checker.getTypeAtLocation(context).getProperty('params');
  const type = declared && checker.getTypeOfSymbol(declared);
  const segments = [...fileName.matchAll(/\[(\w+)\]/g)].map(([, name]) => ({ name: name!, shape: STRING }));
  const params = context
    ? [{ name: 'params', shape: type ? table.of(checker.getAwaitedType(type) ?? type) : record(table, segments) }]
    : [];
  const body = request && bodyOf(table, code, request.name.getText());
  const paths = method ? [routeOf(fileName)] : ['/', ...new Set(text.match(/(?<=['"])\/[\w/-]+(?=['"/])/g))];
  return {
    kind: 'handler',
    scenario: record(table, [
      {
        name: 'path',
        shape: oneOf(
          table,
          paths.map((path) => constant(table, path)),
        ),
      },
      ...group('query', '[sS]earchParams'),
      ...group('headers', `${request?.name.getText()}\\.headers`),
      ...group('cookies', `${request?.name.getText()}\\.cookies`),
      ...(body ? [body] : []),
      ...params,
    ]),
    collaborators: [NEXT_REQUEST],
    needs: { packages: [], imports: [] },
    details: {
      method: method ?? (body ? 'POST' : 'GET'),
      takesRequest: request !== undefined,
      awaitsParams: type ? type.getProperty('then') !== undefined : /await [\w.]*params/.test(text),
    } satisfies HandlerDetails,
  };
}

/** The keys that code reads from something that has `get` and `has`. `owner` is a pattern. */
function keysIn(code: string, owner: string): Field[] {
  const keys = [
    ...code.matchAll(new RegExp(`${owner.replaceAll('$', '\\$')}\\s*\\.(?:get|getAll|has)\\(['"]([\\w-]+)['"]`, 'g')),
  ];
  return [...new Set(keys.map(([, key]) => key!))].map((name) => ({ ...optional(name, STRING), isUsed: true }));
}

function bodyOf(table: ShapeTable, code: ts.Node, request: string): Field | undefined {
  let read: ts.Node | undefined;
  walk(
    code,
    (node) => void (ts.isCallExpression(node) && node.expression.getText() === `${request}.json` && (read ??= node)),
  );
  if (!read) return undefined;
  const usage = blank();
  new UsageReader(table.checker).read(read, usage, 0);
  return { name: 'body', shape: optionsFor(table, usage).at(-1) ?? record(table, []) };
}

/** The path at which Next.js serves a `route` file. */
function routeOf(file: string): string {
  const folders = posix.dirname(file).split('/');
  const segments = folders.slice(folders.lastIndexOf('app') + 1).filter((name) => !name.startsWith('('));
  return folders.includes('app') ? `/${segments.map((name) => (name.startsWith('[') ? '1' : name)).join('/')}` : '/';
}
