import type { ScenarioPrinter } from '../../../engine/authors/scenarios/printer.ts';
import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { SVELTEKIT, type HandlerDetails, type HandlerTrace } from '../scenario.ts';
import { detectorFor, subjectsOf } from './detect.ts';
import { handlerTest } from './handler-test.ts';

/** Loaders, form actions, endpoints and hooks, called with an event. */
export const adapter: FrameworkAdapter = {
  name: SVELTEKIT,
  subjectsOf,
  detectorFor,
  testFor: (printer: ScenarioPrinter<HandlerTrace, HandlerDetails>) => handlerTest(printer),
};
