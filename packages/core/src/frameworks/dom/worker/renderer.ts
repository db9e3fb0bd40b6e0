import type { NamedValues } from '../../../shared/scenarios.ts';
import type { UserEvent } from '../scenario.ts';
import type { Element } from './screen.ts';

/** What a `Page` needs of one framework's Testing Library. The engine's half is a `LibrarySyntax`. */
export interface Renderer {
  /** The file of the project's own copy. */
  libraryPath: string;
  /** Its tests await each event and update, so the page does too. */
  isAsync?: boolean;
  fireEvent: (element: Element, event: UserEvent) => unknown;
  /** `type` is a name of `fireEvent`, such as `keyDown`. */
  hasHandler: (element: Element, type: string) => boolean;
  /** Does work that may change state, and brings the screen up to date. */
  act(work: () => void): unknown;
  /** Does any `work`, lets pending promises run, and brings the screen up to date. */
  settle(work?: () => void): PromiseLike<unknown>;
  cleanup(): void;
  /** State outside the document whose change a test must wait for, such as the route. */
  fingerprint?(): string;
}

export interface Mounted<Input = NamedValues> {
  rerender(input: Input): unknown;
  unmount(): unknown;
}

export interface MountedHook extends Mounted<unknown[]> {
  result: { current: unknown };
}
