import { partOf, valueOf, type ScenarioPrinter, type ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import { matchersFor } from '../../../engine/authors/search/render/matchers.ts';
import { printAccess, printSnapshot, printString } from '../../../shared/print/literals.ts';
import { requestClass, storeOptionsFor, type StoreDetails } from '../scenario.ts';

export type StorePrinter = ScenarioPrinter<unknown, StoreDetails>;

type Body = Omit<ScenarioTest, 'circumstances'>;

export function storeTest(printer: StorePrinter): ScenarioTest {
  const { kind } = printer.drive;
  const body = kind === 'action' ? actionTest(printer) : kind === 'thunk' ? thunkTest(printer) : endpointTest(printer);
  return {
    ...body,
    circumstances: [
      printer.draft.isMainPath ? '' : undefined,
      ...printer.circumstances(),
      printer.details(printer.scenario.args),
    ],
  };
}

function actionTest(printer: StorePrinter): Body {
  const { subject, scenario, draft } = printer;
  const result = printer.result?.snapshot;
  const state = partOf(result, 'state');
  const call = `${subject}.getState()${printer.drive.details!.path.map((key) => printAccess(key)).join('')}(${printer.argumentsIn(scenario.args)})`;
  const setUp = {
    arrange: scenario.state ? [`${subject}.setState(${printer.print(scenario.state)});`] : [],
    cleanUps: [`${subject}.setState(${subject}.getInitialState(), true);`],
  };
  if (draft.thrown) {
    const check = `await expect(async () => ${call}).rejects.toThrow(${printString(draft.thrown.message)});`;
    return { ...setUp, act: [], assertions: [check], isAsync: true, outcomes: ['throws'] };
  }
  const isAsync = valueOf(partOf(result, 'isAsync')) === true;
  const paths = printer.pathsIn('state');
  const checksResult = printer.pathsIn('returned').length > 0;
  const first =
    state?.kind === 'object' && !checksResult
      ? state.keys.filter((_, at) => state.items[at]!.kind !== 'function').slice(0, 1)
      : [];
  const keys = [...new Set([...first, ...paths.flatMap(([key]) => (key === undefined ? [] : [String(key)]))])];
  return {
    ...setUp,
    act: [`${checksResult ? 'const result = ' : ''}${isAsync ? 'await ' : ''}${call};`],
    assertions: [
      ...(checksResult ? checksOn(printer, 'returned', 'result') : []),
      ...keys.flatMap((key) =>
        matchersFor(
          partOf(state, key) ?? { kind: 'primitive', value: undefined },
          paths.filter(([each]) => each === key).map((path) => path.slice(1)),
        ).map((matcher) => `expect(${subject}.getState()${printAccess(key)})${matcher};`),
      ),
    ],
    isAsync,
    outcomes: [
      ...keys.map((key) => {
        const value = partOf(state, key);
        return value?.kind === 'primitive' ? `leaves ${key} at ${printSnapshot(value)}` : `updates ${key}`;
      }),
      ...printer.callOutcomes(),
      'gives its result',
    ],
  };
}

function thunkTest(printer: StorePrinter): Body {
  const { args, state } = printer.scenario;
  const type = String(valueOf(partOf(partOf(printer.result?.snapshot, 'action'), 'type')));
  const getState = state ? `vi.fn().mockReturnValue(${printer.print(state)})` : 'vi.fn()';
  const action = partOf(printer.result?.snapshot, 'action');
  const payload = partOf(action, 'payload');
  const paths = printer
    .pathsIn('action')
    .filter(([key]) => key === 'payload')
    .map((path) => path.slice(1));
  return {
    act: [`const action = await ${printer.subject}(${printer.argumentsIn(args)})(vi.fn(), ${getState}, undefined);`],
    assertions: [
      `expect(action.type).toBe(${printString(type)});`,
      ...(payload ? matchersFor(payload, paths) : []).map((matcher) => `expect(action.payload)${matcher};`),
    ],
    isAsync: true,
    outcomes: [type.endsWith('/rejected') ? 'is rejected' : 'is fulfilled'],
  };
}

function endpointTest(printer: StorePrinter): Body {
  const { subject, scenario, drive } = printer;
  const typed = (text: string): string => (printer.isTyped ? text : '');
  const request = partOf(printer.result?.snapshot, 'request');
  const sendsBody =
    valueOf(partOf(printer.result?.snapshot, 'sent')) !== undefined ||
    partOf(printer.result?.snapshot, 'sent')?.kind === 'object';
  const checksData = !request || printer.pathsIn('data').length > 0;
  const initiate = `${subject}.endpoints${printAccess(drive.details!.path[0]!)}.initiate(${printer.argumentsIn(scenario.args)})`;
  const [method, url] = ['method', 'url'].map((key) => String(valueOf(partOf(request, key))));
  return {
    fixtures: [{ kind: 'global', name: 'Request', value: requestClass(typed) }],
    arrange: [
      `const server = vi.fn().mockResolvedValue(Response.json(${scenario.body ? printer.print(scenario.body) : '{}'}));`,
      "vi.stubGlobal('fetch', server);",
      `const store = ${printer.print(drive.collaborators![0]!)}(${storeOptionsFor(subject)});`,
    ],
    act: [
      checksData ? `const data = await store.dispatch(${initiate}).unwrap();` : `await store.dispatch(${initiate});`,
    ],
    assertions: [
      ...(request
        ? [
            `const [request] = server.mock.lastCall${typed(' as [Request]')};`,
            `expect(request.method).toBe(${printString(method!)});`,
            `expect(request.url).toBe(${printString(url!)});`,
          ]
        : []),
      ...(sendsBody ? checksOn(printer, 'sent', 'await request.json()') : []),
      ...(checksData ? checksOn(printer, 'data', 'data') : []),
    ],
    isAsync: true,
    outcomes: [
      request ? `sends ${method} ${URL.parse(url!)?.pathname}` : 'gives its data',
      'gives the data of the response',
    ],
  };
}

function checksOn(printer: StorePrinter, part: string, code: string): string[] {
  const snapshot = partOf(printer.result?.snapshot, part) ?? { kind: 'primitive', value: undefined };
  return matchersFor(snapshot, printer.pathsIn(part)).map((matcher) => `expect(${code})${matcher};`);
}
