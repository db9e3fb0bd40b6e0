import {
  fieldsOf,
  partOf,
  quoted,
  valueOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printAccess, printEntries, printSnapshot, printString } from '../../../shared/print/literals.ts';
import type { Expr } from '../../../shared/program.ts';
import type { Snapshot } from '../../../shared/snapshot.ts';
import type { SentRequest } from '../scenario.ts';

export type RoutePrinter<Details = unknown> = ScenarioPrinter<SentRequest[], Details>;

/** How a test serves its subject and talks to it, in one framework. */
export interface Client {
  /** Code for the app, where the subject can take requests as it is. */
  app?: string;
  /** Otherwise, code that gives `{ app, errors }`, and the function that it calls. */
  serve(): { call: string; declaration: string };
  send(app: string, request: SentRequest): string;
  response: { status: string; body: string; text: string; header(name: string): string };
}

/** Code for the subject, made first if it is a factory. */
export function madeBy(printer: RoutePrinter): string {
  return printer.drive.parameters
    ? `${printer.subject}(${printer.argumentsIn(printer.scenario.args)})`
    : printer.subject;
}

/** The call that puts a lone handler on a router, such as `.post('/:id', create)`. */
export function mountedAt(printer: RoutePrinter, after = ''): string {
  const [method, path] = routeOf(fieldsOf(printer.scenario.request)).split(' ') as [string, string];
  return `.${method.toLowerCase()}(${printString(path)}, ${madeBy(printer)}${after})`;
}

function routeOf({ route }: Record<string, Expr>): string {
  return route?.kind === 'literal' ? String(route.value) : '';
}

/** What takes it is typed loosely, so it needs no cast. */
export function printGiven(printer: RoutePrinter, part: Expr): string {
  return printer.print(part.kind === 'partial' ? part.items[0]! : part);
}

/** The further argument of `serve`, with these parts of what the application supplies. */
export function givenTo(printer: RoutePrinter, names: string[]): string {
  const parts = Object.entries(fieldsOf(printer.scenario.given)).filter(([name]) => names.includes(name));
  return parts.length > 0 ? `, ${printEntries(parts.map(([name, value]) => [name, printGiven(printer, value)]))}` : '';
}

/** Serve the subject, send it requests, and assert on the last response or on the error that it leaves. */
export function routeTest(printer: RoutePrinter, client: Client): ScenarioTest {
  const { draft, scenario } = printer;
  if (draft.thrown) {
    const assertions = [`expect(() => ${madeBy(printer)}).toThrow(${printString(draft.thrown.message)});`];
    return {
      act: [],
      assertions,
      isAsync: false,
      outcomes: ['throws'],
      circumstances: [printer.condition(), printer.details(scenario.args)],
    };
  }

  const outcome = printer.result?.snapshot;
  const error = partOf(outcome, 'error');
  const status = valueOf(partOf(outcome, 'status')) as number | undefined;
  const name = printer.subject === 'app' ? 'server' : 'app';
  const isDirect = client.app !== undefined && !error;
  const served = isDirect ? undefined : client.serve();
  const app = isDirect && client.app === printer.subject ? printer.subject : name;
  const bound = [name === 'app' ? name : `app: ${name}`, ...(error ? ['errors'] : [])];
  const act = [
    ...(served
      ? [`const { ${bound.join(', ')} } = ${served.call};`]
      : app === client.app
        ? []
        : [`const ${app} = ${client.app};`]),
    ...draft.trace.map(
      (request, index) =>
        `${index === draft.trace.length - 1 && (!error || status) ? 'const response = ' : ''}await ${client.send(app, request)};`,
    ),
  ];

  const request = fieldsOf(scenario.request);
  const earlier = scenario.earlier?.items.at(-1);
  const message = messageIn(error ?? partOf(outcome, 'body'));
  const code =
    error && error.kind === 'object' ? error.items.map(valueOf).find((each) => typeof each === 'number') : undefined;
  const verb = error ? `passes on ${(code ?? status) ? `a ${code ?? status}` : 'the'} error` : `responds ${status}`;
  const routed = `${verb} ${error ? 'from' : 'to'} ${routeOf(request)}`;
  const told =
    message !== undefined && !printer.failure() && (error || status! >= 400) ? ` with ${quoted(message)}` : '';
  return {
    declarations: served && [served.declaration],
    act,
    assertions: [...(error ? errorChecks(error) : []), ...responseChecks(printer, client)],
    isAsync: true,
    outcomes: told ? [verb + told, routed + told] : [routed],
    circumstances: [
      ...(told || draft.isMainPath || !draft.contrasts ? [''] : []),
      ...(earlier ? [`after ${routeOf(fieldsOf(earlier))}`] : []),
      ...printer.circumstances((field) => field !== 'earlier'),
    ],
  };
}

function messageIn(snapshot: Snapshot | undefined): string | undefined {
  return ['error', 'message'].map((key) => valueOf(partOf(snapshot, key))).find((each) => typeof each === 'string');
}

function errorChecks(error: Snapshot): string[] {
  return [`expect(errors).toMatchObject([${printSnapshot(error, true)}]);`];
}

function responseChecks(printer: RoutePrinter, { response }: Client): string[] {
  const reply = printer.result?.snapshot;
  const checks = (['status', 'body', 'text'] as const).flatMap((part) => {
    const snapshot = partOf(reply, part);
    const isAbsent = !snapshot || (snapshot.kind === 'primitive' && snapshot.value === undefined);
    if (isAbsent || (valueOf(snapshot) === '' && printer.pathsIn(part).length === 0)) return [];
    const matchers = matchersFor(snapshot, printer.pathsIn(part));
    // A body that is awaited can be read only once.
    if (matchers.length > 1 && response[part].startsWith('await '))
      return [
        `const ${part}${printer.isTyped ? ': unknown' : ''} = ${response[part]};`,
        ...matchers.map((matcher) => `expect(${part})${matcher};`),
      ];
    return matchers.map((matcher) => `expect(${response[part]})${matcher};`);
  });
  const headers = [...new Set(printer.pathsIn('headers').flatMap(([name]) => name ?? []))]
    .map(String)
    .flatMap((name) => {
      const value = partOf(partOf(reply, 'headers'), name);
      return (value ? matchersFor(value) : ['.toBeFalsy()']).map(
        (matcher) => `expect(${response.header(name)})${matcher};`,
      );
    });
  return [...checks, ...headers];
}

/** For a response whose headers are a plain object. */
export function headerOf(name: string): string {
  return `response.headers${printAccess(name)}`;
}
