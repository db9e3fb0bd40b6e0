// Nx 22 looks for the longer name.
export { createNodes, createNodes as createNodesV2, type PluginOptions } from './inferred-targets.ts';
export type { GenTestsOptions } from './executor/options.ts';

export const name = 'testwright/nx';
