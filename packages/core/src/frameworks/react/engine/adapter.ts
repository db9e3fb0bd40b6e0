import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { usesUtilityCss } from '../../dom/class-names.ts';
import { componentTest } from '../../dom/engine/component-test.ts';
import { withSyntax } from '../../dom/engine/syntax.ts';
import { REACT } from '../scenario.ts';
import { detectorFor, subjectsOf, usesReact } from './detect.ts';
import { hookTest } from './hook-test.ts';
import { lintRemedies } from './lint-remedies.ts';
import { declarationsFor, REACT_SYNTAX } from './syntax.ts';
import { unseenIn } from './unseen.ts';

/** Components and hooks, driven with Testing Library. */
export const adapter: FrameworkAdapter = {
  name: REACT,
  subjectsOf,
  detectorFor,
  testFor(given) {
    const printer = withSyntax(given, REACT_SYNTAX);
    const test = printer.drive.kind === 'hook' ? hookTest(printer) : componentTest(printer);
    return { ...test, arrange: [...(test.arrange ?? []), ...declarationsFor(printer)] };
  },
  needsDom: usesReact,
  unseenIn: (file) => unseenIn(file, { hidesClasses: usesUtilityCss(file.fileName) }),
  helperVersions: {
    'react-dom': (installed) => installed('react'),
    '@testing-library/react': (installed) => (/^1[67]\./.test(installed('react')) ? '12' : undefined),
    '@testing-library/dom': (installed) => (/^1[67]\./.test(installed('react')) ? '8' : undefined),
  },
  lintRemedies,
};
