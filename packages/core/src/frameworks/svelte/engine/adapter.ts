import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { QUERY_REMEDIES } from '../../dom/engine/lint-remedies.ts';
import { SVELTE } from '../scenario.ts';
import { svelteComponentTest, type SveltePrinter } from './component-test.ts';
import { detectorFor, isSvelteComponent } from './detect.ts';

/** Components, driven with Testing Library. */
export const adapter: FrameworkAdapter = {
  name: SVELTE,
  detectorFor,
  testFor: (printer: SveltePrinter) => svelteComponentTest(printer),
  needsDom: isSvelteComponent,
  lintRemedies: QUERY_REMEDIES,
};
