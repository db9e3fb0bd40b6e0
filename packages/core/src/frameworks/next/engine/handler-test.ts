import {
  partOf,
  quoted,
  valueOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printEntries, printString } from '../../../shared/print/literals.ts';
import type { Snapshot } from '../../../shared/snapshot.ts';
import type { HandlerDetails, HandlerRequest } from '../scenario.ts';

export type HandlerPrinter = ScenarioPrinter<HandlerRequest, HandlerDetails>;

/** Call the handler with a real request, and assert on the status and the body. */
export function handlerTest(printer: HandlerPrinter): ScenarioTest {
  const { scenario, drive, draft } = printer;
  const { method, takesRequest, awaitsParams } = drive.details!;
  const params = scenario.params && printer.print(scenario.params);
  const args = [
    ...(takesRequest ? ['request'] : []),
    ...(params ? [`{ params: ${awaitsParams ? `Promise.resolve(${params})` : params} }`] : []),
  ];
  const call = `${printer.subject}(${args.join(', ')})`;
  const headers = Object.entries(draft.trace.headers).map(([name, value]): [string, string] => [
    name,
    printString(value),
  ]);
  const options = [
    ...(method === 'GET' ? [] : [`method: '${method}'`]),
    ...(headers.length > 0 ? [`headers: ${printEntries(headers)}`] : []),
    ...(scenario.body ? [`body: JSON.stringify(${printer.print(scenario.body)})`] : []),
  ];
  const request = (): string =>
    `new ${printer.print(drive.collaborators![0]!)}(${printString(draft.trace.url)}${options.length > 0 ? `, { ${options.join(', ')} }` : ''})`;
  const common = {
    arrange: takesRequest ? [`const request = ${request()};`] : [],
    isAsync: true,
    circumstances: [
      draft.isMainPath ? '' : undefined,
      ...printer.circumstances((field) => field !== 'path' || drive.details!.method === 'GET'),
      `for ${draft.trace.url.replace('http://localhost', '')}`,
    ],
  };
  if (draft.thrown) {
    const check = `await expect(async () => ${call}).rejects.toThrow(${printString(draft.thrown.message)});`;
    return { ...common, act: [], assertions: [check], outcomes: [printer.interruption() ?? 'throws'] };
  }

  const result = printer.result?.snapshot;
  const checks = (code: string, snapshot: Snapshot | undefined, part = ''): string[] =>
    matchersFor(snapshot ?? { kind: 'primitive', value: null }, printer.pathsIn(part)).map(
      (matcher) => `expect(${code})${matcher};`,
    );
  const act = [`const response = await ${call};`];
  const status = partOf(result, 'status');
  if (!status)
    return {
      ...common,
      act,
      assertions: checks('response', partOf(result, 'returned'), 'returned'),
      outcomes: ['lets the request through'],
    };
  // Middleware may give nothing.
  const response =
    /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.test(printer.subject) || !printer.isTyped ? 'response' : 'response?';
  const [json, text, sent] = ['json', 'text', 'headers'].map((part) => partOf(result, part));
  const location = valueOf(partOf(sent, 'location')) as string | undefined;
  const named = new Set([
    ...(location ? ['location'] : []),
    ...printer.pathsIn('headers').flatMap(([name]) => (name === undefined ? [] : [String(name)])),
  ]);
  return {
    ...common,
    act,
    assertions: [
      ...checks(`${response}.status`, status),
      ...(json ? checks(`await ${response}.json()`, json, 'json') : []),
      ...(valueOf(text) || printer.pathsIn('text').length > 0 ? checks(`await ${response}.text()`, text) : []),
      ...[...named].flatMap((name) => checks(`${response}.headers.get(${printString(name)})`, partOf(sent, name))),
    ],
    outcomes: [
      location
        ? `redirects to ${quoted(location.replace('http://localhost', ''))}`
        : partOf(sent, 'x-middleware-next')
          ? 'lets the request through'
          : `responds ${String(valueOf(status))}`,
      ...printer.callOutcomes(),
    ],
  };
}
