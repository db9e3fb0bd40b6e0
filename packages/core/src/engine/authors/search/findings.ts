import { gistOf } from '../../../shared/errors.ts';
import type { Exploration, SubjectOutcome, Suspect } from '../../../shared/jobs/search.ts';
import { printExpr } from '../../../shared/print/expressions.ts';
import { printSnapshot } from '../../../shared/print/literals.ts';
import type { Import } from '../../../shared/program.ts';
import type { SuspectedBug } from '../../../shared/reports/generate.ts';
import { nameOf } from '../../analysis/functions.ts';

export function bugOf(suspect: Suspect, { facts }: Pick<Exploration, 'facts'>): SuspectedBug {
  const scope = {
    isTyped: false,
    named: new Map(),
    nameOfImport: (of: Import) => of.local,
    nameOfStep: (id: number) => `value${id}`,
  };
  const { steps } = suspect.program;
  const input = steps
    .map(({ id, expr }, index) => `${index < steps.length - 1 ? `const value${id} = ` : ''}${printExpr(expr, scope)}`)
    .join('; ');
  const subject = nameOf(facts.subjects[suspect.subject]!);
  return suspect.kind === 'crash'
    ? { subject, kind: suspect.kind, input, actual: suspect.message }
    : {
        subject,
        kind: suspect.kind,
        input,
        expected: suspect.documented,
        actual: printSnapshot(suspect.actual, true).replace(/expect\.closeTo\(([^,]+), -?\d+\)/g, '$1'),
      };
}

export function obstacleOf({ usable, obstacle }: SubjectOutcome): { reason: string; next: string }[] {
  if (!obstacle || (usable > 0 && obstacle.kind !== 'unstable' && obstacle.kind !== 'effect')) return [];
  const explanations = {
    unbuildable: [
      'No value could be built for one of its parameters.',
      'Add an @example, or export a function that returns that type.',
    ],
    effect: [
      `It attempted ${obstacle.detail}, for which no mock is known.`,
      'Pass that dependency in as a parameter, so that a test can replace it.',
    ],
    endless: [
      'Every call ran on without end, or for too long.',
      'Look for a loop that never ends, or add an @example with a small input.',
    ],
    crash: [
      `Every call crashed: ${obstacle.detail?.replace(/\.?$/, '.')}`,
      'Add parameter types or an @example that shows a valid input.',
    ],
    'stray text': [
      `Every call gave an outcome with ${obstacle.detail} in it.`,
      'Add an @example that shows a valid input, or look for a bug.',
    ],
    'foreign error': [
      `Every call failed with the error of a mock or a package: ${gistOf(obstacle.detail ?? '').replace(/\.?$/, '.')}`,
      'Add an @example or a test that shows a call which succeeds.',
    ],
    unstable: [
      'Its results change with the time zone or from one load to the next.',
      'Pass the zone, id or random source in as a parameter.',
    ],
    pending: [
      'It starts a promise that nobody can await, and that promise rejects.',
      'Return the promise, or handle its rejection.',
    ],
  } as const;
  const [reason, next] = explanations[obstacle.kind];
  return [{ reason, next }];
}
