import { someNode, type Expr, type Program, type Step } from '../../../shared/program.ts';
import type { Evidence, Observable, Recording } from '../../../shared/recording.ts';
import { RUN } from '../tuning.ts';

type Differences = Exclude<Evidence, string>;

/** A test is about its last call. A mutant that already changes an earlier call's result is left to a shorter test. */
export function ofLastCall(differences: Differences, recording: Recording): Evidence | undefined {
  const late = differences.filter(({ observation }) => earlierStepOf(observation, recording) === undefined);
  return late.length === 0 || earlierCallIn(differences, recording) !== undefined ? undefined : late;
}

/** The first call of a subject, before the last step, whose result differs. */
export function earlierCallIn(differences: Differences, recording: Recording): number | undefined {
  return differences
    .map(({ observation }) => earlierStepOf(observation, recording))
    .find((step) => step !== undefined && recording.program.steps[step]!.subject !== undefined);
}

function earlierStepOf(observation: number, { observations, program }: Recording): number | undefined {
  const { target } = observations[observation]!;
  return target.on === 'result' && target.step < program.steps.length - 1 ? target.step : undefined;
}

export function isWorthKeeping(target: Observable, value: unknown, { steps }: Program): boolean {
  if (target.on === 'result' && steps[target.step]!.expr.kind === 'wait') return false;
  if (target.on === 'identity') return target.step === steps.length - 1 && (value as number) >= 0;
  if (target.on === 'state') return typeof value === 'object' && value !== null;
  if ('node' in target && belongsToEarlierCall(target.node, steps)) return false;
  if (target.on !== 'calls' || target.node.kind !== 'function') return true;
  // How often code asks a function for a value is an implementation detail, and a refactor may change it.
  const isQuery = target.node.items.length > 0 && !target.node.isAsync && !target.node.throws;
  return (value as unknown[]).length <= (isQuery ? 1 : RUN.assertedCalls);
}

/** The node is an input of an earlier call of the last step's function. Only the last call's inputs are observed. */
function belongsToEarlierCall(node: Expr, steps: Step[]): boolean {
  const calleeOf = ({ expr }: Step): number | undefined =>
    expr.kind === 'call' && expr.items[0]!.kind === 'variable' ? expr.items[0]!.step : undefined;
  const last = steps.at(-1)!;
  const isTwin = (step: Step): boolean =>
    step !== last &&
    step.subject === last.subject &&
    calleeOf(step) === calleeOf(last) &&
    (last.subject ?? calleeOf(last)) !== undefined;
  return steps.some((step) => isTwin(step) && someNode(step.expr, (inner) => inner === node));
}
