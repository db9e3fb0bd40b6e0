import type { NamedValues } from '../../shared/scenarios.ts';
import type { ComponentScenario, DomDetails, DomTrace } from '../dom/scenario.ts';
import type { Address } from '../sveltekit/scenario.ts';

export const SVELTE = 'svelte';
export const TESTING_LIBRARY = '@testing-library/svelte';

export interface SvelteScenario extends ComponentScenario, Address {
  /** The members of SvelteKit's `page` but for its `url`, and those of `navigating`. */
  page?: NamedValues;
  navigating?: NamedValues;
}

/** `page` or `navigating`, as one of a `Drive`'s collaborators. */
export interface AppState {
  name: 'page' | 'navigating';
  /** It comes from `$app/stores`, and not from `$app/state`. */
  isStore: boolean;
  /** The members that are read through this import. */
  members: string[];
}

/** The first collaborator is `render`, the second `cleanup` and the third `fireEvent`. Then come `states`. */
export interface SvelteDetails extends DomDetails {
  states: AppState[];
  route: string;
  /** Its props are guessed from their use, and so may be only a part of what SvelteKit's generated types ask for. */
  isGuessed: boolean;
  isChecked: boolean;
  /** It has transitions, which need the Web Animations that a simulated DOM lacks. */
  animates: boolean;
}

/** Code for the methods of `Element` under which each animation ends at once. `type` annotates the listener. */
export function animationStubs(type = ''): string {
  const animation = `{ cancel: () => {}, set onfinish(finish${type}) { void Promise.resolve().then(finish); } }`;
  return `{ animate: () => (${animation}), getAnimations: () => [] }`;
}

export const FIRST_STATE = 3;

export interface SvelteTrace extends DomTrace {
  url: string;
}
