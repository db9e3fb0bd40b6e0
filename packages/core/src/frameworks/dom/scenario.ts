import type { NamedValues } from '../../shared/scenarios.ts';

/** Something that a user does. `pick` chooses among whatever the screen offers at that moment. */
export interface Interaction {
  pick?: number;
  text?: string;
  ms?: number;
}

export interface ComponentScenario {
  props: NamedValues;
  interactions: Interaction[];
  /** Props for a second render. */
  nextProps?: NamedValues;
  /** Assert before the promises of the last action have settled. */
  isEarly?: boolean;
  unmounts?: boolean;
}

/** The `details` of a component's or a hook's `Drive`. */
export interface DomDetails {
  usesStorage: boolean;
}

/** How a test finds an element. `index` tells apart those that the same query finds. */
export interface Query {
  by: 'Role' | 'LabelText' | 'PlaceholderText' | 'TestId' | 'Text' | 'root' | 'class' | 'body' | 'storage' | 'document';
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
}

/** The keys of what came onto the screen and what left it, while promises settled. */
export interface ScreenChanges {
  added: string[];
  removed: string[];
}

/** One thing that a run did. `settles`: promises went on to change something, so a test must wait for them. */
export type Action = { settles?: boolean; changes?: ScreenChanges } & (
  | { kind: 'render' | 'unmount' | 'settle' }
  /** `at` is an index into a hook scenario's `updates`. */
  | { kind: 'rerender'; at?: number }
  | { kind: 'call'; at: number; member: string | number | null }
  | { kind: 'wait'; ms: number }
  | UserEvent
);

export interface DomTrace {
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

export interface HookScenario {
  args: NamedValues;
  updates: HookUpdate[];
  isEarly?: boolean;
  unmounts?: boolean;
}
