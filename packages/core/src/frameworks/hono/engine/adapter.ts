import { splitting } from '../../../engine/analysis/split-subjects.ts';
import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { HONO } from '../scenario.ts';
import { subjectsIn } from './detect.ts';
import { honoTest } from './route-test.ts';

/** Apps, handlers and middleware, driven with `app.request`. */
export const adapter: FrameworkAdapter = { name: HONO, ...splitting(subjectsIn), testFor: honoTest };
