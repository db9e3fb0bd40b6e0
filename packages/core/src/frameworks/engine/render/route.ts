import type { Wording } from '../../../engine/authors/search/manner.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { FIXED_DATE } from '../../../shared/fixtures.ts';
import { printAccess, printEntries, printPrimitive, printString } from '../../../shared/print/literals.ts';
import type { Primitive } from '../../../shared/program.ts';
import type { SentRequest } from '../../script.ts';
import { quoted } from './react.ts';
import { fieldsOf, partOf, valueOf, type Scene } from './scene.ts';

/** Build the app, send it requests with Supertest, and assert on the last response. */
export function wordRoute(scene: Scene): Wording {
  const { drive, draft, scenario } = scene;
  const made = drive.parameters ? `${scene.subject}(${scene.argumentsIn(scenario.args)})` : scene.subject;
  if (draft.thrown) {
    const checks = [`expect(() => ${made}).toThrow(${printString(draft.thrown.message)});`];
    return scene.word({
      act: [],
      checks,
      outcomes: ['throws'],
      circumstances: [scene.condition(), scene.details(scenario.args)],
    });
  }

  const express = (): string => scene.importOf('express', 'default', 'express');
  const definition = drive.kind === 'app' ? made : `${express()}().use(${express()}.json(), ${made})`;
  const app = definition === scene.subject ? definition : scene.subject === 'app' ? 'server' : 'app';
  const requests = (draft.script as SentRequest[]).map((request) => printRequest(scene, app, request));
  const act = [
    ...(app === definition ? [] : [`const ${app} = ${definition};`]),
    ...requests.map((code, index) => `${index === requests.length - 1 ? 'const response = ' : ''}await ${code};`),
  ];

  const reply = scene.result?.snapshot;
  const request = fieldsOf(scenario.request);
  const routeOf = (fields: typeof request): string =>
    fields.route?.kind === 'literal' ? String(fields.route.value) : '';
  const earlier = scenario.earlier?.items.at(-1);
  const message = ['error', 'message']
    .map((key) => valueOf(partOf(partOf(reply, 'body'), key)))
    .find((each) => typeof each === 'string');
  const outcome = `${routeOf(request)} responds ${String(valueOf(partOf(reply, 'status')))}`;
  const cause = scene.failure() ?? scene.condition();
  return scene.word({
    setUp: draft.setsDate ? [`vi.setSystemTime(new Date(${printString(FIXED_DATE)}));`] : [],
    act,
    checks: responseChecks(scene),
    outcomes: [[outcome, ...scene.callOutcomes().slice(0, 1)].join(' and ')],
    circumstances: [
      cause ?? (message ? `with ${quoted(message)}` : undefined),
      earlier && `after ${routeOf(fieldsOf(earlier))}`,
      ...[request.query, request.body, request.headers].map((values) => scene.details(values)),
    ],
  });
}

function printRequest(scene: Scene, app: string, { method, url, headers, body }: SentRequest): string {
  return [
    `${scene.importOf('supertest', 'default', 'request')}(${app})`,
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

function responseChecks(scene: Scene): string[] {
  const reply = scene.result?.snapshot;
  const checks = ['status', 'body', 'text'].flatMap((part) => {
    const snapshot = partOf(reply, part);
    const isAbsent = !snapshot || (snapshot.kind === 'primitive' && snapshot.value === undefined);
    if (isAbsent || (valueOf(snapshot) === '' && scene.result!.paths.every(([first]) => first === 'status'))) return [];
    return matchersFor(snapshot, scene.pathsIn(part)).map((matcher) => `expect(response.${part})${matcher};`);
  });
  const headers = [...new Set(scene.pathsIn('headers').flatMap(([name]) => name ?? []))].flatMap((name) =>
    matchersFor(partOf(partOf(reply, 'headers'), String(name)) ?? { kind: 'primitive', value: undefined }).map(
      (matcher) => `expect(response.headers${printAccess(name)})${matcher};`,
    ),
  );
  return [...checks, ...headers];
}
