import type { NamedValues } from '../../shared/scenarios.ts';
import type { HookScenario } from '../dom/scenario.ts';

export const REACT = 'react';
export const TESTING_LIBRARY = '@testing-library/react';

export interface ReactHookScenario extends HookScenario {
  /** The props of the provider around it, which is the subject's one collaborator. */
  provider?: NamedValues;
}
