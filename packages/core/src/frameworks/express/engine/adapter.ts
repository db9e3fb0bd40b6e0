import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { EXPRESS } from '../scenario.ts';
import { detectorFor } from './detect.ts';
import { routeTest } from './route-test.ts';

/** Routers and apps, driven with Supertest. Middleware is called like any function. */
export const adapter: FrameworkAdapter = { name: EXPRESS, detectorFor, testFor: routeTest };
