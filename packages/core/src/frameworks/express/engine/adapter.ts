import { splitting } from '../../../engine/analysis/split-subjects.ts';
import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { EXPRESS } from '../scenario.ts';
import { middlewareSignatures, subjectsIn } from './detect.ts';
import { expressTest } from './route-test.ts';

/** Routers and apps, driven with Supertest. Middleware is called like any function. */
export const adapter: FrameworkAdapter = {
  name: EXPRESS,
  ...splitting(subjectsIn, middlewareSignatures),
  testFor: expressTest,
};
