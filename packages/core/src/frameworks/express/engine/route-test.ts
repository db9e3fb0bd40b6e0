import {
  fieldsOf,
  partOf,
  quoted,
  valueOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printAccess, printEntries, printPrimitive, printString } from '../../../shared/print/literals.ts';
import type { Primitive } from '../../../shared/program.ts';
import type { SentRequest } from '../scenario.ts';
import { SUPERTEST } from './detect.ts';

type RoutePrinter = ScenarioPrinter<SentRequest[]>;

/** Build the app, send it requests with Supertest, and assert on the last response. */
export function routeTest(printer: RoutePrinter): ScenarioTest {
  const { drive, draft, scenario } = printer;
  const made = drive.parameters ? `${printer.subject}(${printer.argumentsIn(scenario.args)})` : printer.subject;
  if (draft.thrown) {
    const assertions = [`expect(() => ${made}).toThrow(${printString(draft.thrown.message)});`];
    return {
      act: [],
      assertions,
      isAsync: false,
      outcomes: ['throws'],
      circumstances: [printer.condition(), printer.details(scenario.args)],
    };
  }

  const express = (): string => printer.nameOf({ from: 'express', name: 'default', local: 'express' });
  const definition = drive.kind === 'app' ? made : `${express()}().use(${express()}.json(), ${made})`;
  const app = definition === printer.subject ? definition : printer.subject === 'app' ? 'server' : 'app';
  const requests = draft.trace.map((request) => printRequest(printer, app, request));
  const act = [
    ...(app === definition ? [] : [`const ${app} = ${definition};`]),
    ...requests.map((code, index) => `${index === requests.length - 1 ? 'const response = ' : ''}await ${code};`),
  ];

  const reply = printer.result?.snapshot;
  const request = fieldsOf(scenario.request);
  const routeOf = (fields: typeof request): string =>
    fields.route?.kind === 'literal' ? String(fields.route.value) : '';
  const earlier = scenario.earlier?.items.at(-1);
  const message = ['error', 'message']
    .map((key) => valueOf(partOf(partOf(reply, 'body'), key)))
    .find((each) => typeof each === 'string');
  const outcome = `${routeOf(request)} responds ${String(valueOf(partOf(reply, 'status')))}`;
  const cause = printer.failure() ?? printer.condition();
  return {
    act,
    assertions: responseChecks(printer),
    isAsync: true,
    outcomes: [[outcome, ...printer.callOutcomes().slice(0, 1)].join(' and ')],
    circumstances: [
      cause ?? (message ? `with ${quoted(message)}` : undefined),
      earlier && `after ${routeOf(fieldsOf(earlier))}`,
      ...[request.query, request.body, request.headers].map((values) => printer.details(values)),
    ],
  };
}

function printRequest(printer: RoutePrinter, app: string, { method, url, headers, body }: SentRequest): string {
  return [
    `${printer.nameOf(SUPERTEST)}(${app})`,
    `${method.toLowerCase()}(${printString(url)})`,
    ...Object.entries(headers).map(([name, value]) => `set(${printString(name)}, ${printString(value)})`),
    ...(body === undefined ? [] : [`send(${printJson(body)})`]),
  ].join('.');
}

function printJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return printPrimitive(value as Primitive);
  return Array.isArray(value)
    ? `[${value.map(printJson).join(', ')}]`
    : printEntries(Object.entries(value).map(([key, item]) => [key, printJson(item)]));
}

function responseChecks(printer: RoutePrinter): string[] {
  const reply = printer.result?.snapshot;
  const checks = ['status', 'body', 'text'].flatMap((part) => {
    const snapshot = partOf(reply, part);
    const isAbsent = !snapshot || (snapshot.kind === 'primitive' && snapshot.value === undefined);
    if (isAbsent || (valueOf(snapshot) === '' && printer.result!.paths.every(([first]) => first === 'status')))
      return [];
    return matchersFor(snapshot, printer.pathsIn(part)).map((matcher) => `expect(response.${part})${matcher};`);
  });
  const headers = [...new Set(printer.pathsIn('headers').flatMap(([name]) => name ?? []))].flatMap((name) =>
    matchersFor(partOf(partOf(reply, 'headers'), String(name)) ?? { kind: 'primitive', value: undefined }).map(
      (matcher) => `expect(response.headers${printAccess(name)})${matcher};`,
    ),
  );
  return [...checks, ...headers];
}
