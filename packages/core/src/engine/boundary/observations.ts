import type { Touch } from '../../shared/jobs/touch.ts';

/** What the runs of one source file have shown so far. No other file's runs count, so order does not matter. */
export interface Observations {
  touches: (Touch & { isAtLoad: boolean })[];
  /** The file threw while it loaded, as it does when a client is made without its key or its generated code. */
  hasFailedToLoad: boolean;
}

export const NOTHING_OBSERVED: Observations = { touches: [], hasFailedToLoad: false };

/** Ends an author's work, which is to start again with what it has seen mocked. */
export class OutsideTouched extends Error {
  readonly touches: Touch[];
  readonly isAtLoad: boolean;

  constructor(touches: Touch[], isAtLoad: boolean) {
    super('The code touched the outside.');
    this.touches = touches;
    this.isAtLoad = isAtLoad;
  }

  addTo(before: Observations): Observations {
    const { touches, isAtLoad } = this;
    return {
      touches: [...before.touches, ...touches.map((touch) => ({ ...touch, isAtLoad }))],
      hasFailedToLoad: before.hasFailedToLoad || (isAtLoad && touches.length === 0),
    };
  }
}
