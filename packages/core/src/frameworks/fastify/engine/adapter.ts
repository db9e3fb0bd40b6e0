import { splitting } from '../../../engine/analysis/split-subjects.ts';
import type { FrameworkAdapter } from '../../../engine/seams/framework.ts';
import { FASTIFY } from '../scenario.ts';
import { subjectsIn } from './detect.ts';
import { fastifyTest } from './route-test.ts';

/** Apps and plugins, driven with `inject`. */
export const adapter: FrameworkAdapter = { name: FASTIFY, ...splitting(subjectsIn), testFor: fastifyTest };
