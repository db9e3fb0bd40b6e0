/** The surroundings that the search assumes, and that its tests therefore set up. */

export const FIXED_DATE = '2024-01-15T10:30:00Z';
export const FIXED_NOW = Date.parse(FIXED_DATE);
export const DEFAULT_RANDOM = 0.5;
export const CONSOLE_METHODS = ['log', 'info', 'warn', 'error', 'debug'] as const;

/** The global through which mocked modules reach the stubs of the running program. */
export const STUB_HOOK = '__testwrightStub';
