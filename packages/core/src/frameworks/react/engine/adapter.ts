import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { REACT } from '../scenario.ts';
import { componentTest } from './component-test.ts';
import { detectorFor, usesReact } from './detect.ts';
import { hookTest } from './hook-test.ts';
import { lintRemedies } from './lint-remedies.ts';
import type { ReactPrinter } from './print.ts';

/** Components and hooks, driven with Testing Library. */
export const adapter: FrameworkAdapter = {
  name: REACT,
  detectorFor,
  testFor: (printer: ReactPrinter) => (printer.drive.kind === 'hook' ? hookTest : componentTest)(printer),
  needsDom: usesReact,
  helperVersions: {
    'react-dom': (installed) => installed('react'),
    '@testing-library/react': (installed) => (/^1[67]\./.test(installed('react')) ? '12' : undefined),
    '@testing-library/dom': (installed) => (/^1[67]\./.test(installed('react')) ? '8' : undefined),
  },
  lintRemedies,
};
