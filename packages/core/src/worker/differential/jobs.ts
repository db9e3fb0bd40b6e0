import type { Baseline, BaselineInput } from '../../shared/jobs/baseline.ts';
import type { DifferentialFailure, DifferentialInput, DifferentialOutput } from '../../shared/jobs/differential.ts';
import { baseline } from '../mutation/baseline.ts';
import type { JobInput, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Driver } from '../runtime/driver.ts';
import { Suite } from '../runtime/suite.ts';
import { withScenarios, withTrace } from '../scenarios/jobs.ts';
import type { WorkerFramework } from '../seams/framework.ts';
import { withSession } from '../search/session.ts';
import { differential, locatorFor } from './differential.ts';
import { withFormerRequire } from './former-require.ts';
import { withSteadyFunctionText } from './function-text.ts';

type CatchJobs = {
  [Name in 'differential' | 'baselineWithFormer']: (driver: Driver, input: JobInput<Name>) => Promise<JobOutput<Name>>;
};

/** Compares a file's exports before and after a change. `isBroken`: it loaded before, and no longer does. */
function differentialJob(
  frameworks: WorkerFramework[],
  driver: Driver,
  input: DifferentialInput,
): Promise<DifferentialOutput | (DifferentialFailure & { isBroken?: boolean })> {
  return withFormerRequire(input.required, async () => {
    const output = await withSteadyFunctionText(() => compare(frameworks, driver, input));
    if (!('loadFailure' in output) || 'isFormer' in output) return output;
    const former = locatorFor(input)(input.facts.path)!;
    // Both are loaded in the same plain way, since the failure may lie in the mocks and not in the file.
    const loads = async (path: string): Promise<boolean> => !(await Suite.collect(driver, path)).loadFailure;
    return { ...output, isBroken: (await loads(former)) && !(await loads(input.facts.path)) };
  });
}

function compare(
  frameworks: WorkerFramework[],
  driver: Driver,
  input: DifferentialInput,
): Promise<DifferentialOutput | DifferentialFailure> {
  if (!input.facts.subjects.some(({ drive }) => drive))
    return withSession(driver, input, (session) => differential(driver, session, input));
  return withScenarios(frameworks, driver, input, (session, drivers) =>
    differential(driver, session, input, (draft) => withTrace(draft, session, drivers)),
  );
}

function baselineWithFormer(
  driver: Driver,
  input: BaselineInput & Pick<DifferentialInput, 'required'>,
): Promise<Baseline> {
  return withFormerRequire(input.required, () => baseline(driver, input));
}

export function catchJobs(frameworks: WorkerFramework[]): CatchJobs {
  return { differential: (driver, input) => differentialJob(frameworks, driver, input), baselineWithFormer };
}
