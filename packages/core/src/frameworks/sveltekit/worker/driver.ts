import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import {
  asStrings,
  RESOLVED_BODY,
  SVELTEKIT,
  urlOf,
  type HandlerDetails,
  type HandlerScenario,
  type HandlerTrace,
} from '../scenario.ts';

export const sveltekit: WorkerFramework = { name: SVELTEKIT, open: () => new HandlerDriver() };

/** Calls a handler with an event, and takes a thrown redirect or error for the answer that it is. */
class HandlerDriver implements ScenarioDriver<HandlerTrace> {
  trace: HandlerTrace = { url: '', headers: {}, isAsync: false };

  async run({ drive, value }: DrivenValue, given: unknown): Promise<object> {
    const scenario = given as HandlerScenario;
    const details = drive.details as HandlerDetails;
    const event = this.#eventFor(scenario, details);
    const resolve = async (): Promise<Response> => new Response(RESOLVED_BODY);
    try {
      const result = (value as (input: unknown) => unknown)(details.isHook ? { event, resolve } : event);
      this.trace.isAsync = result instanceof Promise;
      return { ...(await answerOf(await result)), locals: event.locals };
    } catch (error) {
      const { status, location, body } = Object(error) as NamedValues;
      if (error instanceof Error || typeof status !== 'number') throw error;
      return { thrown: location === undefined ? { status, body } : { status, location }, locals: event.locals };
    }
  }

  #eventFor(scenario: HandlerScenario, { route, method, usesUrl, usesRequest }: HandlerDetails): NamedValues {
    const params = scenario.event.params as NamedValues | undefined;
    // No route matches an empty parameter. What is no error is neither pinned nor reported.
    if (Object.values(params ?? {}).includes('')) throw { unfit: params };
    const url = urlOf(scenario, route, params);
    const [headers, form] = [asStrings(scenario.headers), scenario.form && asStrings(scenario.form)];
    this.trace = { url: url.href, headers, form, isAsync: false };
    const body = form ? new URLSearchParams(form) : 'json' in scenario ? JSON.stringify(scenario.json) : undefined;
    try {
      const request = usesRequest && new Request(url, { method, headers, body: body?.toString() });
      if (request && form) request.headers.set('content-type', 'application/x-www-form-urlencoded');
      return { ...scenario.event, ...(usesUrl && { url }), ...(request && { request }) };
    } catch {
      throw { unfit: headers };
    }
  }
}

async function answerOf(result: unknown): Promise<object> {
  if (result instanceof Response) {
    const text = await result.text();
    const isJson = result.headers.get('content-type')?.includes('json') && text !== '';
    const body = isJson ? { json: JSON.parse(text) as unknown } : { text };
    return { response: { status: result.status, ...body, headers: Object.fromEntries(result.headers) } };
  }
  const { status, data } = Object(result) as NamedValues;
  return Object(result).constructor?.name === 'ActionFailure' ? { failure: { status, data } } : { returned: result };
}
