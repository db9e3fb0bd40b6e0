import type { Draft } from '../../shared/jobs/search.ts';
import type { Recording } from '../../shared/recording.ts';
import { chooseAssertions } from '../search/refine/assertions.ts';
import type { ConfirmedDifference } from './difference-collector.ts';

/** A test that asserts what the old code did where the new code differs. */
export function draftOf({ difference, subject }: ConfirmedDifference, recording: Recording): Draft | undefined {
  const { program, handlings, thrown, usage, tracked, observations } = recording;
  const isSamePlace = (target: object): boolean =>
    difference.kind === 'value' &&
    Object.entries(difference.target).every(([key, value]) => (target as Record<string, unknown>)[key] === value);
  const observation = observations.findIndex((each) => each && isSamePlace(each.target));
  const path = difference.kind === 'value' && difference.part.before.kind === 'array' ? ['length'] : [];
  if (difference.kind === 'value' && observation === -1) return undefined;
  const evidence = difference.kind === 'value' ? [[{ observation, path: [...difference.part.path, ...path] }]] : [];
  const assertions = chooseAssertions(recording, evidence).filter(({ target }) => target !== undefined);
  const needsFreshModules = recording.changesModuleState;
  return { program, handlings, thrown, usage, tracked, subject, assertions, needsFreshModules, origin: 0, kills: [] };
}
