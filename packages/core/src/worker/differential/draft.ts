import type { Draft } from '../../shared/jobs/search.ts';
import { variableInput } from '../../shared/outside-inputs.ts';
import type { Evidence, Recording } from '../../shared/recording.ts';
import { isWhole } from '../../shared/snapshot.ts';
import { chooseAssertions } from '../search/refine/assertions.ts';
import type { ConfirmedDifference } from './difference-collector.ts';
import { zoneOf } from './outcomes.ts';

/** A test that asserts what the old code did where the new code differs. */
export function draftOf({ difference, subject }: ConfirmedDifference, recording: Recording): Draft | undefined {
  const { program, handlings, thrown, tracked } = recording;
  const observations = [...recording.observations];
  const evidence: Evidence[] = [];
  if (difference.kind === 'value' && difference.target.on !== 'error') {
    const { target, before, part } = difference;
    const isSamePlace = (other: object): boolean =>
      Object.entries(target).every(([key, value]) => (other as Record<string, unknown>)[key] === value);
    const observation = observations.findIndex((each) => each && isSamePlace(each.target));
    if (observation === -1) return undefined;
    // The recording's own snapshot may end before the part that differs.
    if (!isWhole(observations[observation]!.snapshot)) observations[observation] = { target, snapshot: before };
    evidence.push([{ observation, path: [...part.path, ...(part.before.kind === 'array' ? ['length'] : [])] }]);
  }
  const assertions = chooseAssertions({ ...recording, observations }, evidence).filter(
    ({ target }) => target !== undefined,
  );
  const zone = zoneOf(program);
  const stubs = new Map(recording.usage.stubs);
  if (zone) stubs.set(variableInput('TZ'), zone);
  const usage = { ...recording.usage, stubs };
  const needsFreshModules = recording.changesModuleState;
  return { program, handlings, thrown, usage, tracked, subject, assertions, needsFreshModules, origin: 0, kills: [] };
}
