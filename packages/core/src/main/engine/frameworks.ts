import type { Framework } from '../../engine/seams/framework.ts';
import { svelteFormat } from '../../frameworks/svelte/engine/format.ts';
import { vueFormat } from '../../frameworks/vue/engine/format.ts';

export const FRAMEWORKS: Framework[] = [
  { load: () => import('../../frameworks/vue/engine/adapter.ts'), format: vueFormat },
  { load: () => import('../../frameworks/svelte/engine/adapter.ts'), format: svelteFormat },
  { load: () => import('../../frameworks/sveltekit/engine/adapter.ts') },
  { load: () => import('../../frameworks/stores/engine/adapter.ts') },
  { load: () => import('../../frameworks/next/engine/adapter.ts') },
  { load: () => import('../../frameworks/react/engine/adapter.ts') },
  { load: () => import('../../frameworks/express/engine/adapter.ts') },
  { load: () => import('../../frameworks/fastify/engine/adapter.ts') },
  { load: () => import('../../frameworks/hono/engine/adapter.ts') },
  { load: () => import('../../frameworks/schemas/engine/adapter.ts') },
];
