import type { DrivenValue, WorkerFramework } from '../../../worker/seams/framework.ts';
import { NEXT, requestOf, type HandlerDetails, type HandlerRequest, type HandlerScenario } from '../scenario.ts';

type Handler = (request: Request, context: object) => Promise<unknown>;

/** The headers in which a handler says something of its own. */
const TELLING_HEADER = /^(?!content-(type|length)$|x-middleware-(set-cookie|request|override))/;

export const next: WorkerFramework = {
  name: NEXT,
  open() {
    const driver = {
      trace: undefined as HandlerRequest | undefined,
      async run({ drive, value, collaborators: [NextRequest] }: DrivenValue, given: unknown): Promise<object> {
        const scenario = given as HandlerScenario;
        const { method, awaitsParams } = drive.details as HandlerDetails;
        const { url, headers } = (driver.trace = requestOf(scenario));
        const body = scenario.body === undefined ? undefined : JSON.stringify(scenario.body);
        const request = new (NextRequest as typeof Request)(url, { method, headers, body });
        const response = await (value as Handler)(request, {
          params: awaitsParams ? Promise.resolve(scenario.params) : scenario.params,
        });
        if (!(response instanceof Response)) return { returned: response };
        const text = await response.text();
        return {
          status: response.status,
          ...(response.headers.get('content-type')?.includes('json')
            ? { json: JSON.parse(text) as unknown }
            : { text }),
          headers: Object.fromEntries([...response.headers].filter(([name]) => TELLING_HEADER.test(name))),
        };
      },
    };
    return driver;
  },
};
