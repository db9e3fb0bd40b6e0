import type { Framework } from '../../engine/seams/framework.ts';

export const FRAMEWORKS: Framework[] = [
  { load: () => import('../../frameworks/react/engine/adapter.ts') },
  { load: () => import('../../frameworks/express/engine/adapter.ts') },
];
