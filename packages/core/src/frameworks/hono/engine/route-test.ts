import { fieldsOf, type ScenarioPrinter, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { printData } from '../../../shared/print/data.ts';
import { printString } from '../../../shared/print/literals.ts';
import { givenTo, madeBy, mountedAt, printGiven, routeTest, type RoutePrinter } from '../../http/engine/route-test.ts';
import type { HonoDetails } from '../scenario.ts';

/** Requests go through `app.request`, with the bindings that the handlers use. */
export function honoTest(untyped: ScenarioPrinter): ScenarioTest {
  const printer = untyped as RoutePrinter<HonoDetails>;
  const { kind, details } = printer.drive;
  const { variables, bindings } = fieldsOf(printer.scenario.given);
  const hono = (): string => printer.nameOf({ from: 'hono', name: 'Hono', local: 'Hono' });
  const routes = (): string =>
    kind === 'app'
      ? madeBy(printer)
      : `new ${hono()}()${mountedAt(printer, kind === 'middleware' ? ', (c) => c.json(c.var)' : '')}`;
  return routeTest(printer, {
    app: details!.isWhole && !variables ? madeBy(printer) : undefined,
    serve: () => ({
      call: `serve(${routes()}${givenTo(printer, ['variables', 'validated'])})`,
      declaration: serveDeclaration(hono(), printer.isTyped),
    }),
    send(app, { method, url, headers, body }) {
      const all = body === undefined ? headers : { 'content-type': 'application/json', ...headers };
      const init = [
        ...(method === 'GET' ? [] : [`method: ${printString(method)}`]),
        ...(Object.keys(all).length > 0 ? [`headers: ${printData(all)}`] : []),
        ...(body === undefined ? [] : [`body: JSON.stringify(${printData(body)})`]),
      ];
      const args = [
        printString(url),
        ...(init.length > 0 || bindings ? [`{ ${init.join(', ')} }`] : []),
        ...(bindings ? [printGiven(printer, bindings)] : []),
      ];
      return `${app}.request(${args.join(', ')})`;
    },
    response: {
      status: 'response.status',
      body: 'await response.json()',
      text: 'await response.text()',
      header: (name) => `response.headers.get(${printString(name)})`,
    },
  });
}

function serveDeclaration(hono: string, isTyped: boolean): string {
  const typed = (text: string): string => (isTyped ? text : '');
  return [
    "/** `given` is what earlier middleware leaves. `errors` gets those that are left for the application's handler. */",
    `function serve(routes${typed(': unknown')}, given${typed(': { variables?: object; validated?: Record<string, object> }')} = {}) {`,
    `const errors${typed(': Record<string, unknown>[]')} = [];`,
    `const app = new ${hono}${typed('<{ Variables: Record<string, unknown> }>')}();`,
    'app.use((c, next) => {',
    'for (const [name, value] of Object.entries(given.variables ?? {})) c.set(name, value);',
    `for (const [part, data] of Object.entries(given.validated ?? {})) c.req.addValidatedData(part${typed(" as 'json'")}, data);`,
    'return next();',
    '});',
    'app.onError((error, c) => {',
    `errors.push(error${typed(' as never')});`,
    'return c.body(null, 500);',
    '});',
    `return { app: app.route('/', routes${typed(` as ${hono}`)}), errors };`,
    '}',
  ].join('\n');
}
