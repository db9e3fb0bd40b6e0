export const VITE_PLUGIN = 'testwright/vitest';
export const NX_PLUGIN = 'testwright/nx';

/** Where the cacheable Nx target puts its patches and reports, relative to the workspace. */
export const PATCH_FOLDER = '.testwright';
