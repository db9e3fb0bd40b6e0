import type { Framework } from '../../engine/seams/framework.ts';

export const FRAMEWORKS: Framework[] = [];
