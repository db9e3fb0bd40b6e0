import type { SubjectOutcome } from '../../../shared/jobs/search.ts';
import type { Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import { isRaisedByPackage, strayTextIn } from '../accidents.ts';
import { isFailure, rethrowsOwnError, subjectOf } from '../grade.ts';
import type { Attempt } from '../run/program-runner.ts';
import type { SearchSession } from '../session.ts';

/** How each subject's calls have gone. */
export class Outcomes {
  readonly all: SubjectOutcome[];
  readonly #session: SearchSession;
  readonly #succeeded = new Set<number>();
  /** By message, since reading a stack is slow. */
  readonly #isFromPackage = new Map<string, boolean>();

  constructor(session: SearchSession) {
    this.#session = session;
    this.all = session.facts.subjects.map(() => ({ usable: 0 }));
  }

  hasSucceeded(subject: number): boolean {
    return this.#succeeded.has(subject);
  }

  /** It fails with a mock's or a package's error, and no call of its subject has done better. So our set-up is to blame. */
  isSetUpFailure(recording: Recording): boolean {
    return (
      isFailure(recording) &&
      !this.hasSucceeded(subjectOf(recording.program)) &&
      (rethrowsOwnError(recording) || this.#isFromPackage.get(recording.thrown!.message) === true)
    );
  }

  note(program: Program, attempt: Attempt): void {
    const { recording, execution } = attempt;
    const called = new Set(program.steps.slice(0, execution.handlings.length).flatMap(({ subject }) => subject ?? []));
    const obstacle = recording ? this.#accidentIn(recording, attempt) : obstacleIn(attempt);
    if (recording && !obstacle) {
      for (const subject of called) this.all[subject]!.usable++;
      if (!isFailure(recording)) for (const subject of called) this.#succeeded.add(subject);
    } else if (called.size === 1) {
      // A failed run of several subjects does not say which of them is to blame.
      const outcome = this.all[[...called][0]!]!;
      outcome.obstacle = obstacle?.kind === 'effect' ? obstacle : (outcome.obstacle ?? obstacle);
    }
  }

  #accidentIn(recording: Recording, { execution }: Attempt): SubjectOutcome['obstacle'] {
    const stray = strayTextIn(recording, this.#session.facts);
    if (stray) return { kind: 'stray text', detail: stray };
    const { thrown, program } = recording;
    if (!thrown || this.hasSucceeded(subjectOf(program))) return undefined;
    if (!this.#isFromPackage.has(thrown.message))
      this.#isFromPackage.set(thrown.message, isRaisedByPackage(execution.thrown!.error));
    return this.isSetUpFailure(recording) ? { kind: 'foreign error', detail: thrown.message } : undefined;
  }
}

function obstacleIn({ execution: { effect, flaw }, crash }: Attempt): SubjectOutcome['obstacle'] {
  if (effect) return { kind: 'effect', detail: effect };
  if (flaw === 'fuel') return { kind: 'endless' };
  if (flaw === 'stray') return { kind: 'pending' };
  return crash ? { kind: 'crash', detail: crash } : undefined;
}
