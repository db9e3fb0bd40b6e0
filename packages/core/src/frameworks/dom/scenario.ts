import type { NamedValues } from '../../shared/scenarios.ts';
import type { BrowserSettings } from './browser-stubs.ts';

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
  /** The scripted mocks that it can reach. */
  mocks?: string[];
}

type PagePart = 'document' | 'html' | 'storage' | 'cookie' | 'location' | 'spy';

/** How a test finds an element. `index` tells apart those that the same query finds. */
export interface Query {
  by: 'Role' | 'LabelText' | 'PlaceholderText' | 'TestId' | 'Text' | 'root' | 'class' | 'body' | PagePart;
  text: string;
  name?: string;
  index?: number;
}

export interface UserEvent {
  kind: 'event';
  type: string;
  query: Query;
  /** What is typed, or the key that is pressed. */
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

/** A call of a function that the hook returns, new arguments for the hook, or time passing. */
export interface HookUpdate {
  member?: string | number | null;
  args?: NamedValues;
  nextArgs?: NamedValues;
  ms?: number;
}

export interface HookScenario extends DomScenario {
  args: NamedValues;
  updates?: HookUpdate[];
}

/** The fields of a keyboard event, for a key such as `Enter` or `Control+k`. */
export function keyInit(keys: string): { key: string; ctrlKey?: true } {
  return keys.startsWith('Control+') ? { key: keys.slice('Control+'.length), ctrlKey: true } : { key: keys };
}
