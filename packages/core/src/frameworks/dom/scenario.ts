import type { NamedValues } from '../../shared/scenarios.ts';
import type { BrowserSettings } from './browser-stubs.ts';

/** Each stands for one choice on any screen. They are constants, so that none counts as an odd input. */
export const PICKS = 48;

/** Something that a user does. `pick` chooses among whatever the screen offers at that moment. */
export interface Interaction {
  pick?: number;
  text?: string;
  ms?: number;
}

/** Further fields hold the replies of mocked hooks, each under the key of its script. */
export interface DomScenario extends BrowserSettings {
  /** Assert before the promises of the last action have settled. */
  isEarly?: boolean;
  unmounts?: boolean;
}

export interface ComponentScenario extends DomScenario {
  props?: NamedValues;
  interactions?: Interaction[];
  /** Props for a second render. */
  nextProps?: NamedValues;
}

/** The `details` of a component's or a hook's `Drive`. */
export interface DomDetails {
  usesStorage: boolean;
  /** Its own file assigns to `location` or reloads it. */
  leavesPage?: boolean;
  /** Its own file writes to the console. */
  logs?: boolean;
  /** The events of `PAGE_EVENTS` that it listens to on the window or the document. */
  listensTo: string[];
  /** The scripted mocks that it can reach. */
  mocks?: string[];
}

type PagePart = 'document' | 'html' | 'storage' | 'cookie' | 'location' | 'spy';

/** How a test finds an element. `index` tells apart those that the same query finds. */
export interface Query {
  by: 'Role' | 'LabelText' | 'PlaceholderText' | 'TestId' | 'Text' | 'root' | 'class' | 'body' | 'window' | PagePart;
  text: string;
  name?: string;
  index?: number;
}

export interface UserEvent {
  kind: 'event';
  type: string;
  query: Query;
  /** What is typed, the key that is pressed, or the window's new measure. */
  value?: string;
  /** A form may be validated in a promise, with nothing to show for it. */
  submits?: boolean;
  /** The events before it filled in the form that it submits. */
  endsForm?: boolean;
}

/** A call of a handler that the code gave to a mocked hook or child. `path` leads to it from the mock's arguments. */
export interface HandlerCall {
  kind: 'handler';
  mock: string;
  path: (string | number)[];
}

/** The field of a scenario that has the arguments for such a call. No other field has a space in its name. */
export function argumentsKeyOf({ mock, path }: Omit<HandlerCall, 'kind'>): string {
  return `${mock} ${path.at(-1)}`;
}

/** The keys of what came onto the screen and what left it, while promises settled. */
export interface ScreenChanges {
  added: string[];
  removed: string[];
}

/**
 * One thing that a run did. `settles`: promises went on to change something, so a test must wait for them.
 * `timerRounds`: how often timers of no delay had to run for that.
 */
export type Action = { settles?: boolean; changes?: ScreenChanges; timerRounds?: number } & (
  | { kind: 'render' | 'unmount' | 'settle' }
  /** `at` is an index into a hook scenario's `updates`. */
  | { kind: 'rerender'; at?: number }
  | { kind: 'call'; at: number; member: string | number | null }
  | { kind: 'wait'; ms: number }
  | UserEvent
  | HandlerCall
);

/** What a run needed of the browser, or left in it. */
export interface BrowserUse {
  /** The code of each stub. */
  globals: Record<string, string>;
  methods: string[];
  cookies: string[];
  rootAttributes: string[];
  /** What `localStorage` held at the start. */
  stored: Record<string, string>;
  changesUrl?: boolean;
  usesSession?: boolean;
}

export interface DomTrace {
  browser: BrowserUse;
  actions: Action[];
  /** The keys of what was on the screen before the last action. */
  shownBefore: Set<string>;
}

/** A call of a function that the hook returns, new arguments for the hook, an event on the page, or time passing. */
export interface HookUpdate {
  pick?: number;
  member?: string | number | null;
  args?: NamedValues;
  nextArgs?: NamedValues;
  ms?: number;
}

export interface HookScenario extends DomScenario {
  args: NamedValues;
  updates?: HookUpdate[];
}

/** What may happen to the page as a whole, by its name in `fireEvent`. `measure` is the window's property that changes. */
export const PAGE_EVENTS: Record<string, { on: 'body' | 'window'; words: string; measure?: string }> = {
  click: { on: 'body', words: 'clicking outside' },
  mouseDown: { on: 'body', words: 'pressing outside' },
  pointerDown: { on: 'body', words: 'pointing outside' },
  touchStart: { on: 'body', words: 'touching outside' },
  resize: { on: 'window', words: 'resizing the window to', measure: 'innerWidth' },
  scroll: { on: 'window', words: 'scrolling to', measure: 'scrollY' },
  focus: { on: 'window', words: 'the window gets the focus' },
  blur: { on: 'window', words: 'the window loses the focus' },
  online: { on: 'window', words: 'going online' },
  offline: { on: 'window', words: 'going offline' },
};

/** The second argument of `fireEvent`. A key may be such as `Enter` or `Control+k`. */
export function eventInit({ type, value, query }: UserEvent): object | undefined {
  if (value === undefined) return undefined;
  if (query.by === 'window') return { target: { [PAGE_EVENTS[type]!.measure!]: Number(value) } };
  if (!type.startsWith('key')) return { target: { value } };
  return value.startsWith('Control+') ? { key: value.slice('Control+'.length), ctrlKey: true } : { key: value };
}
