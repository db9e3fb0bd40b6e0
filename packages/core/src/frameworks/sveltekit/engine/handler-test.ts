import {
  fieldsOf,
  partOf,
  quoted,
  valueOf,
  type ScenarioPrinter,
  type ScenarioTest,
} from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { describe } from '../../../engine/authors/search/render/values-in-words.ts';
import { printEntries, printSnapshot, printString } from '../../../shared/print/literals.ts';
import type { Snapshot } from '../../../shared/snapshot.ts';
import { asPartial } from '../../templates/engine/syntax.ts';
import { RESOLVED_BODY, type HandlerDetails, type HandlerTrace } from '../scenario.ts';

type HandlerPrinter = ScenarioPrinter<HandlerTrace, HandlerDetails>;
type Answer = Pick<ScenarioTest, 'act' | 'assertions' | 'outcomes'>;

/** Call the handler with the part of an event that it uses, and assert on its answer. */
export function handlerTest(printer: HandlerPrinter): ScenarioTest {
  const locals = printer.pathsIn('locals').length > 0 ? partOf(printer.result?.snapshot, 'locals') : undefined;
  const given = fieldsOf(printer.scenario.event).locals;
  const { act, assertions, outcomes } = answerOf(
    printer,
    `${printer.subject}(${printInput(printer, locals !== undefined)})`,
  );
  const [changed] = printer.pathsIn('locals').flat();
  const value = partOf(locals, String(changed));
  const sets = locals
    ? [value && value.kind !== 'primitive' ? `sets locals.${changed}` : `leaves locals.${changed} empty`]
    : [];
  return {
    act: [...(locals ? [`const locals = ${printer.print(given!)};`] : []), ...act],
    assertions: [
      ...assertions,
      ...(locals ? matchersFor(locals, printer.pathsIn('locals')).map((matcher) => `expect(locals)${matcher};`) : []),
    ],
    isAsync: [...act, ...assertions].some((line) => /\bawait /.test(line)),
    outcomes: [
      ...(printer.drive.details!.isHook ? sets : []),
      ...outcomes,
      ...sets,
      ...printer.callOutcomes(),
      'returns nothing',
    ],
    circumstances: [
      ...(printer.draft.isMainPath || printer.drive.details!.isHook ? [''] : []),
      ...printer.circumstances(),
    ],
  };
}

function printInput(printer: HandlerPrinter, namesLocals: boolean): string {
  const { usesUrl, usesRequest, isHook, isChecked } = printer.drive.details!;
  const entries = Object.entries(fieldsOf(printer.scenario.event)).map(([name, value]): [string, string] => [
    name,
    name === 'locals' && namesLocals ? name : printer.print(value),
  ]);
  if (usesUrl) entries.push(['url', `new URL(${printString(printer.draft.trace.url)})`]);
  if (usesRequest) entries.push(['request', printRequest(printer)]);
  const event = printEntries(entries);
  const input = isHook ? `{ event: ${event}, resolve: async () => new Response('${RESOLVED_BODY}') }` : event;
  return printer.drive.parameters?.length === 0 ? '' : asPartial(input, printer.isTyped, isChecked);
}

function printRequest(printer: HandlerPrinter): string {
  const { url, headers, form } = printer.draft.trace;
  const { method } = printer.drive.details!;
  const { json } = printer.scenario;
  const strings = (values: Record<string, string>): string =>
    printEntries(Object.entries(values).map(([name, value]) => [name, printString(value)]));
  const options: [string, string][] = method === 'GET' ? [] : [['method', `'${method}'`]];
  if (Object.keys(headers).length > 0) options.push(['headers', strings(headers)]);
  if (form) options.push(['body', `new URLSearchParams(${Object.keys(form).length > 0 ? strings(form) : ''})`]);
  else if (json) options.push(['body', `JSON.stringify(${printer.print(json)})`]);
  return `new Request(${printString(url)}${options.length > 0 ? `, ${printEntries(options)}` : ''})`;
}

function answerOf(printer: HandlerPrinter, call: string): Answer {
  const { isAsync } = printer.draft.trace;
  const part = (name: string): Snapshot | undefined => partOf(printer.result?.snapshot, name);
  const rejects = (matcher: string, outcome: string): Answer => ({
    act: [],
    assertions: [`await expect(${isAsync ? call : `async () => ${call}`}).rejects.${matcher};`],
    outcomes: [outcome],
  });
  const statusOf = (snapshot: Snapshot): string => String(valueOf(partOf(snapshot, 'status')));
  const awaited = isAsync ? `await ${call}` : call;
  const [thrown, failure, response, returned] = ['thrown', 'failure', 'response', 'returned'].map(part);
  if (printer.draft.thrown) return rejects(`toThrow(${printString(printer.draft.thrown.message)})`, 'rejects');
  if (thrown) {
    const location = valueOf(partOf(thrown, 'location'));
    // With no message of its own, an error's body only repeats its status.
    const isBare = valueOf(partOf(partOf(thrown, 'body'), 'message')) === `Error: ${statusOf(thrown)}`;
    const expected = isBare ? `{ status: ${statusOf(thrown)} }` : printSnapshot(thrown, true);
    const outcome = location === undefined ? `answers ${statusOf(thrown)}` : `redirects to ${quoted(String(location))}`;
    return rejects(`toMatchObject(${expected})`, outcome);
  }
  if (failure)
    return {
      act: [`const result = ${awaited};`],
      assertions: [`expect(result).toMatchObject(${printSnapshot(failure, true)});`],
      outcomes: [`fails with ${statusOf(failure)}`],
    };
  if (response)
    return {
      act: [`const response = await ${call};`],
      assertions: responseChecks(printer, response),
      outcomes: [`answers ${statusOf(response)}`],
    };
  const isNothing = !returned || (returned.kind === 'primitive' && returned.value === undefined);
  if (isNothing && (printer.checksCalls || printer.pathsIn('locals').length > 0))
    return { act: [`${awaited};`], assertions: [], outcomes: [] };
  const matchers = returned ? matchersFor(returned, printer.pathsIn('returned')) : ['.toBeUndefined()'];
  return {
    act: [`const result = ${awaited};`],
    assertions: matchers.map((matcher) => `expect(result)${matcher};`),
    outcomes: isNothing ? [] : [`returns ${describe(returned)}`],
  };
}

function responseChecks(printer: HandlerPrinter, response: Snapshot): string[] {
  const under = (key: string): ReturnType<HandlerPrinter['pathsIn']> =>
    printer.pathsIn('response').flatMap(([first, ...rest]) => (first === key ? [rest] : []));
  const check = (actual: string, snapshot: Snapshot | undefined, paths = under('')): string[] =>
    (snapshot ? matchersFor(snapshot, paths) : ['.toBeNull()']).map((matcher) => `expect(${actual})${matcher};`);
  const body = partOf(response, 'json') ? 'json' : 'text';
  return [
    ...check('response.status', partOf(response, 'status')),
    ...check(`await response.${body}()`, partOf(response, body), under(body)),
    ...[...new Set(under('headers').flat())].flatMap((name) =>
      check(`response.headers.get(${printString(String(name))})`, partOf(partOf(response, 'headers'), String(name))),
    ),
  ];
}
