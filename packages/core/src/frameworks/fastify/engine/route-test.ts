import {
  fieldsOf,
  partOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printData } from '../../../shared/print/data.ts';
import { printAccess, printString } from '../../../shared/print/literals.ts';
import { inOrder } from '../../../shared/scenarios.ts';
import { givenTo, headerOf, madeBy, routeTest, type RoutePrinter } from '../../http/engine/route-test.ts';
import { SENSIBLE, ZOD_PROVIDER, type FastifyDetails } from '../scenario.ts';

type Printer = RoutePrinter<FastifyDetails>;

/** Requests go through `inject`. */
export function fastifyTest(untyped: ScenarioPrinter): ScenarioTest {
  const printer = untyped as Printer;
  const { kind, parameters } = printer.drive;
  if (kind === 'decorator') return decoratorTest(printer);
  return routeTest(printer, {
    app: kind === 'app' ? `${parameters ? 'await ' : ''}${madeBy(printer)}` : undefined,
    serve: () => serve(printer),
    send(app, { method, url, headers, body }) {
      const options = {
        method,
        url,
        ...(Object.keys(headers).length > 0 && { headers }),
        ...(body !== undefined && { payload: body }),
      };
      return `${app}.inject(${printData(options)})`;
    },
    response: { status: 'response.statusCode', body: 'response.json()', text: 'response.body', header: headerOf },
  });
}

function decoratorTest(printer: Printer): ScenarioTest {
  const { draft, drive, scenario } = printer;
  const { member = [], memberParameters } = drive.details!;
  const { call, declaration } = serve(printer);
  const args = inOrder(memberParameters, fieldsOf(scenario.args)).map((arg) => printer.print(arg));
  const invocation = `app${member.map((key) => printAccess(key)).join('')}(${args.join(', ')})`;
  const value = partOf(printer.result?.snapshot, 'value');
  const isVoid = !value || (value.kind === 'primitive' && value.value === undefined && printer.checksCalls);
  const matchers = isVoid ? [] : matchersFor(value, printer.pathsIn('value'));
  const thrown =
    draft.thrown &&
    `await expect((async () => ${invocation})()).rejects.toThrow(${printString(draft.thrown.message)});`;
  const [called] = printer.callOutcomes();
  const returned = value?.kind === 'primitive' ? `returns ${printData(value.value)}` : 'returns the result';
  return {
    declarations: [declaration],
    act: [`const { app } = ${call};`, ...(thrown ? [] : [`${isVoid ? '' : 'const result = '}await ${invocation};`])],
    assertions: thrown ? [thrown] : matchers.map((matcher) => `expect(result)${matcher};`),
    isAsync: true,
    outcomes: [thrown ? 'fails' : isVoid && called ? called : returned],
    circumstances: [...(draft.isMainPath ? [''] : []), ...printer.circumstances()],
  };
}

function serve(printer: Printer): { call: string; declaration: string } {
  const { packages, isCalled, lacksRoutes } = printer.drive.details!;
  const typed = (text: string): string => (printer.isTyped ? text : '');
  const taken = (from: string, name: string, local = name): string => printer.nameOf({ from, name, local });
  const parts = ['decorators', 'options', 'request', 'reply'];
  const lines = [
    '/** `given` is what the rest of the application supplies. `errors` gets those that are left for its handler. */',
    `async function serve(plugin${typed(': unknown')}, given${typed(`: { ${parts.map((part) => `${part}?: object`).join('; ')} }`)} = {}) {`,
    `const errors${typed(': Record<string, unknown>[]')} = [];`,
    `const app = ${taken('fastify', 'default', 'Fastify')}();`,
    ...(packages.includes(SENSIBLE) ? [`await app.register(${taken(SENSIBLE, 'default', 'sensible')});`] : []),
    ...(packages.includes(ZOD_PROVIDER)
      ? [
          `app.setValidatorCompiler(${taken(ZOD_PROVIDER, 'validatorCompiler')});`,
          `app.setSerializerCompiler(${taken(ZOD_PROVIDER, 'serializerCompiler')});`,
        ]
      : []),
    'for (const [name, value] of Object.entries(given.decorators ?? {})) app.decorate(name, value);',
    "app.addHook('onRequest', (request, reply, done) => {",
    'Object.assign(request, given.request);',
    'Object.assign(reply, given.reply);',
    'done();',
    '});',
    "app.addHook('onError', (_request, _reply, error, done) => {",
    `errors.push(error${typed(' as never')});`,
    'done();',
    '});',
    isCalled
      ? `await Reflect.apply(plugin${typed(' as () => unknown')}, undefined, [app, { ...given.options }, () => undefined]);`
      : `await app.register(plugin${typed(' as () => Promise<void>')}, { ...given.options });`,
    ...(lacksRoutes ? ["app.get('*', () => 'OK');"] : []),
    'return { app, errors };',
    '}',
  ];
  return { call: `await serve(${printer.subject}${givenTo(printer, parts)})`, declaration: lines.join('\n') };
}
