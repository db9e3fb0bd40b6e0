import type { Draft } from '../shared/jobs/search.ts';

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

export interface SentRequest {
  kind: 'request';
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: unknown;
}

/** One thing that a run did. `settles`: promises went on to change something, so a test must wait for them. */
export type Move = { settles?: boolean } & (
  | { kind: 'render' | 'unmount' | 'settle' }
  /** `at` is the index of the hook scenario's move. */
  | { kind: 'rerender'; at?: number }
  | { kind: 'call'; at: number; member: string | number | null }
  | { kind: 'wait'; ms: number }
  | UserEvent
  | SentRequest
);

/** A draft with what its scenario came down to. */
export interface AppDraft extends Draft {
  script: Move[];
  setsDate: boolean;
  /** The keys of what was on the screen before the last move. */
  before: Set<string>;
}

/** The global through which programs hand their scenario to a driver. */
export const DRIVE_HOOK = '__testwrightDrive';
