import type { DomDetails } from '../dom/scenario.ts';

export const REACT = 'react';
export const TESTING_LIBRARY = '@testing-library/react';

/** The field of a scenario that holds the second argument of the project's own `render`. */
export const RENDER_OPTIONS = 'renderOptions';

/** The subject's collaborators are its wrappers, and after them the project's own `render`, if the test uses that. */
export interface ReactDetails extends DomDetails {
  /** The fields of a scenario that hold each wrapper's props, outermost first. */
  wrappers: string[];
  /** It may wait for a promise while it renders. */
  suspends: boolean;
  /** Its updates show only while a transition is under way. */
  isOptimistic: boolean;
  /** A server component: an async function, whose result is rendered. */
  isAsync?: boolean;
}
