import type { Detection, DetectionContext, Detector, FrameworkAdapter } from '../seams/framework.ts';
import type { FoundSubject } from './subjects.ts';

/** A file's subjects. Those that a framework has made come with the way to drive them. */
export type SplitSubjects = [found: FoundSubject, detection?: Detection][];

/** For a framework that makes its subjects and detects them in one go, as when it splits a router into its routes. */
export function splitting(
  split: (context: DetectionContext) => SplitSubjects,
  signaturesOf?: (context: DetectionContext, found: FoundSubject) => ReturnType<NonNullable<Detector['signaturesOf']>>,
): Pick<FrameworkAdapter, 'subjectsOf' | 'detectorFor'> {
  const detections = new WeakMap<FoundSubject, Detection>();
  return {
    subjectsOf: (context) =>
      split(context).map(([found, detection]) => {
        if (detection) detections.set(found, detection);
        return found;
      }),
    detectorFor: (context) => ({
      detect: (found) => detections.get(found),
      signaturesOf: (found) => signaturesOf?.(context, found),
    }),
  };
}
