import { baseline, type Baseline, type BaselineInput } from '../sandbox/worker/baseline.ts';
import type { Driver } from '../sandbox/worker/driver.ts';
import { Suite } from '../sandbox/worker/suite.ts';
import { withSession } from '../search/session.ts';
import { duel, locatorFor, type DuelFailure, type DuelInput, type DuelOutput } from './duel/duel.ts';
import { withFormerRequire } from './duel/former-require.ts';

/** Compares a file's exports before and after a change. `isBroken`: it loaded before, and no longer does. */
function duelJob(driver: Driver, input: DuelInput): Promise<DuelOutput | (DuelFailure & { isBroken?: boolean })> {
  return withFormerRequire(input.required, async () => {
    const output = await withSession(driver, input, (session) => duel(driver, session, input));
    if (!('loadFailure' in output) || 'isFormer' in output) return output;
    const former = locatorFor(input)(input.facts.path)!;
    // Both are loaded in the same plain way, since the failure may lie in the mocks and not in the file.
    const loads = async (path: string): Promise<boolean> => !(await Suite.collect(driver, path)).loadFailure;
    return { ...output, isBroken: (await loads(former)) && !(await loads(input.facts.path)) };
  });
}

function baselineWithFormer(driver: Driver, input: BaselineInput & Pick<DuelInput, 'required'>): Promise<Baseline> {
  return withFormerRequire(input.required, () => baseline(driver, input));
}

export const CATCH_JOBS = { duel: duelJob, baselineWithFormer };
