import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { REACT, TESTING_LIBRARY } from '../scenario.ts';
import { componentTest } from './component-test.ts';
import { detectorFor, usesReact } from './detect.ts';
import { hookTest } from './hook-test.ts';
import type { ReactPrinter } from './print.ts';

const MOUNTS = /(?<![.\w])(render\(\s*(<|createElement\()|renderHook\()/;

/** Components and hooks, driven with Testing Library. */
export const adapter: FrameworkAdapter = {
  name: REACT,
  detectorFor,
  testFor: (printer: ReactPrinter) => (printer.drive.kind === 'hook' ? hookTest : componentTest)(printer),
  needsDom: usesReact,
  // Testing Library unmounts by itself only where the runner's hooks are globals.
  cleanUpsFor: (code, nameOf) =>
    MOUNTS.test(code) ? [`${nameOf({ from: TESTING_LIBRARY, name: 'cleanup', local: 'cleanup' })}();`] : [],
};
