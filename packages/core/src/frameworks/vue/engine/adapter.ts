import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { QUERY_REMEDIES } from '../../dom/engine/lint-remedies.ts';
import { VUE, type ComposableTrace } from '../scenario.ts';
import { routerFactoryOf, type VuePrinter } from './app-set-up.ts';
import { vueComponentTest } from './component-test.ts';
import { composableTest, routerTest } from './composable-test.ts';
import { detectorFor, needsDom, subjectsOf } from './detect.ts';

/** Single-file components, composables, Pinia stores and routers. */
export const adapter: FrameworkAdapter = {
  name: VUE,
  subjectsOf,
  detectorFor,
  testFor(printer: VuePrinter<ComposableTrace>) {
    const { kind } = printer.drive;
    const test = (kind === 'component' ? vueComponentTest : kind === 'router' ? routerTest : composableTest)(printer);
    return { ...test, declarations: [...(test.declarations ?? []), ...routerFactoryOf(printer)] };
  },
  needsDom,
  lintRemedies: QUERY_REMEDIES,
};
