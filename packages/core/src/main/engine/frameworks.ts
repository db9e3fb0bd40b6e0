import type { Framework } from '../../engine/seams/framework.ts';

export const FRAMEWORKS: Framework[] = [
  { load: () => import('../../frameworks/stores/engine/adapter.ts') },
  { load: () => import('../../frameworks/next/engine/adapter.ts') },
  { load: () => import('../../frameworks/react/engine/adapter.ts') },
  { load: () => import('../../frameworks/express/engine/adapter.ts') },
];
