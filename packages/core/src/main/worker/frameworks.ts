import { express } from '../../frameworks/express/worker/driver.ts';
import { fastify } from '../../frameworks/fastify/worker/driver.ts';
import { hono } from '../../frameworks/hono/worker/driver.ts';
import { next } from '../../frameworks/next/worker/driver.ts';
import { react } from '../../frameworks/react/worker/driver.ts';
import { schemas } from '../../frameworks/schemas/worker/driver.ts';
import { stores } from '../../frameworks/stores/worker/driver.ts';
import { svelte } from '../../frameworks/svelte/worker/driver.ts';
import { sveltekit } from '../../frameworks/sveltekit/worker/driver.ts';
import { vue } from '../../frameworks/vue/worker/driver.ts';
import type { WorkerFramework } from '../../worker/seams/framework.ts';

export const WORKER_FRAMEWORKS: WorkerFramework[] = [
  vue,
  svelte,
  sveltekit,
  stores,
  next,
  react,
  express,
  fastify,
  hono,
  schemas,
];
