/** Values for places whose name suggests none. One that is listed twice is picked twice as often. */

/** Signs, zero, fractions and round numbers, where comparisons tend to turn. */
export const EDGE_NUMBERS = [0, -1, 1, 0.5, -0.5, -2, 1.5, 2.5, 100, -10, 20, 1000, 0.1, 12, 50, -5];
/** With the end of a year and a leap day. */
export const DATES = [
  '2024-01-15T10:30:00Z',
  '2024-07-01T12:00:00Z',
  '2023-12-31T23:59:59Z',
  '2024-02-29T00:00:00Z',
  '1999-03-14T06:00:00Z',
];
export const KEYS = ['a', 'b', 'id', 'name'];
/** With one of each UTF-8 length, and a lone surrogate. */
export const CHARACTERS = [...'abzAZ019 -_.,:;/\\"\'()[]{}<>=+*#@!?%&|~^$\n\t', 'é', '€', '😀', '\ud800'];
export const BIGINTS = [0, 1, 2, 10, 255, -1, 1000];
export const BYTES = [72, 105, 33, 1, 2, 3, 16, 0, 127, 128, 255];
/** The message of a dependency that fails. */
export const FAILURE = 'Service unavailable';
export const URLS = ['https://example.com/docs?page=2', 'https://example.org', 'https://example.com:8080/a/b#top'];
/** The built-in types that untyped code most often checks for. */
export const COMMON_BUILTINS = ['Date', 'Date', 'Error', 'Error', 'Map', 'Set', 'RegExp', 'Promise', 'Uint8Array'];
/** How far to advance the fake clock. */
export const WAITS_MS = [0, 1, 100, 500, 1000, 5000, 60_000];
/** How long a slow dependency takes. */
export const DELAYS_MS = [10, 100, 2000];
/** What `Math.random` may be fixed at. */
export const RANDOM_RESULTS = [0, 0.1, 0.25, 0.5, 0.75, 0.99];
export const NODE_ENVS = ['production', 'development'];
/** Other variables are often parsed as a number or a flag. */
export const ENV_VALUES = ['10', 'true'];
/** What code often multiplies an input by before it compares it. */
export const UNIT_FACTORS = [2, 7, 12, 60, 365, 1000];
/** Tried against a regular expression's character class, besides the characters that it lists. */
export const CLASS_CHARACTERS = [...'abcxyzABCXYZ0123456789 -_.:/+,#@!'];
