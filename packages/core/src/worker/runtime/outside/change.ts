import {
  ALL_VARIABLES,
  CLOCK,
  LOCALE,
  LOCATION,
  MACHINE,
  OTHER_DATES,
  OTHER_LOCALES,
  OTHER_RANDOMS,
  OTHER_VALUES,
  RANDOM,
  variableOf,
  WORKING_FOLDER,
} from '../../../shared/outside-inputs.ts';
import { Random } from '../../../shared/random.ts';
import { runtime } from '../probe.ts';
import { elsewhere } from './location.ts';
import { factOf } from './machine.ts';
import { copyPackagesFor, isCopied } from './package-copies.ts';
import { readWith } from './reader.ts';
import { isFixed, realEnv } from './variables.ts';

/** A variable that no code can have expected. */
const STRANGER = 'UNRELATED_SETTING';
/** Random numbers stay near one value, and still differ, so that a loop which waits for a new one ends. */
const RANDOM_STEP = 1e-9;
const MAX_NEAR_DRAWS = 200;

const nth = <T>(values: T[], variant: number): T => values[variant % values.length]!;

/** The variables among `inputs`, with the values that they have in this variant. */
export function changedVariables(inputs: string[], variant: number): Record<string, string | undefined> {
  const others = inputs.includes(ALL_VARIABLES) ? [STRANGER, ...Object.keys(realEnv)] : [];
  const names = [...inputs.flatMap((input) => variableOf(input) ?? []), ...others.filter((name) => name !== 'TZ')];
  return Object.fromEntries(names.filter((name) => !isFixed(name)).map((name) => [name, nth(OTHER_VALUES, variant)]));
}

/** Changes those of `inputs` that are not variables, until the returned function is called. */
export function changeInputs(inputs: string[], variant: number): () => void {
  const shiftMs = Date.parse(nth(OTHER_DATES, variant)) - Date.now();
  let [draws, spreadDraws] = [0, 0];
  const spread = new Random(variant);
  const isMoved = inputs.includes(LOCATION) || inputs.includes(WORKING_FOLDER);
  const stopCopying = copyPackagesFor(inputs, variant);
  const stop = readWith((input, usual, origin) => {
    const isPath = input === LOCATION || input === WORKING_FOLDER;
    if (!(isPath ? isMoved : inputs.includes(input))) return usual;
    // Fake timers start from the runner's reading of the clock, so it is changed for everyone.
    if (input === CLOCK) return (usual as number) + shiftMs;
    if (input !== RANDOM && input !== LOCALE && !isPath && !MACHINE[input]) return usual;
    const { by, loading } = origin();
    if (by === 'runner' || (by === 'loading package' && !isCopied(loading))) return usual;
    if (input === LOCALE) return nth(OTHER_LOCALES, variant);
    // Ids that a package makes for a module as it loads must not collide.
    if (input === RANDOM && by === 'package' && runtime.isLoading)
      return (nth(OTHER_RANDOMS, variant) + (spreadDraws++ && spread.fraction())) % 1;
    if (input === RANDOM) return draws < MAX_NEAR_DRAWS ? nth(OTHER_RANDOMS, variant) + draws++ * RANDOM_STEP : usual;
    return isPath ? elsewhere(usual as string, variant) : factOf(input, variant + 1);
  });
  return () => {
    stop();
    stopCopying();
  };
}
