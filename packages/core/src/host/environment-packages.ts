/** Vitest's built-in environments import these from beside Vitest. Our copy must get the project's. */
export const ENVIRONMENT_PACKAGES = ['jsdom', 'happy-dom', '@edge-runtime/vm'];

/** The key of the global symbol under which a worker offers the function that imports them. */
export const ENVIRONMENT_IMPORTER = 'testwright.importEnvironment';
