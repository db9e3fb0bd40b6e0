import { fieldsOf, type ScenarioPrinter, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { printData } from '../../../shared/print/data.ts';
import { printString } from '../../../shared/print/literals.ts';
import { givenTo, headerOf, madeBy, mountedAt, routeTest, type RoutePrinter } from '../../http/engine/route-test.ts';
import { SUPERTEST } from './detect.ts';

/** Requests go through Supertest. */
export function expressTest(untyped: ScenarioPrinter): ScenarioTest {
  const printer = untyped as RoutePrinter;
  const { kind } = printer.drive;
  const express = (): string => printer.nameOf({ from: 'express', name: 'default', local: 'express' });
  const isWhole = kind === 'app' && !fieldsOf(printer.scenario.given).request;
  const routes = (): string =>
    kind === 'app' || kind === 'router'
      ? madeBy(printer)
      : `${express()}.Router()${mountedAt(printer, kind === 'middleware' ? ', (_req, res) => void res.end()' : '')}`;
  return routeTest(printer, {
    app: isWhole ? madeBy(printer) : undefined,
    serve: () => ({
      call: `serve(${routes()}${givenTo(printer, ['request'])})`,
      declaration: serveDeclaration(express(), printer.isTyped),
    }),
    send: (app, { method, url, headers, body }) =>
      [
        `${printer.nameOf(SUPERTEST)}(${app})`,
        `${method.toLowerCase()}(${printString(url)})`,
        ...Object.entries(headers).map(([name, value]) => `set(${printString(name)}, ${printString(value)})`),
        ...(body === undefined ? [] : [`send(${printData(body)})`]),
      ].join('.'),
    response: { status: 'response.status', body: 'response.body', text: 'response.text', header: headerOf },
  });
}

function serveDeclaration(express: string, isTyped: boolean): string {
  const typed = (text: string): string => (isTyped ? text : '');
  return [
    "/** `given.request` is what earlier middleware adds. `errors` gets those that are left for the application's handler. */",
    `function serve(routes${typed(`: ${express}.RequestHandler`)}, given${typed(': { request?: object }')} = {}) {`,
    `const errors${typed(': Record<string, unknown>[]')} = [];`,
    `const app = ${express}().use(${express}.json());`,
    'app.use((req, _res, next) => {',
    'Object.assign(req, given.request);',
    'next();',
    '}, routes);',
    `app.use((error${typed(': Record<string, unknown>')}, _req${typed(': unknown')}, res${typed(`: ${express}.Response`)}, next${typed(': () => void')}) => {`,
    'errors.push(error);',
    'if (res.headersSent) next();',
    'else res.end();',
    '});',
    'return { app, errors };',
    '}',
  ].join('\n');
}
