/** What a simulated DOM lacks, as code that both the search and its tests run. */

const OBSERVER = 'class { observe = vi.fn(); unobserve = vi.fn(); disconnect = vi.fn(); }';
const LISTENERS = ['addEventListener', 'removeEventListener', 'addListener', 'removeListener'];

/** What a scenario may say about the browser. */
export interface BrowserSettings {
  matchesMedia?: boolean;
  innerWidth?: number;
  /** The user answers "no" to `confirm`. */
  declines?: boolean;
  /** The value of whatever key the code first reads from storage. */
  stored?: string;
}

export const GLOBAL_STUBS: Record<string, (settings: BrowserSettings) => string> = {
  matchMedia: ({ matchesMedia = false }) =>
    `() => ({ matches: ${matchesMedia}, ${LISTENERS.map((name) => `${name}: vi.fn()`).join(', ')} })`,
  ResizeObserver: () => OBSERVER,
  IntersectionObserver: () => OBSERVER,
  alert: () => 'vi.fn()',
  confirm: ({ declines }) => `vi.fn(() => ${!declines})`,
  open: () => 'vi.fn()',
  scrollTo: () => 'vi.fn()',
};

/** A test may assert on the calls of these. */
export const OBSERVED_GLOBALS = ['alert', 'confirm', 'open'];

export const ELEMENT_METHODS = [
  'scrollIntoView',
  'scrollTo',
  'hasPointerCapture',
  'setPointerCapture',
  'releasePointerCapture',
];

/** A simulated DOM cannot leave its page, so code that does gets this `location`. */
export const LOCATION_STUB =
  "{ href: 'http://localhost/', origin: 'http://localhost', pathname: '/', search: '', assign: vi.fn(), replace: vi.fn(), reload: vi.fn() }";
